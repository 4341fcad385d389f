"""How many days will this member spend in hospital in the next 12 months?"""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="hospital_days",
    entity="member",
    runs_on=lambda source: source.has_calendar or source.name == "hhp",
    outcome="count",
    months=12,
    features=("chapters",),
    baseline="age and sex",
    words=Words(
        title="Hospital days",
        worklist="Members expected to spend most days in hospital next year",
        meaning="Members by their likely days in hospital over the next year. Risk is the chance of any.",
        unit="days",
        limits=(
            "The score is the best guess under RMSLE, which lies well below the mean: do not add scores up.",
            "Days are capped at 15, so it cannot tell a long stay from a very long one.",
            "It predicts use of hospital, planned or not, and not need: members with poor access to care score low.",
        ),
    ),
)
