"""Sorts a batch of text rows into typed rows and rejected ones."""

import json
from dataclasses import dataclass
from datetime import date
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.ingest import cells
from claimwatch.ingest.reading import plain
from claimwatch.sources.declaration import Column, Money, Table


@dataclass(frozen=True)
class Sorted:
    good: pa.Table
    rejected: pa.Table | None
    """record, column_name, cause, unit and cells, as ledger.rejected_row has them."""
    skipped: int


def sort_rows(table: Table, records: np.ndarray, batch: pa.RecordBatch, delivered_on: date | None) -> Sorted:
    size = batch.num_rows
    batch = _wanted(table, batch.append_column("record", pa.array(records)))
    values = {"record": batch["record"]}
    faults: list[tuple[str, pa.Array]] = []
    for column in table.columns:
        parsed = {
            header: cells.parse(column.kind, batch[header], delivered_on)
            for header in column.headers
            if header in batch.schema.names
        }
        if not parsed:
            continue
        faults += [(header, causes) for header, (_, causes) in parsed.items() if causes is not None]
        values[column.name] = value = _combined(column, [value for value, _ in parsed.values()])
        if column.required and not column.may_be_blank and value.null_count:
            faults.append((column.headers[0], pc.if_else(value.is_null(), "blank", cells.NO_TEXT)))
    typed = pa.table(values)
    if not faults:
        return Sorted(typed, None, size - batch.num_rows)
    cause = pc.coalesce(*(causes for _, causes in faults))
    header = pc.coalesce(*(pc.if_else(causes.is_valid(), name, cells.NO_TEXT) for name, causes in faults))
    bad = cause.is_valid()
    unit = values[table.unit] if table.unit else pa.nulls(len(bad), pa.string())
    rejected = pa.table({"record": batch["record"], "column_name": header, "cause": cause, "unit": unit})
    texts = [json.dumps(row) for row in batch.drop_columns("record").filter(bad).to_pylist()]
    return Sorted(
        typed.filter(pc.invert(bad)),
        rejected.filter(bad).append_column("cells", pa.array(texts, pa.string())),
        size - batch.num_rows,
    )


def _wanted(table: Table, batch: pa.RecordBatch) -> pa.RecordBatch:
    if not table.keep:
        return batch
    name, values = table.keep
    kept = {plain(value) for value in values}
    found = [value for value in batch[name].unique().to_pylist() if plain(value) in kept]
    return batch.filter(pc.is_in(batch[name], pa.array(found, pa.string())))


def _combined(column: Column, parts: list[pa.Array]) -> pa.Array:
    parts = [part for part in parts if part.null_count < len(part)] or parts[:1]
    if isinstance(column.kind, Money):
        return reduce(lambda a, b: pc.coalesce(pc.add(a, b).cast(a.type), a, b), parts)
    if len(parts) == 1:
        return parts[0]
    # Arrow drops a row from the result when all its parts are null, so a blank part leads.
    joined = pc.ascii_ltrim(pc.binary_join_element_wise("", *parts, " ", null_handling="skip"), " ")
    return pc.if_else(pc.equal(joined, ""), cells.NO_TEXT, joined)
