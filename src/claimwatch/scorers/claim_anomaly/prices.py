"""What a line of one care setting should pay, and how many units it should have.

Every figure is a median or a quantile over members, each counted once, so that neither errors nor one member's
repeated bills teach it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from claimwatch.learning.archive import Stored
from claimwatch.scorers.claim_anomaly.tokens import places_among

FEWEST_MEMBERS = 5
# Professional and technical parts, both sides, assistants, co-surgeons, and equipment that is bought or rented.
PRICING_MODIFIERS = r"\b(26|TC|50|62|8[0-2]|AS|NU|UE|RR)\b"
# A payment may follow the units, as a drug's does, or in part or not at all, as anaesthesia and case rates do.
POWERS = (1.0, 0.5, 0.0)
# These are all of logs. A spread is pooled with the setting's as if that stood for POOLED members.
LEAST_SPREAD, LEAST_UNITS_SPREAD, POOLED = 0.08, 0.25, 10
# A provider's own level is believed as far as this many spreads of its peers' levels, or a quarter if that is more.
HABIT_SPREADS, LEAST_HABIT = 2.5, np.log(1.25)
TAIL_FREEDOM = 8
FINDINGS = ["expected", "usual_units", "expected_for_usual", "payment_odds", "units_odds"]
IN_FULL_FROM = np.log(1.6)


@dataclass(frozen=True)
class Prices(Stored, kind="line prices"):
    items: np.ndarray
    """Each is a service with any modifier that changes its price. The arrays up to `providers` follow it."""
    power: np.ndarray
    price: np.ndarray
    spread: np.ndarray
    units: np.ndarray
    units_spread: np.ndarray
    providers: np.ndarray
    """Providers, and providers with an item, that have a level of their own."""
    levels: np.ndarray
    between_providers: float

    @classmethod
    def fit(cls, lines: pd.DataFrame) -> "Prices | None":
        rows = _as_logs(lines).drop_duplicates(["item", "draw"])
        rows = rows[rows.groupby("item")["item"].transform("size") >= FEWEST_MEMBERS]
        if rows.empty:
            return None
        place, items = pd.factorize(rows["item"], sort=True)
        tried = pd.DataFrame({power: rows["paid"] - power * rows["units"] for power in POWERS})
        errors = (tried - tried.groupby(place).transform("median")).abs().groupby(place).median()
        power = (errors + 0.05 * (1 - np.array(POWERS))).idxmin(axis=1).to_numpy(float)
        unit_price = rows["paid"] - power[place] * rows["units"]
        price = unit_price.groupby(place).median().to_numpy()
        error = unit_price - price[place]

        overall = _level(error, rows["provider"], 0.0)
        between = _spread(overall.groupby(rows["provider"]).first())
        level = _level(error, pair := rows["provider"] + " " + rows["item"], overall)
        bound = max(HABIT_SPREADS * _spread(level.groupby(pair).first()), LEAST_HABIT)
        levels = pd.concat([overall.groupby(rows["provider"]).first(), level[level != overall].groupby(pair).first()])
        levels = levels[levels != 0].clip(-bound, bound)

        error -= level.clip(-bound, bound)
        members, own = np.bincount(place), error.groupby(place).quantile(0.9).to_numpy().clip(0) / 1.28
        pooled = (members * own**2 + POOLED * (max(error.quantile(0.9), 0) / 1.28) ** 2) / (members + POOLED)
        units = rows["units"].groupby(place)
        usual, high = units.median().to_numpy(), units.quantile(0.98, interpolation="lower").to_numpy()
        return cls(
            items.to_numpy(str),
            power,
            price,
            np.maximum(np.sqrt(pooled * (1 + 2 / members)), LEAST_SPREAD),
            usual,
            np.maximum((high - usual) / 2.05, LEAST_UNITS_SPREAD),
            levels.index.to_numpy(str),
            levels.to_numpy(),
            between,
        )

    def assess(self, lines: pd.DataFrame) -> pd.DataFrame:
        """For the lines that have a price: the expected payment, what the usual units would pay, and the odds."""
        rows = _as_logs(lines)
        place, levels = places_among(rows["item"], self.items), np.append(self.levels, np.nan)
        pair = rows["provider"] + " " + rows["item"]
        own, overall = places_among(pair, self.providers), places_among(rows["provider"], self.providers)
        level = pd.Series(levels[np.where(own >= 0, own, overall)], rows.index)
        rows, level, place = rows[place >= 0], level[place >= 0], place[place >= 0]
        expected = self.price[place] + self.power[place] * rows["units"] + level.fillna(0)
        spread = np.hypot(self.spread[place], level.isna() * self.between_providers)
        more_units = rows["units"] - self.units[place]
        found = {
            "expected": np.exp(expected),
            "usual_units": np.exp(self.units[place]),
            "expected_for_usual": np.exp(expected - self.power[place] * more_units.clip(lower=0)),
            "payment_odds": _odds(rows["paid"] - expected, spread),
            "units_odds": _odds(more_units, self.units_spread[place]),
        }
        return pd.DataFrame(found, rows.index).round(8)


def _as_logs(lines: pd.DataFrame) -> pd.DataFrame:
    place, modifiers = pd.factorize(lines["modifiers"].fillna(""))
    pricing = modifiers.astype("str").str.findall(PRICING_MODIFIERS).map(lambda found: "".join(sorted(found)))
    return lines.assign(
        item=lines["service"] + pd.Series(pricing.to_numpy(object)[place], lines.index, dtype="str"),
        paid=np.log(lines["paid"]),
        units=np.log(lines["units"].where(lines["units"] > 0, 1)),
    )


def _level(error: pd.Series, group: pd.Series, prior: pd.Series | float) -> pd.Series:
    """Each row's group's median error, drawn towards the prior where the group is small."""
    grouped = (error - prior).groupby(group)
    size = grouped.transform("size")
    return prior + (grouped.transform("median") * size / (size + FEWEST_MEMBERS)).where(size >= FEWEST_MEMBERS, 0)


def _spread(levels: pd.Series) -> float:
    return 1.48 * float(np.median(np.abs(levels[levels != 0]))) if (levels != 0).any() else 0.0


def _odds(excess: pd.Series, spread: pd.Series | np.ndarray) -> pd.Series:
    """One in how many lines exceeds its own by as much. Where amounts hardly vary a trifle is rare, and counts less."""
    return (excess / IN_FULL_FROM).clip(0, 1) ** 4 / stdtr(TAIL_FREEDOM, -(excess / spread).clip(lower=0))
