"""Turns a frame into the words and numbers of a table that a person can read."""

from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
import pandas as pd

# Values of these columns are drawn as coloured labels.
LABELLED = {"status", "state", "tier", "decision", "result", "verdict", "flag"}
TONES = {
    "good": {"loaded", "passed", "fresh", "stable", "confirmed", "contacted", "reached"},
    "warn": {"warning", "stale", "medium", "shifted", "no answer", "declined"},
    "bad": {"blocked", "block", "high", "drifted", "flagged", "opted out"},
}
BLANK = "\N{EN DASH}"


@dataclass(frozen=True)
class Column:
    header: str
    kind: str
    """number, id, label, prose or word: how its cells are set."""
    texts: list[str]


def tone(text: str) -> str:
    return next((name for name, words in TONES.items() if text in words), "plain")


def table_cells(table: pd.DataFrame) -> list[Column]:
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names=[name or "" for name in table.index.names], allow_duplicates=True)
    return [_column(name, values.infer_objects()) for name, values in table.items()]


def _column(name: object, values: pd.Series) -> Column:
    name = " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
    header = name[:1].upper() + name[1:].replace("_", " ")
    if pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
        pattern = "d" if name.lower() == "year" and values.dtype.kind == "i" else _number_pattern(values)
        return Column(header, "number", [BLANK if pd.isna(value) else format(value, pattern) for value in values])
    texts = [_text(value) for value in values]
    if name in LABELLED:
        return Column(header, "label", texts)
    if name.endswith("_id"):
        return Column(header.removesuffix(" id"), "id", texts)
    if any(text.endswith("%") and len(text) < 10 for text in texts):
        return Column(header, "number", texts)
    return Column(header, "prose" if max(map(len, texts), default=0) > 32 else "word", texts)


def _number_pattern(values: pd.Series) -> str:
    """One number of decimals for the whole column, so that its points line up."""
    sizes = np.abs(values.to_numpy(float, na_value=np.nan))
    sizes = sizes[np.isfinite(sizes)]
    if (sizes % 1 == 0).all():
        return ",.0f"
    largest = sizes.max()
    return f",.{0 if largest >= 1000 else 1 if largest >= 100 else 2 if largest >= 10 else 3 if largest >= 0.1 else 4}f"


def _text(value: object) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return BLANK
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(value, float):
        return f"{value:,.4g}" if abs(value) < 1000 else f"{value:,.0f}"
    return value.isoformat() if isinstance(value, date) else str(value)
