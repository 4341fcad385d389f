"""MIMIC-III in full: gzipped, with quoted upper-case headers, newborns, and notes of every kind."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.random import Generator
from pyarrow import compute as pc

from claimwatch.synthetic.cells import ids, only, quoted, times, words
from claimwatch.synthetic.layouts import mimic, notes
from claimwatch.synthetic.layouts.mimic import DAY, NEWBORN, Admissions
from claimwatch.synthetic.output import Output, names
from claimwatch.synthetic.simulation.claim import Kind, blank, coded, in_order
from claimwatch.synthetic.simulation.draws import chance, chunks, pick, repeated
from claimwatch.synthetic.simulation.population import NEVER, People, populate
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise
from claimwatch.synthetic.simulation.vocabulary import NONE, diagnosis_codes, procedure_codes

PATIENTS = 46_520
DECADES = (0, 1, 4, 5, 11, 18, 22, 22, 14, 3)
HOSPITAL = Hospitals(admissions=0.055, return_log_odds=-2.7, mortality=0.145, admit_everyone=True)
LOCATIONS = ("HOME", "HOME HEALTH CARE", "SNF", "LEFT AGAINST MEDICAL ADVI", "SHORT TERM HOSPITAL", "DEAD/EXPIRED")
# The real file pads some categories with a space.
CATEGORIES = {"Nursing/other": 41, "Radiology": 26, "Nursing": 11, "ECG": 10, "Physician ": 7, "Echo": 2.3}
OTHER_NOTES, OTHER_NOTE_BYTES = 34.3, 1_500
HEADERS = {
    "PATIENTS": "subject_id gender dob dod dod_hosp dod_ssn expire_flag",
    "ADMISSIONS": "subject_id hadm_id admittime dischtime deathtime admission_type admission_location"
    " discharge_location insurance language religion marital_status ethnicity edregtime edouttime diagnosis"
    " hospital_expire_flag has_chartevents_data",
    "DIAGNOSES_ICD": "subject_id hadm_id seq_num icd9_code",
    "PROCEDURES_ICD": "subject_id hadm_id seq_num icd9_code",
    "DRGCODES": "subject_id hadm_id drg_type drg_code description drg_severity drg_mortality",
    "NOTEEVENTS": "subject_id hadm_id chartdate charttime storetime category description cgid iserror text",
}


def write(output: Output, scale: float, seed: int) -> None:
    written: Counter[str] = Counter()

    def add(name: str, columns: dict[str, object], size: int) -> None:
        columns["row_id"] = written[name] + 1 + np.arange(size)
        written[name] += size
        header = names(f"row_id {HEADERS[name]}".upper())
        output.write(f"{name}.csv.gz", {key.upper(): columns[key] for key in columns}, header, quote_header=True)

    for rng, number in chunks(seed, PATIENTS * scale, 700):
        people, stays = hospitalise(rng, populate(rng, number, 0, mimic.LAST_DAY, DECADES, youngest=16), HOSPITAL)
        admissions = mimic.timed(rng, *_with_newborns(rng, people, stays), reversed_every=700)
        stays = admissions.stays
        keys = {
            "subject_id": number[stays["member"]] + 2,
            "hadm_id": ids(written["ADMISSIONS"] + np.arange(len(stays)), 6),
        }
        add("PATIENTS", _patients(admissions) | {"subject_id": number + 2}, len(number))
        for name, (row, columns) in {
            "ADMISSIONS": (np.arange(len(stays)), _admissions(rng, admissions)),
            "DIAGNOSES_ICD": _codes(diagnosis_codes(9), *mimic.diagnoses(rng, stays, incidental=7.2)),
            "PROCEDURES_ICD": _codes(procedure_codes(9), *mimic.procedures(rng, stays, supportive=3.6)),
            "DRGCODES": mimic.drgs(rng, stays),
        }.items():
            add(name, mimic.keys_of(keys, row) | columns, len(row))
        for row, columns in (_summaries(rng, admissions), _other_notes(rng, admissions)):
            # Outpatient reports belong to no admission.
            is_linked = chance(rng, 0.89 if "charttime" in columns else 1, len(row))
            linked = {"subject_id": keys["subject_id"][row], "hadm_id": only(is_linked, keys["hadm_id"][row])}
            add("NOTEEVENTS", linked | columns, len(row))


def _with_newborns(rng: Generator, people: People, stays: np.ndarray) -> tuple[People, np.ndarray]:
    """Turn a sixth of the patients into babies with one stay."""
    is_baby = chance(rng, 0.169, len(people))
    births = blank(np.flatnonzero(is_baby), Kind.STAY, np.full(is_baby.sum(), NEWBORN), np.zeros(is_baby.sum()))
    births["end"] = 2 + rng.exponential(6, len(births))
    births["diagnoses"][:, 0] = coded(rng, births["illness"])
    people = replace(people, age=np.where(is_baby, 0, people.age), death=np.where(is_baby, NEVER, people.death))
    return people, in_order(stays[~is_baby[stays["member"]]], births)


def _patients(admissions: Admissions) -> dict[str, object]:
    people, is_dead = admissions.people, admissions.death != NEVER
    birth = admissions.shift + np.where(people.age >= 90, -int(300 * 365.2425), people.birth)
    death = times(admissions.death * DAY)
    in_hospital = np.isin(np.arange(len(people)), admissions.stays["member"][admissions.died])
    return {
        "gender": words(['"M"', '"F"'], people.is_female),
        "dob": times(birth * DAY),
        "dod": only(is_dead, death),
        "dod_hosp": only(in_hospital, death),
        "dod_ssn": only(is_dead, death),
        "expire_flag": is_dead.astype(np.int8),
    }


def _admissions(rng: Generator, admissions: Admissions) -> dict[str, object]:
    stays = admissions.stays
    is_elective = stays["is_elective"] | ((stays["operation"] != NONE) & chance(rng, 0.1, len(stays)))
    kind = np.select([stays["illness"] == NEWBORN, is_elective, chance(rng, 0.03, len(stays))], [3, 2, 1])
    is_emergency = (kind == 0) & chance(rng, 0.73, len(stays))
    return mimic.admission_columns(admissions, is_emergency) | {
        "admission_type": quoted(words(["EMERGENCY", "URGENT", "ELECTIVE", "NEWBORN"], kind)),
        "admission_location": quoted(words(["PHYS REFERRAL/NORMAL DELI", "EMERGENCY ROOM ADMIT"], is_emergency)),
        "discharge_location": quoted(words(LOCATIONS, stays["discharge"])),
        "ethnicity": quoted(words(mimic.RACES, admissions.people.race[stays["member"]])),
        "diagnosis": quoted(mimic.illness_names(stays["illness"])),
        "has_chartevents_data": "1",
    }


def _codes(
    codes: list[str], row: np.ndarray, position: np.ndarray, code: np.ndarray
) -> tuple[np.ndarray, dict[str, object]]:
    # A few real rows have neither code nor position.
    is_coded = (np.arange(len(row)) % 5_000 != 4_999) | (position == 1)
    return row, {"seq_num": only(is_coded, position), "icd9_code": only(is_coded, quoted(words(codes, code)))}


def _summaries(rng: Generator, admissions: Admissions) -> tuple[np.ndarray, dict[str, object]]:
    """Most stays have one, some none and some an addendum. They have a date and no time."""
    row = repeated(pick(rng, [4, 90.5, 5.5], len(admissions)))
    return row, {
        "chartdate": pa.array((admissions.discharged[row] // DAY).astype(np.int32), pa.date32()),
        "category": '"Discharge summary"',
        "description": words(['"Report"', '"Addendum"'], np.diff(row, prepend=-1) == 0),
        "iserror": only(chance(rng, 0.001, len(row)), "1"),
        "text": quoted(notes.summaries(rng, admissions.stays[row])),
    }


def _other_notes(rng: Generator, admissions: Admissions) -> tuple[np.ndarray, dict[str, object]]:
    minutes = np.maximum(admissions.discharged - admissions.admitted, 1)
    row = repeated(rng.poisson(OTHER_NOTES * minutes / minutes.mean()))
    charted = admissions.admitted[row] + rng.integers(0, minutes[row])
    return row, {
        "chartdate": pc.utf8_slice_codeunits(times(charted), 0, 10),
        "charttime": times(charted),
        "storetime": times(charted + 20),
        "category": quoted(words(CATEGORIES, pick(rng, list(CATEGORIES.values()), len(row)))),
        "description": '"Report"',
        "cgid": rng.integers(14_000, 22_000, len(row)),
        "iserror": only(chance(rng, 0.0004, len(row)), "1"),
        "text": quoted(notes.filler(rng, len(row), OTHER_NOTE_BYTES)),
    }
