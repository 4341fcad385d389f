"""Streams a Parquet file, reading only the table's columns."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.batch import Batch
from claimwatch.ingest.layout import Header, Layout
from claimwatch.ingest.parts import BLOCK_BYTES, Part
from claimwatch.ingest.typed import as_text, icd_columns

BATCH_ROWS = 32_768
DAMAGED = "it is not a Parquet file, or is cut off or damaged"


def header(part: Part, layout: Layout) -> Header:
    with _opened(part) as file:
        schema, names = file.schema_arrow, file.schema_arrow.names
    found = layout.header(names)
    for place in found.places.values():
        if pa.types.is_nested(schema.field(place).type):
            raise Blocked(f"{found.names[place]} holds lists or records, not single values")
    return found


def batches(part: Part, layout: Layout) -> Iterator[Batch]:
    found = header(part, layout)
    found.require_sound()
    names = {place: found.names[place] for place in found.places.values()}
    icd, records, size = icd_columns(layout, found), 0, 0
    # As dictionaries, a long text on many rows takes no memory until it has been measured.
    with _opened(part, as_dictionaries=list(names.values())) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        part.require_size(max(sum(group.total_byte_size for group in groups), file.metadata.num_rows))
        for rows in file.iter_batches(BATCH_ROWS, columns=list(names.values()), use_threads=False):
            texts = {place: _as_text(rows[name], icd.get(place)) for place, name in names.items()}
            width = sum(map(_longest, texts.values()))
            size += sum(pc.sum(pc.binary_length(t.dictionary).take(t.indices)).as_py() or 0 for t in texts.values())
            limits.require_size(size, size, part.max_unpacked_gb)
            step = max(1, 8 * BLOCK_BYTES // (width + 1))
            for start in range(0, rows.num_rows, step):
                cells = {place: text.slice(start, step).dictionary_decode() for place, text in texts.items()}
                count = min(step, rows.num_rows - start)
                yield Batch(found, np.arange(records + 1, records + count + 1), cells)
                records += count


@contextmanager
def _opened(part: Part, as_dictionaries: list[str] | None = None) -> Iterator[pq.ParquetFile]:
    with part.open() as stream:
        try:
            yield pq.ParquetFile(
                stream,
                read_dictionary=as_dictionaries,
                buffer_size=1 << 16,
                pre_buffer=False,
                page_checksum_verification=True,
            )
        except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError):
            raise Blocked(DAMAGED) from None


def _as_text(column: pa.Array, icd_column: str | None) -> pa.DictionaryArray:
    encoded = _encodable(column).dictionary_encode()
    values = encoded.dictionary
    if pa.types.is_floating(values.type) or pa.types.is_decimal(values.type) or pa.types.is_boolean(values.type):
        values = pa.array([as_text(value, icd_column) for value in values.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(encoded.indices, values.cast(pa.string()))


def _encodable(column: pa.Array) -> pa.Array:
    """Arrow finds the distinct values of only some of the types that Parquet stores."""
    if isinstance(column.type, pa.UuidType):
        return pa.array([value and str(value) for value in column.to_pylist()], pa.string())
    if isinstance(column, pa.ExtensionArray):
        return _encodable(column.storage)
    if pa.types.is_decimal(column.type) and column.type.bit_width < 128:
        return column.cast(pa.decimal128(column.type.precision, column.type.scale))
    if pa.types.is_string_view(column.type) or pa.types.is_binary_view(column.type):
        return column.cast(pa.string())
    return column


def _longest(text: pa.DictionaryArray) -> int:
    longest = pc.max(pc.binary_length(text.dictionary)).as_py() or 0
    if longest > limits.CELL_BYTES:
        raise Blocked(limits.LONG_CELL)
    return longest
