"""The readmission candidates and selection on Diabetes-130: real patients, five folds grouped by patient.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.readmission_diabetes
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from claimwatch import codes
from claimwatch.learning import metrics
from claimwatch.learning.examples import Examples
from claimwatch.learning.selection import select
from claimwatch.learning.splits import member_group
from claimwatch.scorers.code_sets import code_sets
from claimwatch.scorers.readmission import SCORER
from claimwatch.scorers.readmission.features import CHARLSON, EMERGENCIES, LENGTH, UNPLANNED
from claimwatch.scorers.readmission.lace import points
from claimwatch.scorers.readmission.steps import CANDIDATES
from claimwatch.settings import Settings

FOLDS = 5
DEATH_OR_HOSPICE = ["11", "13", "14", "19", "20", "21"]
VISITS = ["number_outpatient", "number_inpatient", "number_emergency"]
COUNTS = ["num_lab_procedures", "num_procedures", "num_medications", "number_outpatient", "number_inpatient"]
CATEGORIES = [
    *("gender", "weight", "admission_type_id", "discharge_disposition_id", "admission_source_id", "payer_code"),
    *("medical_specialty", "max_glu_serum", "A1Cresult", "change", "diabetesMed"),
]


def encounters(data: Path) -> pd.DataFrame:
    """In order of encounter_id, which is taken for the order of time."""
    rows = pd.read_csv(data / "diabetes130/diabetic_data.csv.gz", dtype=str, na_values="?", keep_default_na=False)
    rows = rows[~rows["discharge_disposition_id"].isin(DEATH_OR_HOSPICE)]
    return rows.sort_values("encounter_id", key=pd.to_numeric, ignore_index=True)


def own_features(rows: pd.DataFrame) -> pd.DataFrame:
    first, *others = (rows[f"diag_{place}"].map(_code, na_action="ignore").fillna("") for place in (1, 2, 3))
    principal, diagnoses = code_sets(first), code_sets(first.str.cat(others, sep=" "))
    drugs = rows.loc[:, "metformin":"metformin-pioglitazone"]
    taken = [(f"{drug} " + drugs[drug]).where(drugs[drug] != "No", "") for drug in drugs]
    described = {
        "age": rows["age"].str.extract(r"(\d+)", expand=False).astype(int) + 5,
        LENGTH: rows["time_in_hospital"].astype(int),
        UNPLANNED: rows["admission_type_id"] != "3",
        EMERGENCIES: rows["number_emergency"].astype(int),
        CHARLSON: codes.charlson_index(diagnoses.named_all(codes.charlson_conditions).flags(codes.CHARLSON_WEIGHTS)),
        "number of diagnoses": rows["number_diagnoses"].astype(int),
        "visits in the last year": rows[VISITS].astype(int).sum(axis=1),
        "diabetes drugs": (drugs != "No").sum(axis=1),
        "principal diagnosis": principal.named(codes.diagnosis_group).tokens(),
        "diagnosis": diagnoses.named(codes.diagnosis_group).tokens(),
        "diagnosis chapter": diagnoses.named(codes.chapter).tokens(),
        "diagnosis code": diagnoses.tokens(),
        "comorbidity": diagnoses.named_all(codes.charlson_conditions).tokens(),
        "drug": taken[0].str.cat(taken[1:], sep="|").str.replace(r"\|+", "|", regex=True),
    }
    return pd.concat([pd.DataFrame(described), rows[COUNTS].astype(int), rows[CATEGORIES].astype("category")], axis=1)


def earlier_features(rows: pd.DataFrame) -> pd.DataFrame:
    """From a patient's earlier encounters only. Whether the last one was followed within 30 days is known by now."""
    numbers = rows[["time_in_hospital", "number_inpatient", "num_medications"]].astype(int)
    numbers["return"] = (rows["readmitted"] == "<30").astype(int)
    by_patient = numbers.groupby(rows["patient_nbr"])
    earlier, last = by_patient.cumcount(), by_patient.shift()
    sums = by_patient.cumsum() - numbers
    return pd.concat([last.add_prefix("last "), sums.div(earlier, axis=0).add_prefix("mean ")], axis=1).assign(
        earlier_encounters=earlier,
        earlier_returns=sums["return"],
        change_in_stays=numbers["number_inpatient"] - last["number_inpatient"],
        stays_unseen=numbers["number_inpatient"] - earlier,
        last_disposition=rows.groupby("patient_nbr")["discharge_disposition_id"].shift().astype("category"),
    )


def cross_validate(rows: pd.DataFrame, table: pd.DataFrame) -> dict[str, object]:
    """Each fold is scored by what the monthly training makes of the other four."""
    settings = Settings()
    candidates = SCORER.candidates(settings, CANDIDATES)
    outcome, patient = (rows["readmitted"] == "<30").to_numpy(int), rows["patient_nbr"]
    fold, predicted, chosen = member_group(patient, FOLDS, "benchmark"), np.empty(len(rows)), []
    for turn in range(FOLDS):
        others = fold != turn
        trained = select(Examples(table, outcome, patient).take(others), candidates, settings.seed)
        predicted[~others] = trained.fitted.predict(table[~others])
        chosen.append(f"{trained.card['candidate']} ({trained.card['calibration_method']})")
    figures = metrics.classification(outcome, predicted, metrics.Aim().threshold(outcome, predicted), patient)
    return {
        "chosen": ", ".join(sorted(set(chosen))),
        "LACE": metrics.auroc(outcome, points(table).sum(axis=1)),
    } | figures


def _code(text: str) -> str:
    """The set drops leading zeros and keeps the dot."""
    category, _, detail = text.partition(".")
    return f"9:{category.zfill(3)}{detail}"


def main() -> None:
    rows = encounters(Path(os.environ["CLAIMWATCH_TEST_DATA"]))
    own = own_features(rows)
    tables = {"own encounter": own, "with earlier encounters": own.join(earlier_features(rows))}
    print(f"{len(rows):,} encounters")
    for name, table in tables.items():
        print(f"\n{name}\n{pd.Series(cross_validate(rows, table)).to_string()}")


if __name__ == "__main__":
    main()
