"""The lines of a batch of claims."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

FIELDS = {
    "number": pa.float64(),
    "service": pa.string(),
    "modifiers": pa.string(),
    "units": pa.float64(),
    "paid": pa.float64(),
}


def lines_of(claims: pd.DataFrame) -> pd.DataFrame:
    """The lines that claims.sql lists, in order, each with its claim's place in the frame.

    A claim that lists none is one line without a number.
    """
    listed = claims["lines"] if "lines" in claims else pd.Series(None, claims.index)
    texts = pa.chunked_array([pa.array(listed.astype("str"), pa.string())]).combine_chunks()
    rows = pc.split_pattern(texts.fill_null("|" * (len(FIELDS) - 1)), ";")
    cells, columns = pc.split_pattern(pc.list_flatten(rows), "|"), {"claim": pc.list_parent_indices(rows)}
    for place, (name, kind) in enumerate(FIELDS.items()):
        cell = pc.list_element(cells, place)
        columns[name] = pc.if_else(pc.equal(cell, ""), None, cell).cast(kind)
    lines = pa.table(columns).to_pandas()
    whole = claims["paid_amount"].to_numpy(float)[lines["claim"]]
    return lines.assign(paid=np.where(lines["number"].isna(), whole, lines["paid"]))


def total(lines: pd.DataFrame, values: pd.Series | np.ndarray) -> np.ndarray:
    """For each claim, the sum over its lines, with blanks as 0."""
    return np.bincount(lines["claim"], np.nan_to_num(np.asarray(values, float)))


def shares(lines: pd.DataFrame, among: pd.Series | bool = True) -> np.ndarray:
    """Each line's share of what its claim paid on some lines. If that is nothing, the first of them has it all."""
    paid, claim = lines["paid"].clip(lower=0).fillna(0) * among, lines["claim"].to_numpy()
    weights = paid.where(total(lines, paid)[claim] > 0, ~lines["claim"].duplicated() & among).to_numpy(float)
    return weights / np.maximum(total(lines, weights)[claim], np.finfo(float).tiny)


def in_cents(lines: pd.DataFrame, amounts: pd.Series | np.ndarray) -> np.ndarray:
    """Rounded so that each claim's still add up: a third of $10 three times is 3.33, 3.34 and 3.33."""
    so_far = pd.Series(np.asarray(amounts)).groupby(lines["claim"].to_numpy()).cumsum().round(2)
    before = so_far.groupby(lines["claim"].to_numpy()).ffill().shift().where(lines["claim"].duplicated()).fillna(0)
    return (so_far - before).round(2).to_numpy()


def listed(lines: pd.DataFrame, values: pd.Series, separator: str) -> pd.Series:
    """For each claim with several lines, their values in one text, which reporting.claim_line takes apart."""
    counts = np.bincount(lines["claim"])
    texts = pa.chunked_array([pa.array(values)]).combine_chunks().cast(pa.string()).fill_null("")
    lists = pa.ListArray.from_arrays(np.r_[0, counts.cumsum()].astype(np.int32), texts)
    return pc.binary_join(lists, separator).to_pandas().where(counts > 1)
