"""Hospital stays: who is admitted and why, who dies, and who comes back."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from claimwatch.synthetic.simulation.claim import Discharge, Kind, blank, diagnose, in_order, price_level
from claimwatch.synthetic.simulation.draws import chance, repeated
from claimwatch.synthetic.simulation.population import DOCTORS_A_HOSPITAL, NEVER, People
from claimwatch.synthetic.simulation.vocabulary import NONE, in_role, service, trait

MOST_RETURNS = 5


@dataclass(frozen=True)
class Hospitals:
    admissions: float = 0.2
    """For each member and year, returns aside."""
    return_log_odds: float = -2.65
    """Of a return within 30 days, after a middling stay."""
    mortality: float = 0.02
    admit_everyone: bool = False
    """Whether everyone has a stay on the first day, as in a hospital's own records."""


def hospitalise(rng: Generator, people: People, hospitals: Hospitals) -> tuple[People, np.ndarray]:
    """The members, some of whom have now died in hospital, and their stays in order. No two stays overlap."""
    member = repeated(rng.poisson(hospitals.admissions * people.years * people.risk))
    waves = [admit(rng, people, member, people.days(rng, len(member)))]
    if hospitals.admit_everyone:
        opening = admit(rng, people, np.arange(len(people)), np.full(len(people), people.first_day))
        waves = [np.concatenate([opening, *waves])]
    for _ in range(MOST_RETURNS):
        waves.append(_returns(rng, people, waves[-1], hospitals))
    stays = in_order(*waves)
    timeline = stays["member"].astype(np.int64) * NEVER
    busy_until = np.maximum.accumulate(np.concatenate([[-NEVER], timeline + stays["end"]]))[:-1]
    stays = stays[(timeline + stays["start"] > busy_until + 1) & (stays["start"] <= people.last_day)]

    danger = trait("danger")[stays["illness"]] * np.exp(0.7 * stays["severity"] - 0.25)
    is_fatal = chance(rng, hospitals.mortality * danger, len(stays))
    is_fatal |= (stays["start"] <= people.death[stays["member"]]) & (people.death[stays["member"]] <= stays["end"])
    stays["discharge"][is_fatal] = Discharge.DIED
    death = people.death.copy()
    stays = stays[stays["start"] <= death[stays["member"]]]
    fatal = stays[stays["discharge"] == Discharge.DIED]
    death[fatal["member"]] = NEVER
    np.minimum.at(death, fatal["member"], fatal["end"])
    return replace(people, death=death), stays[stays["start"] <= death[stays["member"]]]


def admit(
    rng: Generator, people: People, member: np.ndarray, start: np.ndarray, illness: np.ndarray | None = None
) -> np.ndarray:
    """A stay for each of `member`."""
    size = len(member)
    if illness is None:
        illness = people.reasons(rng, member, in_role("admissions"))
    stays = blank(member, Kind.STAY, illness, start)
    severity = stays["severity"] = 0.3 * np.log(people.risk[member]) + rng.normal(0, 0.9, size)
    stays["end"] += np.maximum(1, np.rint(trait("days")[illness] * rng.lognormal(0.15 * severity - 0.15, 0.38))).astype(
        int
    )
    stays["operation"] = np.where(chance(rng, trait("operated")[illness], size), illness, NONE)
    stays["is_elective"] = chance(rng, trait("elective")[illness], size)
    stays["provider"] = people.doctor[member] // DOCTORS_A_HOSPITAL + chance(rng, 0.25, size)
    need = severity + (people.age[member] - 70) / 20 + rng.normal(0, 0.7, size)
    stays["discharge"] = np.where(chance(rng, 0.01, size), Discharge.AGAINST_ADVICE, np.digitize(need, [0.6, 1.5]))

    grave = np.flatnonzero(trait("is_grave") == 1)
    lasting = people.conditions[member] & chance(rng, 0.85, people.conditions[member].shape)
    found = chance(rng, expit(1.3 * severity - 3.4)[:, None], (size, len(grave)))
    diagnose(rng, stays, np.hstack([found, lasting]), np.concatenate([grave, in_role("conditions")]))
    _bill(rng, stays)
    return stays


def with_transfers(rng: Generator, stays: np.ndarray) -> np.ndarray:
    """Move some long stays to another hospital half-way, which makes two claims of each."""
    stays = stays.copy()
    moved = chance(rng, 0.03, len(stays)) & (stays["end"] - stays["start"] >= 4)
    first, second = stays[moved], stays[moved]
    first["end"] = second["start"] = (first["start"] + first["end"]) // 2
    first["discharge"] = Discharge.TRANSFER
    second["provider"] += 1
    for half in (first, second):
        _bill(rng, half)
    return in_order(stays[~moved], first, second)


def _returns(rng: Generator, people: People, stays: np.ndarray, hospitals: Hospitals) -> np.ndarray:
    log_odds = (
        hospitals.return_log_odds
        + trait("relapse")[stays["illness"]]
        + 0.15 * np.log(people.risk[stays["member"]])
        + stays["severity"]
        + (stays["discharge"] == Discharge.AGAINST_ADVICE)
    )
    left = stays[chance(rng, expit(log_odds), len(stays))]
    is_relapse = chance(rng, 0.4, len(left)) & (trait("relapse")[left["illness"]] > 0)
    illness = np.where(is_relapse, left["illness"], people.reasons(rng, left["member"], in_role("admissions")))
    gap = rng.triangular(2, 4, 36, len(left)).astype(int)
    back = admit(rng, people, left["member"], left["end"] + gap, illness)
    back["is_return"] = True
    return back


def _bill(rng: Generator, stays: np.ndarray) -> None:
    """The price follows the illness, the operation and the days, and is spread over the parts of the bill."""
    illness, days, is_operated = stays["illness"], stays["end"] - stays["start"], stays["operation"] != NONE
    price = trait("price")[illness] * (days / trait("days")[illness]) ** 0.35 * np.where(is_operated, 1.5, 1)
    price *= 100 * price_level(stays["provider"]) * rng.lognormal(0, 0.18, len(stays))
    shares = np.tile([5.0, 1.2, 0.8, 0.8, 4], (len(stays), 1))
    shares[:, 3] *= ~stays["is_elective"]
    shares[:, 4] *= is_operated
    parts = service(["room", "pharmacy", "laboratory", "emergency room", "operating room"])
    stays["services"] = np.where(shares > 0, parts, NONE)
    stays["units"] = shares > 0
    stays["units"][:, 0] = days
    stays["paid"] = shares * (price / shares.sum(axis=1))[:, None]
