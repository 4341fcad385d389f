"""Will this stay be followed by an unplanned return within 30 days?"""

import pandas as pd

from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import WINDOW_DAYS, days_between, stays
from claimwatch.history.editions import Editions
from claimwatch.history.sheet import Sheet
from claimwatch.learning.candidates import CLASSIFIERS, simple_classifier
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.registry import Model
from claimwatch.learning.selection import select
from claimwatch.settings import Settings

SHEET = Sheet(
    "readmission",
    "scores.readmission",
    ("stay_id",),
    is_ranked=True,
    faults={"has a score that is no probability": "score not between 0 and 1"},
)


def examples(snapshot: Snapshot) -> Examples:
    rows = stays(snapshot)
    rows = rows[rows["exclusion"].isna() & rows["readmitted"].notna()]
    predicted_on = closes_on = None
    if snapshot.data_date:
        closes_on = rows["discharged_at"] + pd.Timedelta(days=WINDOW_DAYS)
        closed = closes_on + pd.Timedelta(days=snapshot.source.run_out_days) <= pd.Timestamp(snapshot.data_date)
        rows, predicted_on, closes_on = rows[closed], rows["discharged_at"][closed], closes_on[closed]
    return Examples(_features(rows), rows["readmitted"].to_numpy(int), rows["member_id"], predicted_on, closes_on)


def fit(examples: Examples, settings: Settings) -> Trained:
    short_list = {name: CLASSIFIERS[name] for name in settings.readmission.candidates}
    candidates = {"length of stay": simple_classifier("days in hospital"), **short_list}
    return select(examples, candidates, settings.seed, cross_fit=examples.predicted_on is None)


def score(snapshot: Snapshot, model: Model, editions: Editions) -> None:
    rows = stays(snapshot)
    rows = rows[rows["exclusion"].isna()]
    if snapshot.data_date:
        rows = rows[rows["discharged_at"] >= pd.Timestamp(snapshot.data_date) - pd.Timedelta(days=WINDOW_DAYS)]
    scores = model.fitted.explained(_features(rows), rows["member_id"])
    editions.put_rows(SHEET, model.model_id, rows[["stay_id", "member_id", "discharged_at"]].join(scores))


def _features(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "age": (days_between(rows["birth_date"], rows["admitted_at"]) // 365.25).clip(upper=90),
            "sex": rows["sex"].astype("category"),
            "days in hospital": days_between(rows["admitted_at"], rows["discharged_at"]),
            "admission type": rows["admission_type"].astype("category"),
            "discharged to": rows["discharged_to"].astype("category"),
        }
    )
