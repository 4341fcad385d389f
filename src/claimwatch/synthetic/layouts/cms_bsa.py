"""CMS's 2008 BSA inpatient file, with dictionaries of its own: these DRG numbers are not the real file's."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.cells import hex_ids, joined, words
from claimwatch.synthetic.output import Output
from claimwatch.synthetic.simulation.draws import banded, chance, chunks, pick, ranks
from claimwatch.synthetic.simulation.population import YEAR, populate
from claimwatch.synthetic.simulation.schemes import ALTERED_SHARE, Scheme
from claimwatch.synthetic.simulation.stays import admit
from claimwatch.synthetic.simulation.vocabulary import NONE, in_role, trait

CLAIMS, DRGS = 588_415, 311
DECADES = (0, 0, 1, 2, 5, 9, 22, 32, 24, 5)
AGE_SHARES, DAY_SHARES = (20, 13, 15, 16, 16, 21), (13, 44, 21, 22)
PAYMENT_QUANTILES = {0: 250, 0.03: 1_900, 0.25: 4_008, 0.5: 6_352, 0.75: 10_760, 0.95: 21_500, 0.995: 52_000}
PAYMENT_QUANTILES |= {0.9998: 150_000, 1: 329_467}
ADMISSIONS = in_role("admissions")
# Each illness has a DRG for each of these, which has a weight and a relative price.
GRADES = {
    "": (40, 1),
    " w/o maj complication": (20, 0.8),
    " w complication": (14, 1.2),
    " w/o O.R. proc": (10, 0.7),
    " w other O.R. proc": (7, 1.7),
    " w maj O.R. proc": (5, 2.6),
    " w MV 96+ hours": (4, 4),
}
# The chapters of ICD-9's procedures, by their first two digits.
BODY_SYSTEMS = {
    0: "other",
    1: "nervous system",
    6: "endocrine",
    8: "eye",
    17: "miscellaneous",
    18: "ear",
    21: "nose, mouth & pharynx",
    30: "respiratory",
    35: "heart & vessel",
    40: "blood & lymph",
    42: "digestive",
    55: "urinary",
    60: "male genital",
    65: "female genital",
    72: "obstetric",
    76: "bone, joint & muscle",
    85: "skin & breast",
    87: "diagnostic & therapeutic",
}
PROCEDURES_A_DRG = 40
OPERATIONS = np.repeat([int(code[:2]) for code in trait("procedure9")[ADMISSIONS]], len(GRADES))
"""The usual procedure of each DRG."""


@dataclass(frozen=True)
class Stays:
    is_female: np.ndarray
    age_band: np.ndarray
    drg: np.ndarray
    procedure: np.ndarray
    stay_band: np.ndarray
    quintile: np.ndarray
    price: np.ndarray


def write(output: Output, scale: float, seed: int) -> None:
    payments = _payments()
    for rng, number in chunks(seed, CLAIMS * scale, 100_000):
        stays = _stays(rng, len(number))
        paid = payments[stays.drg, stays.quintile]
        scheme = _plant(rng, stays, paid)
        claim_id = joined("IP-", hex_ids(number))
        columns = {
            "IP_CLM_ID": claim_id,
            "BENE_SEX_IDENT_CD": stays.is_female + 1,
            "BENE_AGE_CAT_CD": stays.age_band + 1,
            "IP_CLM_BASE_DRG_CD": stays.drg + 1,
            "IP_CLM_ICD9_PRCDR_CD": words((f"{code:02}" for code in range(100)), stays.procedure),
            "IP_CLM_DAYS_CD": stays.stay_band + 1,
            "IP_DRG_QUINT_PMT_AVG": paid,
            "IP_DRG_QUINT_PMT_CD": stays.quintile + 1,
        }
        output.write("2008_BSA_Inpatient_Claims_PUF.csv", columns)
        output.label(claim_id, scheme)
    _write_dictionaries(output)


def _stays(rng: Generator, size: int) -> Stays:
    people = populate(rng, np.arange(size // 4 + 1), 0, YEAR, DECADES)
    member = pick(rng, people.risk, size)
    stays = admit(rng, people, member, people.days(rng, size))
    weights, prices = np.array(list(GRADES.values())).T
    grade = pick(rng, weights, size)
    drg = np.minimum((stays["illness"] - ADMISSIONS[0]) * len(GRADES) + grade, DRGS - 1)
    # Beside its illness's own operation, each DRG has others that are ever rarer.
    other = pick(rng, 1 / np.arange(1, PROCEDURES_A_DRG + 1) ** 1.55, size)
    procedure = (OPERATIONS[drg] + (other + 1) // 2 * (-1) ** other) % 100
    has_procedure = banded((stays["operation"] != NONE) + np.log(prices[grade]) + rng.normal(0, 0.4, size), (47, 53))
    days = (stays["end"] - stays["start"] + rng.random(size)) * prices[grade] ** 0.5
    price = stays["paid"].sum(axis=1) * prices[grade]
    within = (ranks(drg, price) + rng.random(size)) / np.bincount(drg)[drg]
    return Stays(
        people.is_female[member],
        banded(people.age[member], AGE_SHARES),
        drg,
        np.where(has_procedure, procedure, NONE),
        banded(days, DAY_SHARES),
        (within * 5).astype(int),
        price,
    )


def _payments() -> np.ndarray:
    """The payment of each DRG and quintile, in the order of a pilot's prices and with the real file's spread."""
    pilot = _stays(np.random.default_rng(0), 60_000)
    cell = pilot.drg * 5 + pilot.quintile
    claims = np.bincount(cell, minlength=DRGS * 5)
    price = np.bincount(cell, pilot.price, DRGS * 5) / np.maximum(claims, 1)
    price = np.maximum.accumulate(np.where(claims, price, np.median(pilot.price)).reshape(DRGS, 5), axis=1).ravel()
    order = np.argsort(price, kind="stable")
    share = np.empty(len(price))
    share[order] = np.cumsum(claims[order]) / len(cell)
    log_payment = np.interp(share, list(PAYMENT_QUANTILES), np.log(list(PAYMENT_QUANTILES.values())))
    return np.rint(np.exp(log_payment)).astype(int).reshape(DRGS, 5)


def _plant(rng: Generator, stays: Stays, paid: np.ndarray) -> np.ndarray:
    """Alter some claims in place, within their columns' ranges, and return each claim's scheme."""
    size = len(paid)
    scheme = np.where(chance(rng, ALTERED_SHARE, size), rng.choice([Scheme.PAYMENT, Scheme.CODES], size), NONE)
    # The longest band is common, so it is wrong only for the cheapest claims of a DRG whose stays are short.
    long_share = np.bincount(stays.drg, stays.stay_band == 3, DRGS) / np.bincount(stays.drg, minlength=DRGS).clip(1)
    is_brief = (stays.stay_band < 2) & (stays.quintile < 2) & (long_share[stays.drg] < 0.1)
    scheme[(scheme != NONE) & is_brief] = Scheme.STAY
    stays.stay_band[scheme == Scheme.STAY] = 3
    rows = np.flatnonzero(scheme == Scheme.PAYMENT)
    paid[rows] = np.minimum(paid[rows] * rng.uniform(4, 6, len(rows)), PAYMENT_QUANTILES[1])
    rows = np.flatnonzero(scheme == Scheme.CODES)
    far = rng.integers(PROCEDURES_A_DRG // 2 + 1, 100 - PROCEDURES_A_DRG // 2, len(rows))
    stays.procedure[rows] = (OPERATIONS[stays.drg[rows]] + far) % 100
    return scheme


def _write_dictionaries(output: Output) -> None:
    """As the dictionaries in circulation are: a space after each comma, and the blank procedure first."""
    drgs = [f"{name.capitalize()}{grade}" for name in trait("name")[ADMISSIONS] for grade in GRADES][:DRGS]
    systems = np.array(list(BODY_SYSTEMS.values()))[np.digitize(range(100), list(BODY_SYSTEMS)) - 1]
    dictionaries = {
        "DiagnosisRelatedGroupNames.csv": [
            '"IP_CLM_BASE_DRG_CD", "Diagnosis related group"',
            *(f'{code}, "{name}"' for code, name in enumerate(drgs, 1)),
        ],
        "InternationalClassificationOfDiseasesNames.csv": [
            '"IP_CLM_ICD9_PRCDR_CD", "International Classification of Diseases"',
            '"", "No procedure"',
            *(f'"{code:02}", "{system.capitalize()} proc {code:02}"' for code, system in enumerate(systems)),
        ],
    }
    for name, lines in dictionaries.items():
        (output.folder / name).write_text("\n".join(lines) + "\n")
