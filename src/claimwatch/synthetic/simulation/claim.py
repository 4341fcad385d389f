"""The record of one stay or visit, and what is common to making either."""

from enum import IntEnum

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.simulation.draws import pick, places
from claimwatch.synthetic.simulation.vocabulary import NONE, VARIANTS

DIAGNOSES, LINES = 10, 5

Kind = IntEnum(
    "Kind",
    "OFFICE LAB IMAGING TREATMENT OUTPATIENT EMERGENCY STAY NURSING_FACILITY HOME_HEALTH HOSPICE EQUIPMENT",
    start=0,
)
Discharge = IntEnum("Discharge", "HOME HOME_HEALTH NURSING_FACILITY AGAINST_ADVICE TRANSFER DIED", start=0)

CLAIM = np.dtype(
    [
        ("member", "i4"),  # an index into its People
        ("kind", "i1"),
        ("illness", "i2"),
        ("start", "i4"),
        ("end", "i4"),
        ("provider", "i4"),  # a doctor before Kind.OUTPATIENT; then a hospital or, after Kind.STAY, one of its own
        ("diagnoses", "i2", DIAGNOSES),
        ("services", "i2", LINES),
        ("units", "i2", LINES),
        ("paid", "i4", LINES),
        ("operation", "i2"),  # the illness whose procedure was done
        ("is_elective", "?"),
        ("is_return", "?"),
        ("severity", "f4"),  # seen only through the stay's length, its findings, its discharge and its notes
        ("discharge", "i1"),
        ("scheme", "i1"),  # how it was made wrong
        ("copy_of", "i4"),  # the row that a planted duplicate repeats
    ]
)


def blank(member: np.ndarray, kind: np.ndarray | int, illness: np.ndarray, start: np.ndarray) -> np.ndarray:
    claims = np.zeros(len(member), CLAIM)
    claims["member"], claims["kind"], claims["illness"] = member, kind, illness
    claims["start"] = claims["end"] = start
    for name in ("diagnoses", "services", "operation", "scheme", "copy_of"):
        claims[name] = NONE
    return claims


def coded(rng: Generator, illness: np.ndarray) -> np.ndarray:
    """One of each illness's diagnoses."""
    return illness * VARIANTS + pick(rng, [6, 3, 1], len(illness))


def diagnose(rng: Generator, claims: np.ndarray, noted: np.ndarray, among: np.ndarray) -> None:
    """Give each claim its own illness first, then those of `among` that its row of `noted` marks."""
    row, column = np.nonzero(noted & (among != claims["illness"][:, None]))
    slot = places(row) + 1
    fits = slot < DIAGNOSES
    claims["diagnoses"][:, 0] = coded(rng, claims["illness"])
    claims["diagnoses"][row[fits], slot[fits]] = coded(rng, among[column[fits]])


def price_level(provider: np.ndarray) -> np.ndarray:
    """What a provider is paid against the mean, the same in every chunk."""
    return 1 + 0.12 * np.sin(provider * 2.4)


def is_institutional(kind: np.ndarray) -> np.ndarray:
    return (kind >= Kind.OUTPATIENT) & (kind != Kind.EQUIPMENT)


def in_order(*parts: np.ndarray) -> np.ndarray:
    """Claims by member and day."""
    claims = np.concatenate(parts)
    return claims.take(np.lexsort((claims["start"], claims["member"])))
