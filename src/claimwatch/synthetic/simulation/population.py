"""Members: their age, sex, lasting conditions, and how likely they are to need a hospital."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from claimwatch.synthetic.simulation.draws import chance, pick, pick_by
from claimwatch.synthetic.simulation.vocabulary import CONDITIONS, ILLNESSES, trait

YEAR = 365
NEVER = 10**6
RACES = {"white": 74, "black or african american": 12, "asian": 5, "other race": 5, "unknown": 4}
MEMBERS_A_DOCTOR, DOCTORS_A_HOSPITAL = 20, 25


@dataclass(frozen=True)
class People:
    number: np.ndarray
    """Unique among all chunks."""
    first_day: int
    last_day: int
    age: np.ndarray
    """On the first day."""
    is_female: np.ndarray
    race: np.ndarray
    conditions: np.ndarray
    risk: np.ndarray
    """The admission rate relative to the mean. Conditions and age explain most of it."""
    death: np.ndarray
    doctor: np.ndarray

    def __len__(self) -> int:
        return len(self.number)

    @property
    def birth(self) -> np.ndarray:
        return self.first_day - (self.age * 365.25).astype(int)

    @property
    def years(self) -> float:
        return (self.last_day - self.first_day + 1) / YEAR

    def days(self, rng: Generator, size: int) -> np.ndarray:
        return rng.integers(self.first_day, self.last_day + 1, size)

    def reasons(self, rng: Generator, member: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each of `member`, one of the illnesses that fits their sex, age and conditions."""
        rows = ILLNESSES.iloc[among]
        is_lasting = among < len(CONDITIONS)
        linked = np.where(is_lasting, among, CONDITIONS.set_index("name").index.get_indexer(rows.condition))
        fit = np.where((linked < 0) | self.conditions[:, linked], 1, np.where(is_lasting, 0, 0.1))
        age = self.age[:, None]
        fit *= _of_sex(self.is_female, among) & (age >= trait("youngest")[among]) & (age <= trait("oldest")[among])
        return among[pick_by(rng, fit * trait("weight")[among], member)]


def populate(
    rng: Generator,
    number: np.ndarray,
    first_day: int,
    last_day: int,
    decades: tuple[float, ...],
    *,
    youngest: int = 0,
    death_rate: float = 0.01,
) -> People:
    """Members whose ages have the weights `decades`. `death_rate` is a year's, for deaths outside hospital."""
    size = len(number)
    age = np.maximum(10 * (pick(rng, decades, size) + rng.random(size)), youngest + rng.random(size))
    is_female = chance(rng, 0.55, size)
    frailty = rng.normal(size=size)
    prevalence = CONDITIONS.prevalence.to_numpy()
    log_odds = np.log(prevalence / (1 - prevalence)) + np.outer((age - 70) / 10, CONDITIONS.ageing)
    conditions = chance(rng, expit(log_odds + 0.8 * frailty[:, None]), log_odds.shape)
    conditions &= _of_sex(is_female, np.arange(len(CONDITIONS)))
    burden = conditions @ CONDITIONS.burden.to_numpy()
    risk = np.exp(3 * np.tanh(burden / 3) + age / 100 + 0.15 * frailty + rng.normal(0, 0.35, size))
    risk /= risk.mean()
    lifetime = rng.exponential(YEAR / (death_rate * risk))
    death = np.where(lifetime <= last_day - first_day, first_day + lifetime, NEVER).astype(int)
    doctor = rng.choice(number, size) // MEMBERS_A_DOCTOR
    race = pick(rng, list(RACES.values()), size)
    return People(number, first_day, last_day, age, is_female, race, conditions, risk, death, doctor)


def is_covered(spans: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Whether each day lies in one of its own row of spans, which are pairs of a first and a last day."""
    return np.logical_or.reduce((spans[..., 0] <= day[:, None]) & (day[:, None] <= spans[..., 1]), axis=1)


def month_start(day: np.ndarray | int, later: np.ndarray | int = 0) -> np.ndarray:
    """The first day of each day's month, or of one so many months later."""
    months = np.asarray(day).astype("datetime64[D]").astype("datetime64[M]") + np.asarray(later, "timedelta64[M]")
    return months.astype("datetime64[D]").astype(int)


def _of_sex(is_female: np.ndarray, illnesses: np.ndarray) -> np.ndarray:
    sex = trait("sex")[illnesses]
    return np.where(is_female[:, None], sex != "M", sex != "F")
