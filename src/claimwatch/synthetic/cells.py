"""Turns arrays into the text of cells. A null is an empty cell."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pyarrow as pa
from pyarrow import compute as pc

from claimwatch.synthetic.simulation.vocabulary import NONE

EPOCH = date(1970, 1, 1)
HEX_PAIRS = np.array([f"{byte:02X}" for byte in range(256)], "S2")


def day_number(day: date) -> int:
    return (day - EPOCH).days


def words(choices: Iterable[object], index: np.ndarray) -> pa.Array:
    """The choice at each index; empty for NONE and for a missing choice."""
    index = index.astype(np.int32)
    return pa.array(list(choices), pa.string(), from_pandas=True).take(pa.array(index, mask=index == NONE))


def either_revision(old: list[str], new: list[str], index: np.ndarray, is_old: np.ndarray) -> pa.Array:
    """The ICD-9 or the ICD-10 code at each index."""
    return words([*new, *old], np.where(index == NONE, NONE, index + is_old * len(new)))


def only(is_shown: np.ndarray, cells: object) -> pa.Array:
    return pc.if_else(is_shown, text(cells), None)


def text(cells: object) -> pa.Array | pa.Scalar:
    return pa.scalar(cells) if isinstance(cells, str) else pc.cast(cells, pa.string())


def joined(*parts: object) -> pa.Array:
    return pc.binary_join_element_wise(*map(text, parts), "")


def quoted(cells: object) -> pa.Array:
    """In quotes. The cells have already doubled their own."""
    return joined('"', cells, '"')


def dates(days: np.ndarray, layout: str = "%Y-%m-%d") -> pa.Array:
    distinct = pa.array(days.astype(np.int32)).dictionary_encode()
    return pc.strftime(distinct.dictionary.cast(pa.date32()), layout).take(distinct.indices)


def times(minutes: np.ndarray) -> pa.Array:
    return text(pa.array(minutes.astype(np.int64) * 60, pa.timestamp("s")))


def money(cents: np.ndarray) -> pa.Array:
    distinct = pa.array(cents.astype(np.int64)).dictionary_encode()
    return text(distinct.dictionary.cast(pa.decimal128(19)).view(pa.decimal128(19, 2))).take(distinct.indices)


def ids(number: np.ndarray, digits: int, series: int = 0) -> np.ndarray:
    """Distinct ids in no order, of so many digits until those run out."""
    space = 9 * 10 ** (digits - 1)
    number = number.astype(np.int64)
    return number // space * 10**digits + space // 9 + (number + 7919 * series + 104729) * 2_654_435_761 % space


def hex_ids(number: np.ndarray) -> pa.Array:
    """Distinct ids of 16 hexadecimal digits."""
    mixed = (number.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return text(HEX_PAIRS[mixed.astype(">u8").view(np.uint8)].view("S16"))


def numbered(prefix: str, columns: Iterable[object]) -> dict[str, object]:
    return {f"{prefix}{number}": cells for number, cells in enumerate(columns, 1)}
