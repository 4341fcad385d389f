"""Readmission on DE-SynPUF, pooled over monthly backfills from 2009-02-01 to 2010-12-01.

    CLAIMWATCH_TEST_DATA=... python -m benchmarks.readmission_synpuf [--sample 1] [--reference]

Each month trains and scores as a run of that date does, without the other scorers and the publishing. Its worklist
is judged by the labels that the whole data gives.
"""

import os
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.warehoused import loaded
from claimwatch.core.snapshot import Snapshot
from claimwatch.core.stays import stays
from claimwatch.learning import metrics
from claimwatch.scorers.readmission import steps as readmission
from claimwatch.scorers.readmission.features import stay_features
from claimwatch.scorers.readmission.known import when_last_changed
from claimwatch.scorers.readmission.lace import points
from claimwatch.settings import Settings

SOURCE = "cms_synpuf"
MONTHS = pd.date_range("2009-02-01", "2010-12-01", freq="MS").date
AFTERWARDS = date(2011, 6, 1)


def scored(snapshot: Snapshot) -> pd.DataFrame:
    trained = readmission.fit(readmission.examples(snapshot), snapshot.settings)
    rows = readmission.worklist(snapshot)
    table = stay_features(when_last_changed(snapshot, rows))
    return rows[["stay_id"]].assign(
        as_of=snapshot.as_of,
        candidate=trained.card["candidate"],
        score=trained.fitted.predict(table),
        lace=points(table).sum(axis=1),
    )


def pooled(snapshot: Snapshot) -> pd.Series:
    labels = stays(snapshot).query("is_observed").dropna(subset="readmitted")[["stay_id", "member_id", "readmitted"]]
    rows = pd.concat(scored(snapshot.at(month)) for month in MONTHS).merge(labels, on="stay_id")
    outcome, score = rows["readmitted"].to_numpy(int), rows["score"].to_numpy()
    months = rows.groupby("as_of")
    return pd.Series(
        {
            "stays": len(rows),
            **months["candidate"].first().value_counts().add_prefix("months with "),
            "LACE": metrics.auroc(outcome, rows["lace"]),
            "mean monthly auroc": months.apply(lambda m: metrics.auroc(m["readmitted"].astype(int), m["score"])).mean(),
            **metrics.classification(outcome, score, metrics.Aim().threshold(outcome, score), rows["member_id"]),
        }
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="one sample in place of all")
    parser.add_argument("--reference", action="store_true", help="label by CMS's planned readmission algorithm")
    options, data = parser.parse_args(), Path(os.environ["CLAIMWATCH_TEST_DATA"]).absolute()
    with TemporaryDirectory() as folder:
        inbox = Path(folder, "inbox")
        inbox.mkdir()
        (inbox / SOURCE).symlink_to(data / SOURCE / (f"sample_{options.sample}" if options.sample else ""))
        if options.reference:
            (inbox / "reference").symlink_to(data / "reference")
        with loaded(Settings(inbox=str(inbox)), SOURCE, AFTERWARDS) as snapshot:
            print(pooled(snapshot).round(4).to_string())


if __name__ == "__main__":
    main()
