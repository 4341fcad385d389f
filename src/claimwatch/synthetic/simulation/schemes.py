"""Plants wrong claims among the right ones, and marks each with its scheme."""

from enum import IntEnum

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.simulation.claim import Discharge, Kind, coded
from claimwatch.synthetic.simulation.draws import chance
from claimwatch.synthetic.simulation.population import People
from claimwatch.synthetic.simulation.visits import attend
from claimwatch.synthetic.simulation.vocabulary import NONE, in_role, trait

Scheme = IntEnum("Scheme", "PAYMENT CODES STAY UNITS DUPLICATE AFTER_DEATH NOT_ENROLLED", start=0)
ALTERED_SHARE = 0.008
DUPLICATE_SHARE = 0.001
BILLED_AFTER_DEATH = 0.08
"""The share of the dead."""


def plant(rng: Generator, people: People, claims: np.ndarray, *, has_units: bool = True) -> np.ndarray:
    """The claims, some of them altered, followed by duplicates and services after death."""
    claims = claims.copy()
    # One provider in forty makes a fifth of the wrong claims, so that providers can be ranked.
    odds = np.where(claims["provider"] % 40 == 7, 10, 1) / 1.225
    is_stay = claims["kind"] == Kind.STAY
    scheme = np.where(chance(rng, ALTERED_SHARE * odds, len(claims)), rng.integers(0, 3, len(claims)), NONE)
    can_stay_on = (claims["discharge"] < Discharge.TRANSFER) & (claims["end"] + 35 < people.death[claims["member"]])
    scheme[(scheme == Scheme.STAY) & ~is_stay] = Scheme.UNITS if has_units else Scheme.PAYMENT
    scheme[(scheme == Scheme.STAY) & ~can_stay_on] = Scheme.PAYMENT
    claims["scheme"] = scheme

    rows = np.flatnonzero(scheme == Scheme.PAYMENT)
    claims["paid"][rows] = claims["paid"][rows] * rng.uniform(4, 6, (len(rows), 1))
    rows = np.flatnonzero(scheme == Scheme.STAY)
    claims["end"][rows] += rng.integers(14, 35, len(rows))
    claims["units"][rows, 0] = claims["end"][rows] - claims["start"][rows]
    rows = np.flatnonzero(scheme == Scheme.UNITS)
    times = rng.integers(4, 9, len(rows))
    claims["units"][rows, 0] *= times
    claims["paid"][rows, 0] *= times
    _miscode(rng, claims, np.flatnonzero(scheme == Scheme.CODES))

    rows = np.flatnonzero((scheme == NONE) & ~is_stay & chance(rng, DUPLICATE_SHARE * odds, len(claims)))
    copies = claims[rows]
    copies["scheme"], copies["copy_of"] = Scheme.DUPLICATE, rows
    dead = np.flatnonzero(chance(rng, BILLED_AFTER_DEATH, len(people)) & (people.death + 180 < people.last_day))
    # Over a month later, since DE-SynPUF knows only the month of a death.
    late = stray_visits(rng, people, dead, people.death[dead] + rng.integers(35, 180, len(dead)), Scheme.AFTER_DEATH)
    return np.concatenate([claims, copies, late])


def stray_visits(rng: Generator, people: People, member: np.ndarray, day: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Visits that are wrong only in their day."""
    visits = attend(rng, people, member, day, people.reasons(rng, member, in_role("conditions", "complaints")))
    visits["scheme"] = scheme
    return visits


def _miscode(rng: Generator, claims: np.ndarray, rows: np.ndarray) -> None:
    """Give a stay the operation of an unrelated illness, and a visit such an illness as its only diagnosis."""
    admissions = in_role("admissions")
    other = rng.choice(admissions, len(rows))
    while (is_related := trait("group")[other] == trait("group")[claims["illness"][rows]]).any():
        other[is_related] = rng.choice(admissions, is_related.sum())
    is_stay = claims["kind"][rows] == Kind.STAY
    claims["operation"][rows[is_stay]] = other[is_stay]
    claims["diagnoses"][rows[~is_stay]] = NONE
    claims["diagnoses"][rows[~is_stay], 0] = coded(rng, other[~is_stay])
