"""MIMIC-IV's hosp module and MIMIC-IV-Note: nine admission types, and ICD-9 beside ICD-10."""

import numpy as np
from numpy.random import Generator
from pyarrow import compute as pc

from claimwatch.synthetic.cells import dates, either_revision, ids, joined, only, quoted, times, words
from claimwatch.synthetic.layouts import mimic, notes
from claimwatch.synthetic.layouts.mimic import DAY, Admissions
from claimwatch.synthetic.output import Output, names
from claimwatch.synthetic.simulation.draws import chance, chunks, pick, ranks
from claimwatch.synthetic.simulation.population import NEVER, YEAR, populate
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise
from claimwatch.synthetic.simulation.vocabulary import diagnosis_codes, procedure_codes

PATIENTS = 223_452
DECADES = (0, 2, 12, 12, 13, 17, 18, 14, 9, 3)
HOSPITAL = Hospitals(admissions=0.2, return_log_odds=-2.05, mortality=0.018, admit_everyone=True)
LOCATIONS = ("HOME", "HOME HEALTH CARE", "SKILLED NURSING FACILITY", "AGAINST ADVICE", "ACUTE HOSPITAL", "DIED")
PLANNED = {"SURGICAL SAME DAY ADMISSION": 8, "ELECTIVE": 2.4}
UNPLANNED = {
    "EW EMER.": 33,
    "EU OBSERVATION": 22,
    "OBSERVATION ADMIT": 15,
    "URGENT": 10,
    "DIRECT OBSERVATION": 4.5,
    "DIRECT EMER.": 4,
    "AMBULATORY OBSERVATION": 1.3,
}
ERAS = ("2008 - 2010", "2011 - 2013", "2014 - 2016", "2017 - 2019")
ADMISSIONS = names(
    "subject_id hadm_id admittime dischtime deathtime admission_type admit_provider_id admission_location"
    " discharge_location insurance language marital_status race edregtime edouttime hospital_expire_flag"
)
SUMMARISED = 0.61


def write(output: Output, scale: float, seed: int) -> None:
    count = 0
    for rng, number in chunks(seed, PATIENTS * scale, 3_000):
        people, stays = hospitalise(rng, populate(rng, number, 0, mimic.LAST_DAY, DECADES, youngest=18), HOSPITAL)
        admissions = mimic.timed(rng, people, stays, reversed_every=5_000)
        stays, subject = admissions.stays, 10_000_000 + 37 * number
        keys = {"subject_id": subject[stays["member"]], "hadm_id": ids(count + np.arange(len(stays)), 7) + 20_000_000}
        count += len(stays)
        era = rng.integers(0, len(ERAS), len(people))
        # ICD-10 came in late in 2015.
        is_old = 3 * era[stays["member"]] + stays["start"] / YEAR < 6.75

        output.write("hosp/patients.csv.gz", {"subject_id": subject} | _patients(admissions, era))
        output.write("hosp/admissions.csv.gz", keys | _admissions(rng, admissions), ADMISSIONS)
        row, position, code = mimic.diagnoses(rng, stays, incidental=7.1)
        codes = _codes(diagnosis_codes(9), diagnosis_codes(10), code, is_old[row])
        output.write("hosp/diagnoses_icd.csv.gz", mimic.keys_of(keys, row) | {"seq_num": position} | codes)
        row, position, code = mimic.procedures(rng, stays, supportive=1.1)
        codes = _codes(procedure_codes(9), procedure_codes(10), code, is_old[row])
        done = {"seq_num": position, "chartdate": dates(admissions.admitted[row] // DAY)}
        output.write("hosp/procedures_icd.csv.gz", mimic.keys_of(keys, row) | done | codes)
        row, drgs = mimic.drgs(rng, stays)
        output.write("hosp/drgcodes.csv.gz", mimic.keys_of(keys, row) | drgs)
        output.write("note/discharge.csv.gz", _summaries(rng, admissions, keys))


def _patients(admissions: Admissions, era: np.ndarray) -> dict[str, object]:
    people = admissions.people
    return {
        "gender": words("MF", people.is_female),
        "anchor_age": np.where(people.age >= 90, 91, people.age.astype(int)),
        "anchor_year": dates(admissions.shift, "%Y"),
        "anchor_year_group": words(ERAS, era),
        "dod": only(admissions.death != NEVER, dates(admissions.death)),
    }


def _admissions(rng: Generator, admissions: Admissions) -> dict[str, object]:
    stays = admissions.stays
    planned, unplanned = (words(kind, pick(rng, list(kind.values()), len(stays))) for kind in (PLANNED, UNPLANNED))
    is_emergency = ~stays["is_elective"] & chance(rng, 0.8, len(stays))
    return mimic.admission_columns(admissions, is_emergency) | {
        "admission_type": pc.if_else(stays["is_elective"], planned, unplanned),
        "admit_provider_id": joined("P", ids(stays["provider"], 5)),
        "admission_location": words(["PHYSICIAN REFERRAL", "EMERGENCY ROOM"], is_emergency),
        "discharge_location": only(
            admissions.died | chance(rng, 0.75, len(stays)), words(LOCATIONS, stays["discharge"])
        ),
        "language": "English",
        "race": words(mimic.RACES, admissions.people.race[stays["member"]]),
    }


def _codes(old: list[str], new: list[str], code: np.ndarray, is_old: np.ndarray) -> dict[str, object]:
    return {"icd_code": either_revision(old, new, code, is_old), "icd_version": np.where(is_old, 9, 10)}


def _summaries(rng: Generator, admissions: Admissions, keys: dict[str, np.ndarray]) -> dict[str, object]:
    row = np.flatnonzero(chance(rng, SUMMARISED, len(admissions)))
    own, sequence = mimic.keys_of(keys, row), 1 + ranks(admissions.stays["member"][row], admissions.admitted[row])
    return {
        "note_id": joined(own["subject_id"], "-DS-", sequence),
        **own,
        "note_type": "DS",
        "note_seq": sequence,
        "charttime": times(admissions.discharged[row] // DAY * DAY),
        "storetime": times(admissions.discharged[row] + rng.integers(0, 4 * 60, len(row))),
        "text": quoted(notes.summaries(rng, admissions.stays[row])),
    }
