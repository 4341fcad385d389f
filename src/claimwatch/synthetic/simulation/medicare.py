"""What an ACO's members have that a plan's lack: enrolment by the month, care after a stay, equipment and fills."""

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.cells import ids
from claimwatch.synthetic.simulation.claim import Discharge, Kind, blank, price_level
from claimwatch.synthetic.simulation.draws import chance, pick_by
from claimwatch.synthetic.simulation.population import NEVER, People, is_covered, month_start
from claimwatch.synthetic.simulation.visits import prescribe
from claimwatch.synthetic.simulation.vocabulary import NONE, SERVICES, service

MEMBERS = 40_000
DECADES = (0, 0, 0, 1, 2, 5, 34, 37, 17, 4)
HISTORY_MONTHS = 36
NURSING_DAY_PRICE = 540
FILL = np.dtype(
    [
        ("id", "i8"),
        ("member", "i4"),
        ("day", "i4"),
        ("condition", "i2"),  # which the drug treats
        ("paid", "i4"),
        ("paid_on", "i4"),
        ("deleted_on", "i4"),
    ]
)


def enrol(rng: Generator, people: People, first_delivery: int) -> tuple[np.ndarray, np.ndarray]:
    """Each member's two spans of fee-for-service enrolment, and the day on which they join the ACO.

    One who joins later brings 36 months of history. The ACO never hears of anyone who left before they joined.
    """
    size, death = len(people), people.death
    joined = month_start(first_delivery, chance(rng, 0.15, size) * rng.integers(1, 12, size))
    start = np.maximum(
        month_start(joined, -HISTORY_MONTHS), chance(rng, 0.15, size) * month_start(people.days(rng, size))
    )
    joined = np.maximum(joined, start)
    dies_first = np.where(joined > first_delivery, joined, start) > death
    joined[dies_first], start[dies_first] = month_start(first_delivery), people.first_day
    left = np.where(chance(rng, 0.2, size), month_start(joined, rng.integers(1, 13, size)), NEVER)
    again = np.where(chance(rng, 0.3, size), month_start(left, rng.integers(1, 5, size)), NEVER)
    again[again >= death] = NEVER
    end = np.where(left < NEVER, np.minimum(left - 1, death), death)
    spans = np.column_stack([start, end, again, np.where(again < NEVER, death, NEVER)])
    return spans.reshape(size, 2, 2), joined


def other_care(rng: Generator, people: People, claims: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Nursing and home health after some stays, hospice before some deaths, and rented equipment after some visits."""
    stays = claims[claims["kind"] == Kind.STAY]
    has_next = np.append(stays["member"][1:] == stays["member"][:-1], False)
    free_until = np.minimum(np.where(has_next, np.roll(stays["start"], -1), NEVER), people.death[stays["member"]] - 30)
    until = np.minimum(stays["end"] + rng.integers(6, 30, len(stays)), free_until - 1)
    parts = []
    for discharge, kind, code, every in [
        (Discharge.NURSING_FACILITY, Kind.NURSING_FACILITY, "nursing room", 1),
        (Discharge.HOME_HEALTH, Kind.HOME_HEALTH, "G0299", 3),
    ]:
        rows = (stays["discharge"] == discharge) & (until > stays["end"] + 1)
        units = -((stays["end"][rows] + 1 - until[rows]) // every)
        parts.append(_billed(rng, stays[rows], kind, [code], stays["end"][rows] + 1, until[rows], units))

    last = claims[np.unique(claims["member"], return_index=True)[1]]
    death, in_hospital_until = people.death[last["member"]], np.zeros(len(people), int)
    np.maximum.at(in_hospital_until, stays["member"], stays["end"])
    start = death - rng.integers(3, 30, len(last))
    rows = chance(rng, 0.5, len(last)) & (death < NEVER) & (start > in_hospital_until[last["member"]])
    parts.append(_billed(rng, last[rows], Kind.HOSPICE, ["Q5001"], start[rows], death[rows], (death - start)[rows]))
    parts[-1]["discharge"] = Discharge.DIED

    visits = claims[(claims["kind"] == Kind.OFFICE) & (claims["scheme"] == NONE) & chance(rng, 0.06, len(claims))]
    parts.append(_billed(rng, visits, Kind.EQUIPMENT, ["E1390", "E0601", "K0001"], visits["end"], visits["end"], 1))
    care = np.concatenate(parts)
    return care[is_covered(spans[care["member"]], care["start"])]


def fill(rng: Generator, people: People, spans: np.ndarray, first_number: int) -> np.ndarray:
    """Prescriptions for the members' conditions. One in a hundred is deleted later."""
    member, day = prescribe(rng, people, rate=14)
    size = len(member)
    fills = np.zeros(size, FILL)
    fills["id"], fills["member"], fills["day"] = ids(first_number + np.arange(size), 12), member, day
    fills["condition"] = pick_by(rng, people.conditions + 0.02, member)
    fills["paid"] = (600 + 250 * fills["condition"]) * rng.lognormal(0, 0.2, size)
    fills["paid_on"] = day + rng.integers(1, 20, size)
    fills["deleted_on"] = np.where(chance(rng, 0.01, size), fills["paid_on"] + rng.integers(1, 45, size), NEVER)
    return fills[is_covered(spans[member], day)]


def _billed(
    rng: Generator,
    after: np.ndarray,
    kind: Kind,
    codes: list[str],
    start: np.ndarray,
    end: np.ndarray,
    units: np.ndarray | int,
) -> np.ndarray:
    """A claim of one line after each of some claims, with their diagnoses, from a provider of its own kind."""
    claims = blank(after["member"], kind, after["illness"], start)
    claims["end"], claims["diagnoses"] = end, after["diagnoses"]
    claims["provider"] = kind * 10**6 + after["provider"] // (25 if kind == Kind.EQUIPMENT else 1)
    done = service(codes)[after["member"] % len(codes)]
    price = SERVICES.price.replace(0, NURSING_DAY_PRICE).to_numpy()[done] * price_level(claims["provider"])
    claims["services"][:, 0], claims["units"][:, 0] = done, units
    claims["paid"][:, 0] = 100 * price * units * rng.lognormal(0, 0.1, len(claims))
    return claims
