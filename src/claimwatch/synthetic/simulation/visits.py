"""Care outside a stay: visits, tests, treatments and prescriptions."""

import numpy as np
from numpy.random import Generator

from claimwatch.synthetic.simulation.claim import LINES, Kind, blank, diagnose, price_level
from claimwatch.synthetic.simulation.draws import chance, pick, pick_by, repeated
from claimwatch.synthetic.simulation.population import DOCTORS_A_HOSPITAL, NEVER, People
from claimwatch.synthetic.simulation.vocabulary import NONE, SERVICES, illness, in_role, service, trait

KIND_WEIGHTS = (50, 23, 7, 5.6, 10, 4.4)
# For each kind of visit, what can stand on each line and how often. A trait is the illness's own service.
MENUS: dict[Kind, tuple[tuple[str, float], ...]] = {
    Kind.OFFICE: (("99213 99213 99213 99214 99214 99212 99215 99203", 1), ("lab", 0.15), ("36415", 0.12)),
    Kind.LAB: (("lab", 1), ("36415", 0.7), ("80053", 0.3), ("85025", 0.25), ("81001", 0.1)),
    Kind.IMAGING: (("imaging", 1),),
    Kind.TREATMENT: (("treatment", 1), ("99212 99213", 0.3)),
    Kind.OUTPATIENT: (("imaging treatment", 1), ("lab", 0.4), ("36415", 0.3)),
    Kind.EMERGENCY: (("99283 99284 99284 99285", 1), ("lab", 0.7), ("imaging", 0.5), ("80053", 0.4), ("36415", 0.4)),
}
HOSPITAL_MARKUP = 2.2


def visit(rng: Generator, people: People, stays: np.ndarray, rate: float, spread: float = 0.45) -> np.ndarray:
    """About `rate` visits a member and year. `spread` is how much members of equal health differ in that."""
    habit = people.risk**0.6 * rng.lognormal(0, spread, len(people))
    member = repeated(rng.poisson(rate * people.years * habit / habit.mean()))
    reason = people.reasons(rng, member, in_role("conditions", "complaints"))
    day = people.days(rng, len(member))

    # Half of all heart attacks announce themselves in the months before.
    attacks = stays[stays["illness"] == illness("admissions", "heart attack")]
    warned = attacks[repeated(chance(rng, 0.5, len(attacks)) * rng.integers(1, 4, len(attacks)))]
    signs = [illness("complaints", name) for name in ("chest pain", "angina", "breathlessness")]
    member = np.concatenate([member, warned["member"]])
    reason = np.concatenate([reason, rng.choice(signs, len(warned))])
    day = np.concatenate([day, warned["start"] - rng.integers(5, 200, len(warned))])

    # One visit a day at most, so that only planted claims are duplicates.
    kept = np.unique(member.astype(np.int64) * NEVER + day, return_index=True)[1]
    kept = kept[(day[kept] >= people.first_day) & (day[kept] <= people.death[member[kept]])]
    return attend(rng, people, member[kept], day[kept], reason[kept])


def attend(rng: Generator, people: People, member: np.ndarray, day: np.ndarray, reason: np.ndarray) -> np.ndarray:
    """A visit for each of `member`."""
    weights = np.tile(KIND_WEIGHTS, (len(people), 1))
    weights[:, Kind.EMERGENCY] *= people.risk**0.4
    kind = pick_by(rng, weights, member)
    visits = blank(member, kind, reason, day)
    # Most office visits are to the member's own doctor; the rest go to a few others near by.
    is_referred = (kind != Kind.OFFICE) | chance(rng, 0.35, len(member))
    doctor = people.doctor[member] + is_referred * (1 + kind + reason % 5)
    visits["provider"] = np.where(kind >= Kind.OUTPATIENT, doctor // DOCTORS_A_HOSPITAL, doctor)
    lasting = people.conditions[member]
    diagnose(rng, visits, lasting & chance(rng, 0.3, lasting.shape), in_role("conditions"))
    _bill(rng, visits)
    return visits


def prescribe(rng: Generator, people: People, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The member and day of about `rate` prescription fills a member and year."""
    need = (0.3 + people.conditions.sum(axis=1)) * rng.lognormal(0, 0.5, len(people))
    member = repeated(rng.poisson(rate * people.years * need / need.mean()))
    day = people.days(rng, len(member))
    is_alive = day <= people.death[member]
    return member[is_alive], day[is_alive]


def _bill(rng: Generator, visits: np.ndarray) -> None:
    size = len(visits)
    services = np.full((size, LINES), NONE, np.int16)
    for kind, menu in MENUS.items():
        rows = np.flatnonzero(visits["kind"] == kind)
        filled = np.zeros(len(rows), int)
        for choices, share in menu:
            table = np.array([_for_each_illness(choice) for choice in choices.split()])
            chosen = table[pick(rng, np.ones(len(table)), len(rows)), visits["illness"][rows]]
            is_done = chance(rng, share, len(rows)) & (chosen != services[rows, 0]) & (chosen != services[rows, 1])
            services[rows[is_done], filled[is_done]] = chosen[is_done]
            filled += is_done
    row, line = np.nonzero(services != NONE)
    done = services[row, line]
    units = np.ceil(SERVICES.units.to_numpy()[done] * rng.uniform(0.4, 1, len(done)))
    level = price_level(visits["provider"]) * np.where(visits["kind"] >= Kind.OUTPATIENT, HOSPITAL_MARKUP, 1)
    price = 100 * SERVICES.price.to_numpy()[done] * level[row] * rng.lognormal(0, 0.15, len(done))
    visits["services"] = services
    visits["units"][row, line] = units
    visits["paid"][row, line] = price * units


def _for_each_illness(choice: str) -> np.ndarray:
    return service(trait(choice) if choice.isalpha() else np.full(len(trait("name")), choice))
