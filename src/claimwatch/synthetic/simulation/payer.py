"""What a payer knows of its members and claims, and in which delivery it tells of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.cells import day_number, ids
from claimwatch.synthetic.simulation import medicare
from claimwatch.synthetic.simulation.claim import Kind, in_order
from claimwatch.synthetic.simulation.draws import chance, chunks
from claimwatch.synthetic.simulation.population import NEVER, YEAR, People, is_covered, month_start, populate
from claimwatch.synthetic.simulation.schemes import Scheme, plant, stray_visits
from claimwatch.synthetic.simulation.stays import Hospitals, hospitalise, with_transfers
from claimwatch.synthetic.simulation.visits import visit
from claimwatch.synthetic.simulation.vocabulary import NONE

MEMBERS = 100_000
DECADES = (2, 2, 3, 4, 6, 11, 26, 29, 14, 3)
HISTORY = 3 * YEAR
HORIZON = YEAR
"""Days simulated past the first delivery. It is fixed, so that a later delivery continues the same story."""
ORIGINAL, REPLACEMENT, VOID = 1, 7, 8
# One row for each time that a claim is sent.
SENDING = np.dtype(
    [
        ("claim", "i4"),  # its row among the claims
        ("id", "i8"),
        ("original_id", "i8"),
        ("frequency", "i1"),
        ("share", "f4"),  # of the claim's final amount; 0 if it is denied
        ("is_reversed", "?"),  # its first line is billed, taken back and billed again
        ("paid_on", "i4"),
        ("first_paid_on", "i4"),
        ("corrected_on", "i4"),
    ]
)


@dataclass(frozen=True)
class Plan:
    scale: float
    seed: int
    first_delivery: date
    is_medicare: bool = False


@dataclass(frozen=True)
class Delivery:
    day: date
    after: date | None
    """It holds what happened after this day; with none, everything."""
    until: date

    def holds(self, day: np.ndarray) -> np.ndarray:
        return (day > (day_number(self.after) if self.after else -NEVER)) & (day <= day_number(self.until))


def deliveries(after: date | None, days: list[date]) -> list[Delivery]:
    return [Delivery(day, before, day) for before, day in zip([after, *days], days, strict=False)]


@dataclass(frozen=True)
class Records:
    """All that happens to one chunk of the members."""

    people: People
    spans: np.ndarray
    joined: np.ndarray
    """For each member, the day before which nothing of them is delivered."""
    claims: np.ndarray
    sendings: np.ndarray
    fills: np.ndarray

    def brings(self, delivery: Delivery, day: np.ndarray, member: np.ndarray) -> np.ndarray:
        """Whether the delivery is the one that tells of what happened to each member on each day."""
        return delivery.holds(np.maximum(day, self.joined[member]))

    def last_sent(self, delivery: Delivery) -> np.ndarray:
        """The last sending of each claim with news. One that is paid and voided between two deliveries has none."""
        sent, member = self.sendings, self.claims["member"][self.sendings["claim"]]
        is_last = self.brings(delivery, sent["paid_on"], member) & ~self.brings(delivery, sent["corrected_on"], member)
        return sent[is_last & ((sent["frequency"] != VOID) | ~self.brings(delivery, sent["first_paid_on"], member))]

    def fills_sent(self, delivery: Delivery) -> tuple[np.ndarray, np.ndarray]:
        """The fills with news, and whether that is their deletion."""
        is_paid = self.brings(delivery, self.fills["paid_on"], self.fills["member"])
        is_deleted = self.brings(delivery, self.fills["deleted_on"], self.fills["member"])
        return self.fills[is_paid != is_deleted], is_deleted[is_paid != is_deleted]


def simulate(plan: Plan) -> Iterator[Records]:
    return (_of_medicare if plan.is_medicare else _of_a_plan)(plan, day_number(plan.first_delivery))


def _of_a_plan(plan: Plan, first: int) -> Iterator[Records]:
    count = 0
    for rng, number in chunks(plan.seed, MEMBERS * plan.scale, 9_000):
        people = populate(rng, number, first - HISTORY, first + HORIZON, DECADES)
        people, stays = hospitalise(rng, people, Hospitals(admissions=0.26))
        spans = _spans(rng, people)
        claims = _claims(rng, people, stays, spans, visits=6.6)
        sendings, joined = _sendings(rng, claims, count), np.full(len(people), -NEVER)
        yield Records(people, spans, joined, claims, sendings, np.zeros(0, medicare.FILL))
        count += 2 * len(claims)


def _of_medicare(plan: Plan, first: int) -> Iterator[Records]:
    count, first_day = 0, int(month_start(first, -medicare.HISTORY_MONTHS))
    for rng, number in chunks(plan.seed, medicare.MEMBERS * plan.scale, 2_000):
        people = populate(rng, number, first_day, first + HORIZON, medicare.DECADES, death_rate=0.025)
        people, stays = hospitalise(rng, people, Hospitals(admissions=0.26))
        spans, joined = medicare.enrol(rng, people, first)
        claims = _claims(rng, people, stays, spans, visits=14)
        claims = np.concatenate([claims, medicare.other_care(rng, people, claims, spans)])
        sendings = _sendings(rng, claims, count)
        own = claims[sendings["claim"]]
        is_alone = (sendings["frequency"] == ORIGINAL) & (sendings["corrected_on"] == NEVER) & ~sendings["is_reversed"]
        is_alone &= (own["scheme"] == NONE) & ~np.isin(sendings["claim"], claims["copy_of"])
        sendings["share"][is_alone & (own["kind"] < Kind.STAY) & chance(rng, 0.02, len(own))] = 0
        fills = medicare.fill(rng, people, spans, count + 2 * len(claims))
        yield Records(people, spans, joined, claims, sendings, fills)
        count += 2 * len(claims) + len(fills)


def _spans(rng: Generator, people: People) -> np.ndarray:
    """For each member, the first and last day of two spans of enrolment. What does not happen is NEVER."""
    size = len(people)
    start = np.where(chance(rng, 0.15, size), people.days(rng, size), people.first_day)
    start[start > people.death] = people.first_day
    end = np.where(chance(rng, 0.16, size), start + rng.integers(60, 4 * YEAR, size), NEVER)
    again = np.where(chance(rng, 0.3, size), end + rng.integers(10, 180, size), NEVER)
    again[again >= people.death] = NEVER
    spans = np.column_stack([start, np.minimum(end, people.death), again, np.where(again < NEVER, people.death, NEVER)])
    return spans.reshape(size, 2, 2)


def _claims(rng: Generator, people: People, stays: np.ndarray, spans: np.ndarray, visits: float) -> np.ndarray:
    claims = in_order(with_transfers(rng, stays), visit(rng, people, stays, rate=visits))
    claims = plant(rng, people, claims[is_covered(spans[claims["member"]], claims["start"])])
    left = spans[:, 0, 1]
    gone = np.flatnonzero(chance(rng, 0.05, len(people)) & (left + 60 < np.minimum(spans[:, 1, 0], people.death)))
    late = stray_visits(rng, people, gone, left[gone] + rng.integers(35, 60, len(gone)), Scheme.NOT_ENROLLED)
    return np.concatenate([claims, late])


def _sendings(rng: Generator, claims: np.ndarray, first_number: int) -> np.ndarray:
    """Each claim as first sent, in the claims' order, and then the replacements and voids."""
    size = len(claims)
    sent = np.zeros(size, SENDING)
    sent["claim"], sent["id"] = np.arange(size), ids(first_number + np.arange(size), 12)
    sent["frequency"], sent["share"], sent["corrected_on"] = ORIGINAL, 1, NEVER
    wait = np.where(chance(rng, 0.02, size), rng.uniform(60, 180, size), 1 + rng.lognormal(2, 0.6, size))
    sent["paid_on"] = claims["end"] + wait
    copies = np.flatnonzero(claims["copy_of"] != NONE)
    sent["paid_on"][copies] = sent["paid_on"][claims["copy_of"][copies]] + rng.integers(1, 30, len(copies))
    sent["first_paid_on"] = sent["paid_on"]

    # Planted claims and what they copy are left alone, so that their labels stay true.
    is_plain = claims["scheme"] == NONE
    is_plain[claims["copy_of"][copies]] = False
    sent["is_reversed"] = is_plain & chance(rng, 0.003, size)
    rows = np.flatnonzero(is_plain & chance(rng, 0.03, size))
    again = sent[rows]
    again["paid_on"] += rng.integers(1, 45, len(rows))
    again["frequency"] = np.where(chance(rng, 0.25, len(rows)), VOID, REPLACEMENT)
    renamed = chance(rng, 0.3, len(rows))
    again["original_id"][renamed] = again["id"][renamed]
    again["id"][renamed] = ids(first_number + size + rows[renamed], 12)
    sent["corrected_on"][rows] = again["paid_on"]
    sent["share"][rows] = np.where(again["frequency"] == VOID, 1, rng.uniform(0.8, 1.3, len(rows)))
    return np.concatenate([sent, again])
