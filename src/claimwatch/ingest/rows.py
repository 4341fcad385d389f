"""Parses a batch of text rows into typed rows and rejected ones."""

from dataclasses import dataclass
from datetime import date
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.errors import Blocked
from claimwatch.ingest import group_keys
from claimwatch.ingest.batch import Batch
from claimwatch.ingest.cells import NO_TEXT, TYPES, Cells
from claimwatch.ingest.delimited import MORE_CELLS
from claimwatch.ingest.format_inference import InferredFormat
from claimwatch.ingest.joining import joined
from claimwatch.ingest.layout import Layout
from claimwatch.ingest.normalise import plain
from claimwatch.ingest.placeholders import without_day_zero
from claimwatch.sources.declaration import Money

# As ledger.rejected_row has them.
REJECTED = pa.schema(
    {"record": pa.int64(), "amount": TYPES[Money]}
    | dict.fromkeys(["column_name", "cause", "unit", "link", "cells"], pa.string())
)
CUT_OFF = "it is cut off in its last line, or still being written"
# No column of a file can have this name.
RECORD = "#"

Faults = list[tuple[str, pa.Array]]
"""Each header that has bad cells, with the cause for each row."""


@dataclass(frozen=True)
class ParsedRows:
    good: pa.Table
    rejected: pa.Table
    skipped: int
    emptied: pa.Table
    """The record, column_name and cause of each bad cell of a lenient column."""
    voided: list[str]
    """The group key of each void, good or bad."""


class RowParser:
    """Parses the batches of one file."""

    def __init__(self, layout: Layout, delivered_on: date | None) -> None:
        self.table, self.columns, self.mapping = layout.table, layout.columns, layout.mapping
        self.inferred = InferredFormat(layout.mapping)
        self.readers = {
            (header, column.kind): Cells(
                column, header, self.mapping.values.get(header, {}), self.inferred, delivered_on
            )
            for column in self.columns
            for header in column.headers
        }
        self.lenient = {header for column in self.columns if column.is_lenient for header in column.headers}

    def parse(self, batch: Batch) -> ParsedRows:
        texts = self._texts(batch)
        typed, faults = self._typed(texts)
        emptied = _listed(typed["record"], [fault for fault in faults if fault[0] in self.lenient])
        faults = [fault for fault in faults if fault[0] not in self.lenient]
        voided = (
            typed[self.table.group_key].filter(self._is_void(typed)).drop_null().to_pylist() if self.table.void else []
        )
        rejected = [self._malformed(batch, typed)] if batch.malformed else []
        if faults:
            bad = reduce(pc.or_, (causes.is_valid() for _, causes in faults))
            rejected.append(self._rejected(batch, texts, group_keys.with_blanks_traced(self.table, typed), faults, bad))
            typed = typed.filter(pc.invert(bad))
        rows = pa.concat_tables([REJECTED.empty_table(), *rejected], promote_options="default").combine_chunks()
        if batch.lacks_line_end:
            _require_whole_last_line(batch, rows)
        return ParsedRows(typed, rows, len(batch.records) - texts.num_rows, emptied, voided)

    def _texts(self, batch: Batch) -> pa.RecordBatch:
        """The rows to store, under the table's own headers."""
        constants, implied = (
            {header: pa.repeat(text, len(batch.records)) for header, text in given.items()}
            for given in (self.mapping.constants, batch.header.implied)
        )
        cells = {header: batch.cells[place] for header, place in batch.header.places.items()}
        texts = pa.record_batch({RECORD: batch.records} | constants | cells | implied)
        if not self.table.keep:
            return texts
        name, values = self.table.keep
        kept = {plain(value) for value in values}
        found = [value for value in texts[name].unique().to_pylist() if value is None or plain(value) in kept]
        return texts.filter(pc.is_in(texts[name], pa.array(found, pa.string())))

    def _typed(self, texts: pa.RecordBatch) -> tuple[pa.Table, Faults]:
        present = set(texts.schema.names)
        parsed = {key: reader.parse(texts[key[0]]) for key, reader in self.readers.items() if key[0] in present}
        faults = [(header, cells.causes) for (header, _), cells in parsed.items() if cells.causes is not None]
        values = {"record": texts[RECORD]}
        for column in self.columns:
            if parts := {header: parsed[header, column.kind] for header in column.headers if header in present}:
                values[column.name] = joined(column, parts)
        values |= without_day_zero(self.table, values)
        typed = pa.table(values)
        for column in self.table.columns:
            if column.needs_value and values[column.name].null_count:
                blank = values[column.name].is_null()
                if column.name != self.table.group_key:
                    blank = pc.and_not(blank, self._is_void(typed))
                faults.append((column.headers[0], pc.if_else(blank, "blank", NO_TEXT)))
        return typed, faults

    def _is_void(self, typed: pa.Table) -> pa.Array:
        name, mark = self.table.void or ("", "")
        if name not in typed.column_names:
            return pa.repeat(False, typed.num_rows)
        return pc.equal(typed[name].combine_chunks(), mark).fill_null(False)

    def _rejected(
        self, batch: Batch, texts: pa.RecordBatch, typed: pa.Table, faults: Faults, bad: pa.Array
    ) -> pa.Table:
        faults = [(header, causes.filter(bad)) for header, causes in faults]
        roles = {"record": "record", "unit": self.table.group_key, "link": self.table.link, "amount": self.table.amount}
        rows = {role: typed[name].filter(bad) for role, name in roles.items() if name in typed.column_names}
        rows["cause"] = pc.coalesce(*(causes for _, causes in faults))
        rows["column_name"] = pc.coalesce(*(pc.if_else(causes.is_valid(), name, NO_TEXT) for name, causes in faults))
        if not batch.header.is_identifying:
            cells = texts.drop_columns(RECORD).filter(bad).to_pandas()
            rows["cells"] = pa.array(cells.to_json(orient="records", lines=True).split("\n")[: len(cells)], pa.string())
        return pa.table(rows)

    def _malformed(self, batch: Batch, typed: pa.Table) -> pa.Table:
        return pa.table(
            {
                "record": [row.record for row in batch.malformed],
                "cause": [row.cause for row in batch.malformed],
                "unit": pa.array(group_keys.of_malformed(self.table, batch, typed), pa.string()),
            }
        )


def _listed(records: pa.ChunkedArray, faults: Faults) -> pa.Table:
    each = (
        pa.table({"record": records, "column_name": pa.repeat(header, len(causes)), "cause": causes}).drop_null()
        for header, causes in faults
    )
    return pa.concat_tables([REJECTED.empty_table().select(["record", "column_name", "cause"]), *each])


def _require_whole_last_line(batch: Batch, rejected: pa.Table) -> None:
    """Many programs leave out the last line end, so only a last line that also stops short is cut off."""
    last = max([*batch.records[-1:], *(row.record for row in batch.malformed[-1:])], default=0)
    for row in rejected.filter(pc.equal(rejected["record"], last)).to_pylist():
        is_malformed = row["column_name"] is None and row["cause"] != MORE_CELLS
        if is_malformed or batch.header.places.get(row["column_name"]) == len(batch.header.names) - 1:
            raise Blocked(CUT_OFF)
