"""What MIMIC-III and MIMIC-IV share: one hospital's admissions, with each patient's dates shifted apart."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.cells import day_number, only, times, words
from claimwatch.synthetic.simulation.claim import Discharge, coded
from claimwatch.synthetic.simulation.draws import chance, pick, places, repeated
from claimwatch.synthetic.simulation.population import NEVER, YEAR, People
from claimwatch.synthetic.simulation.vocabulary import NONE, illness, in_role, trait

DAY = 24 * 60
LAST_DAY = 6 * YEAR
FIRST_SHIFT = day_number(date(2100, 1, 1))
RACES = ("WHITE", "BLACK/AFRICAN AMERICAN", "ASIAN", "OTHER", "UNABLE TO OBTAIN")
NEWBORN = illness("findings", "newborn")
# Illnesses whose procedure is done in stays of any kind: a central line, ventilation, an ultrasound, a feed.
SUPPORT = [illness("admissions", name) for name in ("sepsis", "respiratory failure", "fainting", "dehydration")]


@dataclass(frozen=True)
class Admissions:
    people: People
    shift: np.ndarray
    """For each patient, the days added to their dates."""
    stays: np.ndarray
    admitted: np.ndarray
    """In minutes, and shifted, as is `discharged`."""
    discharged: np.ndarray

    def __len__(self) -> int:
        return len(self.stays)

    @property
    def died(self) -> np.ndarray:
        return self.stays["discharge"] == Discharge.DIED

    @property
    def death(self) -> np.ndarray:
        """Each patient's shifted day of death."""
        return np.where(self.people.death == NEVER, NEVER, self.people.death + self.shift)


def timed(rng: Generator, people: People, stays: np.ndarray, reversed_every: int) -> Admissions:
    """Stays with times of day, organ donors' second admissions, and one in so many that ends before it starts."""
    donors = stays[(stays["discharge"] == Discharge.DIED) & chance(rng, 0.008, len(stays))]
    donors["start"] = donors["end"]
    is_donor = np.arange(len(stays) + len(donors)) >= len(stays)
    stays = np.concatenate([stays, donors])
    size, shift = len(stays), FIRST_SHIFT + rng.integers(0, 94 * YEAR, len(people))
    start, end = (stays[day].astype(np.int64) + shift[stays["member"]] for day in ("start", "end"))
    admitted = start * DAY + np.where(is_donor, 19 * 60, rng.integers(1, DAY, size))
    discharged = end * DAY + np.where(is_donor, 23 * 60, rng.integers(10 * 60, 19 * 60, size))
    discharged = np.where(np.arange(size) % reversed_every == reversed_every // 2, start * DAY, discharged)
    return Admissions(people, shift, stays, admitted, discharged)


def admission_columns(admissions: Admissions, is_emergency: np.ndarray) -> dict[str, object]:
    """The columns that both versions have and fill alike."""
    age = admissions.people.age[admissions.stays["member"]]
    return {
        "admittime": times(admissions.admitted),
        "dischtime": times(admissions.discharged),
        "deathtime": only(admissions.died, times(admissions.discharged)),
        "edregtime": only(is_emergency, times(admissions.admitted - 290)),
        "edouttime": only(is_emergency, times(admissions.admitted + 75)),
        "hospital_expire_flag": admissions.died.astype(np.int8),
        "insurance": words(["Private", "Medicare"], age >= 65),
    }


def diagnoses(rng: Generator, stays: np.ndarray, incidental: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stay, position and diagnosis of each code: a stay's own, then about so many that mean nothing."""
    minor = np.setdiff1d(np.concatenate([np.flatnonzero(trait("is_grave") == 0), in_role("complaints")]), [NEWBORN])
    minor = minor[~np.isin(trait("sex")[minor], ["F", "M"])]
    row, column = np.nonzero(chance(rng, incidental / len(minor), (len(stays), len(minor))))
    own, slot = np.nonzero(stays["diagnoses"] != NONE)
    codes = np.concatenate([stays["diagnoses"][own, slot], coded(rng, minor[column])])
    return _listed(np.concatenate([own, row]), codes)


def procedures(rng: Generator, stays: np.ndarray, supportive: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stay, position and illness of each procedure: the operation, then more the severer the stay."""
    own = np.flatnonzero(stays["operation"] != NONE)
    row = repeated(rng.poisson(supportive * np.exp(0.4 * stays["severity"])))
    support = np.array(SUPPORT)[pick(rng, [4, 3, 2, 2], len(row))]
    return _listed(np.concatenate([own, row]), np.concatenate([stays["operation"][own], support]))


def drgs(rng: Generator, stays: np.ndarray) -> tuple[np.ndarray, dict[str, object]]:
    """The stay and columns of each DRG row. Most stays have a second one, of the APR kind."""
    row = repeated((stays["illness"] != NEWBORN) * (1 + chance(rng, 0.9, len(stays))))
    is_apr, grade = places(row) == 1, 1 + np.digitize(stays["severity"][row], [-0.7, 0.3, 1.3])
    return row, {
        "drg_type": words(["HCFA", "APR "], is_apr),
        "drg_code": words(trait("drg"), stays["illness"][row]),
        "description": illness_names(stays["illness"][row]),
        "drg_severity": only(is_apr, grade),
        "drg_mortality": only(is_apr, grade),
    }


def keys_of(keys: dict[str, np.ndarray], row: np.ndarray) -> dict[str, object]:
    """The patient and admission ids of some stays."""
    return {name: cells[row] for name, cells in keys.items()}


def illness_names(illnesses: np.ndarray) -> object:
    return words(map(str.upper, trait("name")), illnesses)


def _listed(row: np.ndarray, code: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    order = np.argsort(row, kind="stable")
    return row[order], places(row[order]) + 1, code[order]
