"""Only a stay's own notes, written soon after it and before any return, reach its features."""

import numpy as np
import pandas as pd
import pytest

from claimwatch.scorers.readmission import steps as readmission

PATIENTS = 700
RETURNS = np.random.default_rng(0).random(PATIENTS) < 0.3
# How a telltale note on each patient who returns differs from a discharge summary of their first stay.
NEVER_SEEN = [
    {"hadm_id": "second", "chartdate": "2150-01-22"},
    {"chartdate": "2150-01-21"},
    {"charttime": "2150-01-21 08:00:00"},
    {"hadm_id": None},
    {"iserror": 1},
    {"category": "Nursing"},
]


def mimic3(site, telltales):
    """Every patient has a first stay like any other's. Some return, and die in that second stay."""
    admissions, notes = [], []
    for patient, returns in enumerate(RETURNS):
        ids = {"first": 2 * patient, "second": 2 * patient + 1, None: None}
        stay = {"subject_id": patient, "admission_type": "EMERGENCY", "deathtime": None}
        admissions.append(stay | {"hadm_id": ids["first"], "admittime": "2150-01-01", "dischtime": "2150-01-05"})
        usual = {"subject_id": patient, "hadm_id": "first", "chartdate": "2150-01-05", "category": "Discharge summary"}
        own = [usual | {"text": "Cough,\nnow better."}]
        if returns:
            times = {"admittime": "2150-01-20", "dischtime": "2150-01-22", "deathtime": "2150-01-22"}
            admissions.append(stay | {"hadm_id": ids["second"]} | times)
            own += [usual | {"text": "Sepsis, says Dr Zebedee."} | telltale for telltale in telltales]
        notes += [note | {"hadm_id": ids[note["hadm_id"]]} for note in own]
    patients = pd.DataFrame({"subject_id": range(PATIENTS), "gender": "F", "dob": "1849-12-01"})
    site.put("mimic3/PATIENTS.csv", patients.to_csv(index=False))
    site.put("mimic3/ADMISSIONS.csv", pd.DataFrame(admissions).to_csv(index=False))
    site.put("mimic3/NOTEEVENTS.csv", pd.DataFrame(notes).convert_dtypes().to_csv(index_label="row_id"))


def trained(site):
    with site.snapshot("mimic3") as snapshot:
        examples = readmission.examples(snapshot)
    return examples, readmission.fit(examples, site.settings)


def test_notes_written_only_after_a_return_add_nothing(site):
    mimic3(site, NEVER_SEEN)
    examples, model = trained(site)
    assert examples.features["notes mention"].nunique() == 1
    assert [figures["auroc"] for figures in model.card["metrics"].values()] == pytest.approx([0.5] * 4)
    assert set(examples.features["age"]) == {90}


def test_the_stays_own_note_is_used_and_only_its_clinical_words_are_shown(site):
    mimic3(site, [{}])
    site.run("mimic3")
    top = site.rows("select distinct reasons, days_left from reporting.readmission_risk where is_back")
    assert top == [("notes mention sepsis", None)]
    assert site.value("select value from reporting.model_metric where is_chosen and metric = 'auroc'") == 1
    assert "zebedee" not in site.value("select lower(cast(card as text)) from models.model")


def test_a_summary_signed_within_a_week_counts_unless_the_patient_was_back(site):
    # All leave on 5 January at noon. When the summary was stored, when they came back, and whether it counts.
    cases = [
        ("05 18:00", None, True),
        ("12 23:00", None, True),
        ("13 01:00", None, False),
        ("08 09:00", "09 08:00", True),
        ("08 09:00", "07 08:00", False),
        ("08 00:00", "08 08:00", False),
        ("05 13:00", "05 20:00", True),
        ("05 21:00", "05 20:00", False),
    ]
    patients, admissions, notes = [], [], []
    for number, (stored, back, _) in enumerate(cases):
        ids = {"subject_id": number, "hadm_id": number}
        stay = ids | {"admission_type": "URGENT", "deathtime": None}
        patients.append({"subject_id": number, "gender": "F", "anchor_age": 60, "anchor_year": 2150})
        admissions.append(stay | {"admittime": "2150-01-01 08:00", "dischtime": "2150-01-05 12:00"})
        if back:
            times = {"admittime": f"2150-01-{back}", "dischtime": "2150-01-20", "deathtime": "2150-01-20"}
            admissions.append(stay | times | {"hadm_id": 100 + number})
        times = {"charttime": "2150-01-05", "storetime": f"2150-01-{stored}"}
        notes.append(ids | times | {"note_id": number, "text": "Sepsis"})
    for name, rows in {"patients": patients, "admissions": admissions, "discharge": notes}.items():
        site.put(f"mimic4/{name}.csv", pd.DataFrame(rows).to_csv(index=False))
    with site.snapshot("mimic4") as snapshot:
        words = readmission.examples(snapshot).features["notes mention"]
    assert (words == words.iloc[0]).tolist() == [counts for *_, counts in cases]
