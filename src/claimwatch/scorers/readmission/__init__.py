"""Will this stay be followed by an unplanned return within 30 days?"""

from claimwatch.scorers.declaration import Scorer, Words

SCORER = Scorer(
    name="readmission",
    entity="stay",
    runs_on=lambda source: source.has_stays,
    outcome="event",
    baseline="LACE",
    words=Words(
        title="Readmission",
        worklist="Discharges likeliest to return within 30 days",
        meaning="Discharges by the chance of an unplanned return within 30 days.",
        limits=(
            "The score is for all 30 days. remaining_risk is the chance for the days that are left.",
            "A return that is missing from the source, such as one at another hospital in MIMIC, counts as none.",
            "A death after discharge with no return counts as no readmission, so a low score does not mean low need.",
            "Reasons say what raised the score. They are not causes, and changing them need not change the outcome.",
        ),
    ),
)
