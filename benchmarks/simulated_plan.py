"""One simulated plan, sent in ways that must not matter: with and without turnover, and in files that come late.

python -m benchmarks.simulated_plan turnover | deliveries [--scale 0.2]
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.warehoused import loaded
from claimwatch import synthetic
from claimwatch.core.snapshot import Snapshot
from claimwatch.learning import metrics
from claimwatch.learning.splits import member_draw
from claimwatch.learning.totals import high_above
from claimwatch.scorers import scorer
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.worklist import worklist
from claimwatch.scorers.readmission import steps as readmission
from claimwatch.settings import Settings

BEGINS, FIRST_DELIVERY, SCORED_ON, ENDS = date(2022, 1, 2), date(2025, 1, 1), date(2024, 9, 30), date(2025, 12, 31)
YEARS = 4


def simulated(scale: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Four years of lines, and the members. Only those who stay to the end, or die, are kept."""
    with TemporaryDirectory() as folder:
        synthetic.generate(Path(folder), "claims", scale, 2027, end=FIRST_DELIVERY, nights=0)
        synthetic.add_night(Path(folder), share=364 / 1095)
        lines, spans = (
            pd.concat([pd.read_csv(path, dtype=str) for path in sorted(Path(folder).glob(f"claims/*/{name}.csv"))])
            for name in ("medical_claim", "eligibility")
        )
    spans = spans.drop_duplicates(["person_id", "enrollment_start_date"], keep="last")
    stays = (spans["enrollment_end_date"].fillna("9999") >= str(ENDS)) | spans["death_date"].notna()
    spans = spans[stays & (spans["enrollment_start_date"] <= "2022-01-31")].drop(columns="member_id")
    lines = lines[lines["person_id"].isin(spans["person_id"])].drop(columns="member_id")
    return lines.dropna(axis="columns", how="all").reset_index(drop=True), spans


@contextmanager
def sent(lines: pd.DataFrame, spans: pd.DataFrame, due: pd.Series | None = None) -> Iterator[Snapshot]:
    """With no dates of delivery, a line is known when it is paid."""
    with TemporaryDirectory() as inbox:
        for day, own in [("", lines)] if due is None else lines.groupby(due):
            (folder := Path(inbox, "claims", day)).mkdir(parents=True)
            own.to_csv(folder / "medical_claim.csv", index=False)
        spans.to_csv(Path(inbox, "claims", "eligibility.csv"), index=False)
        with loaded(Settings(inbox=inbox), "claims", ENDS) as snapshot:
            yield snapshot


def with_turnover(lines: pd.DataFrame, spans: pd.DataFrame, share: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each year this share of members leave, and come back at once under a new id, as strangers."""
    began = lines.groupby("claim_id")["claim_start_date"].transform("first")
    start, own_lines, own_spans = pd.Series(pd.Timestamp(BEGINS), spans["person_id"]), [], []
    spans = spans.set_index("person_id")
    while len(start := start[start <= pd.to_datetime(spans["death_date"]).fillna(pd.Timestamp(ENDS))[start.index]]):
        turn = len(own_spans)
        years = np.log(member_draw(start.index.to_series(), f"turn {turn}")) / np.log(1 - share)
        end = start + pd.to_timedelta((365 * years).clip(max=366 * YEARS).round(), "D")
        dates = {"enrollment_start_date": start, "enrollment_end_date": end}
        own = spans.loc[start.index].assign(**dates)
        own["death_date"] = own["death_date"].where(pd.to_datetime(own["death_date"]) <= end)
        inside = pd.to_datetime(began).between(*(lines["person_id"].map(day) for day in (start, end)))
        for kept, rows in ((own_spans, own.reset_index()), (own_lines, lines[inside])):
            kept.append(rows.assign(person_id=rows["person_id"] + f"-{turn}"))
        start = end + pd.Timedelta(days=1)
    return pd.concat(own_lines), pd.concat(own_spans)


def calibration(afterwards: Snapshot) -> dict[str, float]:
    """Predicted over actual, for the members who then stayed for the whole window."""
    then, found = afterwards.at(SCORED_ON), {}
    listed, enrolment = worklist(then, then.data_date), read_enrolment(then)
    table = features(read_records(then, enrolment, BEGINS), listed.now).set_axis(enrolment.ids)
    for name in ("hospital_days", "cost", "heart_attack"):
        steps = scorer(name).steps
        model = steps.fit(steps.examples(then), then.settings).fitted
        actual = steps.outcomes(afterwards, then.data_date).set_index("member_id")["outcome"]
        actual = actual[actual.index.isin(listed.inputs.query("has_history")["member_id"])]
        rows = model.explained(table.loc[actual.index], actual.index.to_series())
        found[name] = rows["score"].sum() / actual.sum()
        if "probability" in rows:
            event = actual > (high_above(actual.to_numpy()) if scorer(name).outcome == "amount" else 0)
            found[f"{name}, its probability"] = rows["probability"].sum() / event.sum()
        found[f"{name}, members with any"] = np.count_nonzero(actual)
    return found


def turnover(lines: pd.DataFrame, spans: pd.DataFrame) -> None:
    found = {}
    for name, plan in {"0%": (lines, spans), "40%": with_turnover(lines, spans, 0.4)}.items():
        with sent(*plan) as snapshot:
            found[name] = calibration(snapshot)
    print(pd.DataFrame(found).round(2))


def deliveries(lines: pd.DataFrame, spans: pd.DataFrame) -> None:
    """The last year comes in dated files, by paid date. Each model scores the stays as the nightly files gave them."""
    lines = lines[lines["claim_type"] == "institutional"]
    paid, found, nightly = pd.to_datetime(lines["paid_date"]), {}, None
    for name, period in {"nightly": "D", "monthly": "M", "quarterly": "Q"}.items():
        due = paid.dt.to_period(period).dt.end_time.dt.date.clip(lower=date(2024, 12, 31)).astype(str)
        with sent(lines, spans, due) as snapshot:
            examples = readmission.examples(snapshot)
            trained = readmission.fit(examples, snapshot.settings)
        nightly = nightly or (examples.features, trained.fitted.predict(examples.features))
        scores, late = trained.fitted.predict(nightly[0]), examples.predicted_on >= pd.Timestamp(FIRST_DELIVERY)
        found[name] = {
            "training stays": len(examples.outcome),
            "readmissions": examples.outcome.sum(),
            "of these, in dated files": examples.outcome[late].sum(),
            "held-out AUROC": trained.card["metrics"][trained.card["candidate"]]["auroc"],
            "mean score": scores.mean(),
            "correlation with nightly": np.corrcoef(scores, nightly[1])[0, 1],
            "root mean squared difference": metrics.rmse(scores, nightly[1]),
        }
    print(pd.DataFrame(found).round(4))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["turnover", "deliveries"])
    parser.add_argument("--scale", type=float, default=0.2)
    options = parser.parse_args()
    {"turnover": turnover, "deliveries": deliveries}[options.case](*simulated(options.scale))
