"""Makes one raw column of several columns of a file."""

import json
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.ingest.cells import NO_TEXT, Parsed
from claimwatch.sources.declaration import Column, Id, Money


def joined(column: Column, parts: dict[str, Parsed]) -> pa.Array:
    """`parts` has the column's headers that the file supplies."""
    if column.joined == "by place":
        return _by_place(column, parts)
    if column.joined == "by name":
        return _by_name(parts)
    values = [part.values for part in parts.values()]
    values = [part for part in values if part.null_count < len(part)] or values[:1]
    if isinstance(column.kind, Money):
        return reduce(lambda a, b: pc.coalesce(pc.add(a, b).cast(a.type), a, b), values)
    return values[0] if len(values) == 1 else _without_blanks(values, " ")


def _by_place(column: Column, parts: dict[str, Parsed]) -> pa.Array:
    texts = {header: part.texts for header, part in parts.items()}
    if isinstance(column.kind, Id):
        # A comma would move the cells after it.
        texts = {header: _without_commas(cells) for header, cells in texts.items()}
    slots = (texts.get(header, NO_TEXT) for header in column.headers)
    return _blank_as_null(pc.ascii_rtrim(pc.binary_join_element_wise(*slots, ",", null_handling="replace"), ","))


def _without_commas(cells: pa.Array) -> pa.Array:
    return pc.replace_substring(cells, ",", " ") if b"," in bytes(cells.buffers()[2] or b"") else cells


def _by_name(parts: dict[str, Parsed]) -> pa.Array:
    pairs = []
    for name, part in parts.items():
        written = (text and json.dumps({name: text})[1:-1] for text in part.spellings.to_pylist())
        pairs.append(part.each(pa.array(written, pa.string())))
    return pc.binary_join_element_wise("{", _without_blanks(pairs, ","), "}", "")


def _without_blanks(parts: list[pa.Array], separator: str) -> pa.Array:
    # Arrow drops a row from the result when all its parts are null, so a blank part leads.
    texts = pc.binary_join_element_wise("", *parts, separator, null_handling="skip")
    return _blank_as_null(pc.ascii_ltrim(texts, separator))


def _blank_as_null(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), NO_TEXT, texts)
