"""Traces a rejected line to its claim when the id cannot be read, so that the claim is not loaded by half."""

import re

import pyarrow as pa

from claimwatch.ingest.batch import Batch
from claimwatch.sources.declaration import Table


def of_malformed(table: Table, batch: Batch, typed: pa.Table) -> list[str | None]:
    """For each malformed row, the cell that stands where its id should, counted from either end, if it is like one."""
    header = next((column.headers[0] for column in table.columns if column.name == table.group_key), "")
    if header not in batch.header.places:
        return [None] * len(batch.malformed)
    place, width = batch.header.places[header], len(batch.header.names)
    ids = set(typed[table.group_key].drop_null().to_pylist())
    # A social security number can have the shape of an id.
    shapes = set() if batch.header.is_identifying else set(map(_shape, ids))
    found = []
    for row in batch.malformed:
        guesses = [row.cells[at] for at in (place, place + len(row.cells) - width) if 0 <= at < len(row.cells)]
        likely = [cell for cell in guesses if cell in ids] or [cell for cell in guesses if _shape(cell) in shapes]
        found.append(likely[0] if likely else None)
    return found


def with_blanks_traced(table: Table, typed: pa.Table) -> pa.Table:
    """Gives a line without an id that of its neighbour, where their line numbers run on."""
    if len(table.key) != 2 or table.key[0] != table.group_key or not typed[table.group_key].null_count:
        return typed
    ids, numbers = typed[table.group_key].to_pandas(), typed[table.key[1]].to_pandas()
    runs = (numbers.diff() != 1).cumsum()
    traced = ids.groupby(runs).ffill().groupby(runs).bfill()
    return typed.set_column(
        typed.column_names.index(table.group_key), table.group_key, pa.array(traced).cast(pa.string())
    )


def _shape(text: str) -> str:
    return re.sub(r"[A-Za-z]", "A", re.sub(r"\d", "9", text))
