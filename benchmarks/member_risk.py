"""Both member scorers on DE-SynPUF, trained and published as of 2010-01-01 and judged against the rest of 2010.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.member_risk [folder of DE-SynPUF files]
"""

import os
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.warehoused import throwaway_postgres
from claimwatch import pipeline
from claimwatch.core.snapshot import Snapshot
from claimwatch.core.timeline import Cutoffs
from claimwatch.learning import metrics
from claimwatch.learning.fitting import fit_all
from claimwatch.learning.splits import member_group
from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.scorers.hospital_days.candidates import BASELINES, CANDIDATES
from claimwatch.scorers.members import labels
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.settings import Settings

SOURCE, AS_OF, END = "cms_synpuf", date(2010, 1, 1), date(2011, 12, 31)
YEAR = pd.Timestamp("2010-01-02"), pd.Timestamp("2011-01-01")
FOLDS = 5


def published(snapshot: Snapshot, scorer: str) -> pd.DataFrame:
    sql = "select * from reporting.member_risk where scorer = :scorer and score is not null"
    return snapshot.read(sql, scorer=scorer).set_index("member_id")


def days_in_2010(snapshot: Snapshot, examples: hospital_days.DatedExamples) -> pd.DataFrame:
    """The published scores beside the baselines and the reference recipe, fitted to the same rows."""
    risk, enrolment = published(snapshot, "hospital_days"), read_enrolment(snapshot)
    actual = np.log1p(labels.hospital_days(snapshot.at(END), *YEAR).reindex(risk.index, fill_value=0).to_numpy())
    records = read_records(snapshot, enrolment.only(enrolment.ids.get_indexer(risk.index)), date(2009, 1, 1))
    now = features(records, Cutoffs.alike(len(risk), YEAR[0]))
    peers = {name: make(0) for name, make in (BASELINES | {"reference recipe": CANDIDATES["reference"]}).items()}
    fitted = fit_all(peers, examples, np.ones(len(examples.features), bool))
    level = snapshot.read("select cast(card ->> 'level' as float) from models.model where scorer = 'hospital_days'")
    predicted = {"published": np.log1p(risk["score"].to_numpy())}
    predicted["published, without levelling"] = predicted["published"] / level.iat[0, 0]
    predicted |= {name: model.predict(now).clip(min=0) for name, model in fitted.items()}
    print(f"Any day in hospital: {risk['admission_probability'].mean():.1%} predicted, {(actual > 0).mean():.1%} seen")
    table = pd.DataFrame({name: metrics.regression(actual, each) for name, each in predicted.items()}).T
    return table.drop(columns="mae").assign(over_reference=table["rmse"] / table.at["reference recipe", "rmse"] - 1)


def days_held_out(examples: hospital_days.DatedExamples, settings: Settings) -> pd.DataFrame:
    """Each fifth of the members, predicted for 2009 by the whole training procedure run on the others."""
    fold, newest = (
        member_group(examples.member, FOLDS, "benchmark"),
        examples.predicted_on == examples.predicted_on.max(),
    )
    predicted = pd.DataFrame(np.nan, examples.features.index, ["model", "constant"])
    for own in (fold == number for number in range(FOLDS)):
        # Levelling carries a model on to the next year, so it has no part within the training year.
        others = replace(examples.take(~own), year_on=pd.DataFrame())
        predicted.loc[own, "model"] = np.log1p(
            hospital_days.fit(others, settings).fitted.predict(examples.features[own])
        )
        predicted.loc[own, "constant"] = examples.outcome[~own & newest].mean()
    errors = predicted[newest].apply(lambda each: metrics.rmse(examples.outcome[newest], each.to_numpy()))
    return pd.DataFrame({"rmse": errors, "below_constant": 1 - errors / errors["constant"]})


def heart_attacks_in_2010(snapshot: Snapshot) -> pd.DataFrame:
    risk, rows = published(snapshot, "heart_attack"), {}
    for name, until in {"the year": YEAR[1], "three months": pd.Timestamp("2010-04-02")}.items():
        event = risk.index.isin(labels.heart_attacks(snapshot.at(END), YEAR[0], until).index)
        rows[name] = metrics.auroc_interval(event, risk["score"].to_numpy()) | {"events": event.sum()}
        rows[name]["share_in_top_fifth"] = risk["tier"][event].isin(["high", "medium"]).mean()
    print(f"Heart attacks predicted in three months: {risk['score'].sum():.0f}")
    return pd.DataFrame(rows).T


def main(files: Path, folder: Path, url: str) -> None:
    (folder / SOURCE).symlink_to(files.absolute())
    settings = Settings(inbox=str(folder), home=folder)
    with pipeline.warehouse(url, settings) as db:
        print(*pipeline.run(db, settings, SOURCE, AS_OF).notes.items(), sep="\n")
        with pipeline.loaded(db, settings, SOURCE, AS_OF) as snapshot:
            examples = hospital_days.examples(snapshot)
            print("Hospital days in 2010", days_in_2010(snapshot, examples).round(4).to_string(), sep="\n")
            print("Hospital days of held-out members", days_held_out(examples, settings).round(4).to_string(), sep="\n")
            print("Heart attack in 2010", heart_attacks_in_2010(snapshot).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    chosen = Path(sys.argv[1]) if sys.argv[1:] else Path(os.environ["CLAIMWATCH_TEST_DATA"]) / SOURCE
    with throwaway_postgres() as server:
        main(chosen, server.home, server.url("benchmark"))
