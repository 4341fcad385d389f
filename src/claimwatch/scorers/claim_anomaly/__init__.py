"""Is this claim wrong? Its score, its flag and its reasons are leads for an analyst, never findings."""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="claim_anomaly",
    entity="claim",
    runs_on=lambda source: source.has_calendar or source.name == "cms_bsa",
    outcome=None,
    words=Words(
        title="Claim anomalies",
        worklist="Claims to review",
        meaning="Leads, not findings. A score of 2 is one claim in 100 of its type; 3, one in 1,000.",
    ),
)
