"""Whether rows still look like a model's training rows, by the population stability index (PSI).

Numbers are cut at the training set's quantiles, so one huge value cannot hide a shift of all the others.
The verdict goes by the size of a shift, not by a test whose answer would depend on the number of rows.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import chdtri

BINS = 10
MOST_ROWS = 100_000
FEWEST_ROWS = 50
FEWEST_FOR_CATEGORY = 11
SHIFTED, DRIFTED = 0.1, 0.25
FALSE_ALARMS = 0.001
SMALLEST_SHARE = 0.001  # keeps the index finite where a bin is empty

Bins = dict[str, Any]
"""JSON: `edges` or `categories`, the `shares` of their bins and then of missing values, and `rows`."""


def reference_bins(frame: pd.DataFrame) -> dict[str, Bins]:
    """The bins of each column with a value. A bag of tokens is measured by its size, so no word of it is kept."""
    frame = frame.sample(MOST_ROWS, random_state=0) if len(frame) > MOST_ROWS else frame
    reference = {}
    for name, column in frame.dropna(axis="columns", how="all").items():
        cuts = _cuts(column)
        reference[str(name)] = cuts | {"shares": _shares(column, cuts).tolist(), "rows": len(column)}
    return reference


def compare(reference: Mapping[str, Bins], frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each column that both have: its index, its missing share then and now, and a verdict."""
    rows = []
    for name, bins in reference.items():
        if name in frame and len(frame):
            then, now = np.array(bins["shares"]), _shares(frame[name], bins)
            psi = _index(then, now)
            verdict = _verdict(psi, int(np.count_nonzero(then)), len(frame), bins["rows"])
            rows.append((name, len(frame), psi, then[-1], now[-1], verdict))
    return pd.DataFrame(rows, columns=["feature", "row_count", "psi", "missing_in_training", "missing", "verdict"])


def _cuts(column: pd.Series) -> Bins:
    if isinstance(column.dtype, pd.CategoricalDtype):
        counts = column.dropna().astype("str").value_counts().sort_index().sort_values(ascending=False, kind="stable")
        return {"categories": counts[counts >= FEWEST_FOR_CATEGORY].index[:BINS].tolist()}
    numbers = _in_order(column)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers):
        return {"edges": []}
    quantiles = numbers[(np.arange(1, BINS) / BINS * (len(numbers) - 1)).astype(int)]
    # A value that many rows share gets a bin to itself, or a fall below it would not show.
    starts = np.flatnonzero(np.r_[True, numbers[1:] != numbers[:-1]])
    common = numbers[starts[np.diff(starts, append=len(numbers)) >= len(numbers) / BINS]]
    return {"edges": np.union1d(quantiles, np.nextafter(common, -np.inf)).tolist()}


def _shares(column: pd.Series, cuts: Bins) -> np.ndarray:
    if "categories" in cuts:
        rows = column.value_counts()
        named = rows.groupby(rows.index.astype("str")).sum().reindex(cuts["categories"], fill_value=0)
        up_to = [*named.cumsum(), rows.sum()]
    else:
        up_to = np.searchsorted(_in_order(column), [*cuts["edges"], np.inf], "right").tolist()
    return np.diff([0, *up_to, len(column)]) / len(column)


def _in_order(column: pd.Series) -> np.ndarray:
    """As numbers, with the missing ones last."""
    if pd.api.types.is_string_dtype(column):
        text = pa.array(column.astype("str"))
        return np.sort(np.array(pc.count_substring(text, "|"), float) + (column != "").to_numpy())
    return np.sort(column.to_numpy(float, na_value=np.nan))


def _index(then: np.ndarray, now: np.ndarray) -> float:
    then, now = np.maximum(then, SMALLEST_SHARE), np.maximum(now, SMALLEST_SHARE)
    return float(((now - then) * np.log(now / then)).sum())


def _verdict(psi: float, bins: int, *sizes: int) -> str:
    if min(sizes) < FEWEST_ROWS:
        return "too few rows"
    # Two samples of one population give an index of chi-squared times this. Small ones often pass 0.25 by chance.
    scale, freedom = sum(1 / size for size in sizes), max(bins - 1, 1)
    if psi < scale * chdtri(freedom, FALSE_ALARMS):
        return "stable"
    beyond_chance = psi - scale * freedom
    return "drifted" if beyond_chance >= DRIFTED else "shifted" if beyond_chance >= SHIFTED else "stable"
