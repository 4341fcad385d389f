"""What can be wrong with a member, and what can be done. The codes are real; every rate and price is made up.

conditions.csv   Lasting conditions. `prevalence` is at age 70 and `ageing` its log-odds a decade; `burden` adds to
                 the log of the admission rate; `flag` is DE-SynPUF's name for it.
complaints.csv   Other reasons for a visit. A visit's `lab`, `imaging` and `treatment` are in services.csv.
admissions.csv   Reasons for a stay, with the usual `days` and `price`, the shares `operated` on and `elective`,
                 the relative `danger` of death, and the log-odds of a `relapse`.
findings.csv     Secondary diagnoses. Grave ones come with severe stays.
services.csv     HCPCS codes, and the parts of a hospital bill, with a price a unit and the most `units` usual.

`weight` is how common a reason is among those of its `sex` and ages who have its `condition`. `group` is the
Heritage Health Prize's group.
"""

from pathlib import Path

import numpy as np
import pandas as pd

NONE = -1
VARIANTS = 3
"""An illness has up to this many codes. Diagnosis `d` is a code of illness `d // VARIANTS`."""


def _read(name: str) -> pd.DataFrame:
    codes = dict.fromkeys(["icd9", "drg", "procedure9", "lab", "imaging", "treatment", "code", "revenue_center"], str)
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"), dtype=codes).assign(role=name)


# Conditions come first, so that a condition's index is its illness's too.
ILLNESSES = pd.concat(map(_read, ["conditions", "complaints", "admissions", "findings"]), ignore_index=True)
ILLNESSES = ILLNESSES.fillna({"youngest": 0, "oldest": 120, "weight": 0})
CONDITIONS = ILLNESSES[ILLNESSES.role == "conditions"]
SERVICES = _read("services")


def trait(name: str) -> np.ndarray:
    """One column of the illnesses."""
    return ILLNESSES[name].to_numpy()


def in_role(*roles: str) -> np.ndarray:
    return np.flatnonzero(ILLNESSES.role.isin(roles))


def illness(role: str, name: str) -> int:
    return int(np.flatnonzero((ILLNESSES.role == role) & (ILLNESSES["name"] == name))[0])


def service(codes: object) -> np.ndarray:
    return pd.Index(SERVICES.code).get_indexer(codes)


def diagnosis_codes(revision: int) -> list[str]:
    """The ICD-9 or ICD-10 code of each diagnosis."""
    return [code for codes in ILLNESSES[f"icd{revision}"] for code in (codes.split() * VARIANTS)[:VARIANTS]]


def procedure_codes(revision: int) -> list[str]:
    """The ICD-9 or ICD-10 code of each illness's operation."""
    return list(ILLNESSES[f"procedure{revision}"])
