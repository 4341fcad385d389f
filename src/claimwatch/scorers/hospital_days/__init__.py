"""How many days will this member spend in hospital in the next 12 months?"""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="hospital_days",
    entity="member",
    runs_on=lambda source: source.has_calendar or source.name == "hhp",
    outcome="count",
    months=12,
    features=("conditions",),
    baseline="age and sex",
    words=Words(
        title="Hospital days",
        worklist="Members expected to spend most days in hospital next year",
        meaning="Members by the days in hospital to expect in the next year. Risk is the chance of any.",
        unit="days",
        limits=(
            "A score is a mean: most members have no day at all, and a few have many.",
            "It predicts use of hospital, planned or not, and not need: members with poor access to care score low.",
        ),
    ),
)
