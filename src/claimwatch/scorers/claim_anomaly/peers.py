"""Why a provider stands out from its specialty.

Each measure is a mean over a provider's lines or claims. It is held against the median of its peers, allowing both for
chance and for how much honest practices differ, so neither a small provider nor a large one is named for its size.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

# The spread between a specialty's practices is pooled with the care setting's as if that stood for POOLED of them.
FEWEST_PEERS, FEWEST_ROWS, POOLED = 5, 20, 30
OWN, PEERS = ["provider_id", "care_setting"], ["specialty", "care_setting"]
LEVELS = r"9921[1-5]|9920[2-5]|9928[1-5]"
LONGEST_DAY_HOURS, FEWEST_LONG_DAYS = 16, 3

Finding = tuple[str, float, str]
"""A provider, the dollars and the reason."""


def _share(share: float) -> str:
    return f"{np.clip(share, 0, 1):.0%}"


def _times(log: float) -> str:
    return f"{np.exp(log):.2f}"


@dataclass(frozen=True)
class Measure:
    words: str
    shown: Callable[[float], str]
    least_gap: float
    """Less than this above the peers is no finding, and a quarter of it is the least that honest practices differ."""
    spreads: float = 4.0
    """Nor is less than so many standard deviations. Honest practices differ less tidily in some things than others."""


LEVEL = Measure("Visit levels: a mean level of {own} over {rows} visits", "{:.2f}".format, 0.15, 2.6)
MCC = Measure("MCC share: an MCC in {own} of {rows} stays whose DRG has such a tier", _share, 0.1, 3)
MODIFIER_25 = Measure("Modifier 25: on {own} of {rows} visits", _share, 0.15)
MODIFIER_59 = Measure("Modifier 59: it or an X modifier on {own} of {rows} lines other than visits", _share, 0.1)
UNITS = Measure("Units: {own} times the usual units over {rows} lines", _times, np.log(1.25))
PRICE = Measure("Price: {own} times the usual price over {rows} lines", _times, np.log(1.4))
CHANGE = Measure(
    "Sudden change: paid at {own} times its earlier rate over {rows} claims of the last 91 days", _times, np.log(2.5)
)


def findings(lines: pd.DataFrame, claims: pd.DataFrame, days: pd.DataFrame, specialties: pd.Series) -> pd.DataFrame:
    """For each provider that stands out, its `reasons`, largest first, and the largest of their amounts."""
    measured = {measure: _means(rows) for measure, rows in _observations(lines, claims).items() if len(rows)}
    found = [*_long_days(days)]
    for measure, own in (measured | {CHANGE: _changes(claims)}).items():
        found += _against_peers(measure, own.reset_index().join(specialties.rename("specialty"), on="provider_id"))
    types = {"provider_id": "str", "amount": float, "reason": "str"}
    told = pd.DataFrame(found, columns=list(types)).astype(types).sort_values(["amount", "reason"], ascending=False)
    each = told.groupby("provider_id")
    return pd.DataFrame(
        {"reasons": each["reason"].agg("; ".join).astype("str"), "amount_at_stake": each["amount"].max().round()}
    )


def _observations(lines: pd.DataFrame, claims: pd.DataFrame) -> dict[Measure, pd.DataFrame]:
    """For each measure, groups of `rows` like rows with their mean `value` and what they were `paid`."""
    is_visit = lines["service"].between("99201", "99499")
    levelled, stays = lines[lines["service"].str.fullmatch(LEVELS)], claims.dropna(subset="has_mcc")

    def against_usual(column: str) -> pd.DataFrame:
        usual = lines.groupby(["care_setting", "service"])[column].transform
        return lines.assign(value=lines[column] - usual("median"))[usual("size") >= FEWEST_PEERS]

    return {
        LEVEL: levelled.assign(value=levelled["service"].str[-1].astype(float)),
        MCC: stays.assign(value=stays["has_mcc"].astype(float)),
        MODIFIER_25: lines.assign(value=lines["has_25"].astype(float))[is_visit],
        MODIFIER_59: lines.assign(value=lines["has_59"].astype(float))[~is_visit],
        UNITS: against_usual("log_units"),
        PRICE: against_usual("log_price"),
    }


def _means(rows: pd.DataFrame) -> pd.DataFrame:
    """Each provider's `mean`, its sampling variance as `noise`, and the dollars that a `step` of 1 adds to a row."""
    weighted = rows.assign(total=rows["value"] * rows["rows"], squares=rows["value"] ** 2 * rows["rows"])
    own = weighted.groupby(OWN)[["rows", "total", "squares", "paid"]].sum()
    mean = own["total"] / own["rows"]
    # A few like rows do not show that a provider never varies.
    within = (own["squares"] / own["rows"] - mean**2).clip(lower=0)
    within = within.clip(lower=within[own["rows"] >= FEWEST_ROWS].median())
    spread = np.cov(rows["value"], rows["paid"] / rows["rows"], fweights=rows["rows"], bias=True)
    return own.assign(mean=mean, noise=within / own["rows"], step=max(spread[0, 1], 0) / max(spread[0, 0], 1e-9))


def _changes(claims: pd.DataFrame) -> pd.DataFrame:
    """The last quarter's dollars against the mean of the three before, for providers who billed in all four."""
    year = claims[claims["quarter"] < 4]
    year = year[year.groupby(OWN)["quarter"].transform("nunique") == 4]
    now, before = (
        year[chosen].groupby(OWN)[["rows", "paid", "paid_squares"]].sum()
        for chosen in (year["quarter"] == 0, year["quarter"] > 0)
    )
    noise = now["paid_squares"] / now["paid"] ** 2 + before["paid_squares"] / before["paid"] ** 2
    return now.assign(mean=np.log(3 * now["paid"] / before["paid"]), noise=noise)


def _against_peers(measure: Measure, own: pd.DataFrame) -> Iterator[Finding]:
    own = own[own["rows"] >= FEWEST_ROWS]
    own = own.assign(size=own.groupby(PEERS)["mean"].transform("size")).query("size > @FEWEST_PEERS")
    own = own.assign(gap=own["mean"] - own.groupby(PEERS)["mean"].transform("median"))
    # The variance between practices is that which leaves half of the gaps within 0.6745 standard deviations.
    own = own.assign(between=(own["gap"] / 0.6745) ** 2 - own["noise"])
    of_specialty, of_setting = (own.groupby(key)["between"].transform("median") for key in (PEERS, "care_setting"))
    between = (own["size"] * of_specialty + POOLED * of_setting) / (own["size"] + POOLED)
    # The peers' median is itself unsure.
    variance = (between.clip(lower=(measure.least_gap / 4) ** 2) + own["noise"]) * (1 + np.pi / 2 / own["size"])
    for row in own[own["gap"] >= np.maximum(measure.spreads * np.sqrt(variance), measure.least_gap)].itertuples():
        is_log = measure.shown is _times
        amount = row.paid * -np.expm1(-row.gap) if is_log else min(row.rows * row.gap * row.step, row.paid)
        low, high = (measure.shown(row.mean + side * np.sqrt(row.noise)) for side in (-1.96, 1.96))
        words = measure.words.format(
            own=f"{measure.shown(row.mean)} (95% interval {low} to {high})", rows=f"{row.rows:,}"
        )
        peers = f"against {measure.shown(row.mean - row.gap)} for {row.size - 1:,} peers"
        yield row.provider_id, amount, f"{words}, {peers}, about ${amount:,.0f} more"


def _long_days(days: pd.DataFrame) -> Iterator[Finding]:
    """`days` has one row for each provider's clinician, with those of their days that pass the longest."""
    for provider, own in days[days["long_days"] >= FEWEST_LONG_DAYS].groupby("provider_id"):
        amount, usual = own["paid_beyond"].sum(), days["most_hours"].median()
        words = f"{own['long_days'].sum():,} days with over {LONGEST_DAY_HOURS} hours of one clinician's timed services"
        most = f"at most {own['most_hours'].max():.0f} against {usual:.0f} for the median clinician"
        yield str(provider), amount, f"Hours: {words}, {most}, about ${amount:,.0f} beyond those hours"
