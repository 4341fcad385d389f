"""MIMIC-III: files to labelled features beside PyHealth, and files with notes to scores."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.speed import steps
from benchmarks.speed.harness import Bench, Line, Timing, process, timed
from claimwatch.scorers.readmission import steps as readmission

SHARED = ("PATIENTS", "ADMISSIONS", "DIAGNOSES_ICD", "PROCEDURES_ICD")
# PyHealth needs Python 3.12 and several gigabytes of PyTorch, so it has an environment of its own.
IN_ITS_OWN_ENVIRONMENT = [
    "uv",
    "run",
    "--no-project",
    "--python",
    ">=3.12,<3.14",
    "--with",
    "pyhealth==2.1.0",
    "python",
]


def lines(bench: Bench) -> Iterator[Line]:
    inbox = bench.inbox("mimic3")
    no_notes = bench.folder / "no-notes" / "mimic3"
    no_notes.mkdir(parents=True)
    for name in SHARED:
        (no_notes / f"{name}.csv.gz").symlink_to(next(inbox.rglob(f"{name}.csv.gz")))
    ours = timed(labelled_features, bench.warehouse(), no_notes.parent)
    yield Line("MIMIC-III, files to labelled features", ours, "PyHealth's readmission task", _pyhealth(no_notes))
    yield Line("MIMIC-III with notes, files to scores", bench.claimwatch("run", url=bench.warehouse(), inbox=inbox))


def labelled_features(url: str, inbox: str) -> int:
    steps.run_through(url, inbox, "mimic3", "AGGREGATE")
    with steps.snapshot(url, "mimic3") as snapshot:
        return len(readmission.examples(snapshot).features)


def _pyhealth(folder: Path) -> Timing:
    """Its task demands ICU stays and drugs, so it gets the least that will do: one of each for an admission."""
    stays = pd.read_csv(folder / "ADMISSIONS.csv.gz", usecols=["SUBJECT_ID", "HADM_ID", "ADMITTIME", "DISCHTIME"])
    icu = "ICUSTAY_ID FIRST_CAREUNIT DBSOURCE LAST_CAREUNIT"
    drug = (
        "DRUG DRUG_TYPE DRUG_NAME_POE DRUG_NAME_GENERIC FORMULARY_DRUG_CD GSN NDC PROD_STRENGTH DOSE_VAL_RX"
        " DOSE_UNIT_RX FORM_VAL_DISP FORM_UNIT_DISP ROUTE"
    )
    for name, times, rest in [("ICUSTAYS", "INTIME OUTTIME", icu), ("PRESCRIPTIONS", "STARTDATE ENDDATE", drug)]:
        rows = stays.rename(columns=dict(zip(["ADMITTIME", "DISCHTIME"], times.split(), strict=True)))
        rows.assign(**dict.fromkeys(rest.split(), "1")).to_csv(folder / f"{name}.csv.gz", index=False)
    python = [os.environ["PYHEALTH_PYTHON"]] if "PYHEALTH_PYTHON" in os.environ else IN_ITS_OWN_ENVIRONMENT
    whole = process([*python, Path(__file__).with_name("pyhealth_task.py"), folder, folder.parent / "cache"])
    return Timing(float(whole.result.splitlines()[-1]), whole.peak_mb)
