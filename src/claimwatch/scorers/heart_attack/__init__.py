"""Will this member be admitted with a new heart attack in the next three months?"""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="heart_attack",
    entity="member",
    runs_on=lambda source: source.has_calendar,
    outcome="event",
    months=3,
    features=("heart and related",),
    baseline="age and sex",
    words=Words(
        title="Heart attack",
        worklist="Members likeliest to have a heart attack within three months",
        meaning="Members by the chance of an admission for a heart attack in the next three months.",
        limits=(
            "Claims hold no blood pressure, cholesterol or ECG. This orders a call list, and is no clinical score.",
            "Only admissions count: a heart attack that kills before hospital is recorded as none.",
            "The event is rare, so most members in the high tier will not have one.",
        ),
    ),
)
