"""How many dollars will the plan pay for this member in their next 12 months of enrolment?"""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="cost",
    entity="member",
    runs_on=lambda source: source.has_calendar,
    outcome="amount",
    months=12,
    features=("conditions",),
    baseline="last year's cost",
    other_baselines=("HCC score",),
    words=Words(
        title="Cost",
        worklist="Members expected to cost most next year",
        meaning="Members by the dollars to expect in the next year. Risk is the chance of being in the top 5%.",
        unit="dollars",
        limits=(
            "A score is a mean: most members cost less, and a few far more. Add scores up; do not read one as a bill.",
            "Prices are those of the last year whose claims are in. No trend is added.",
            "It predicts what is paid, and not need: members with poor access to care score low.",
        ),
    ),
)
