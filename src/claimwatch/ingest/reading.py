"""Reads a file to its end, whatever its format, and judges it. Needs no database."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from importlib import import_module
from types import ModuleType

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.errors import Blocked
from claimwatch.ingest import fixed_width, limits
from claimwatch.ingest.layout import Header, Layout
from claimwatch.ingest.parts import Part
from claimwatch.ingest.rows import ParsedRows, RowParser
from claimwatch.settings.ingest import Ingest
from claimwatch.sources.declaration import Table

FORMATS = {"parquet": "parquet", "xlsx": "workbook"}


@dataclass
class Causes:
    """How many rows have each fault, and the first of them."""

    rows: Counter[str] = field(default_factory=Counter)
    first_records: dict[str, int] = field(default_factory=dict)

    def add(self, faults: pa.Table) -> None:
        if faults.num_rows:
            groups = faults.group_by(["column_name", "cause"]).aggregate([("record", "count"), ("record", "min")])
            for group in groups.sort_by("record_min").to_pylist():
                cause = ": ".join(filter(None, [group["column_name"], group["cause"]]))
                self.rows[cause] += group["record_count"]
                self.first_records.setdefault(cause, group["record_min"])

    def explained(self, most: int | None = None) -> list[str]:
        """The commonest, without any value."""
        return [
            f"{cause}, in {count:,} {'row' if count == 1 else 'rows'} from record {self.first_records[cause]}"
            for cause, count in self.rows.most_common(most)
        ]


@dataclass
class RowCounts:
    """What became of a file's rows, before any rejected line takes the rest of its claim along."""

    header: Header | None = None
    loaded: int = 0
    rejected: int = 0
    skipped: int = 0
    amount_loaded: Decimal = Decimal(0)
    amount_rejected: Decimal = Decimal(0)
    has_amounts: bool = False
    causes: Causes = field(default_factory=Causes)
    emptied: Causes = field(default_factory=Causes)
    """The bad cells of lenient columns, which reject no row."""
    voided_groups: set[str] = field(default_factory=set)
    rejected_groups: set[str] = field(default_factory=set)

    def add(self, rows: ParsedRows, table: Table) -> None:
        self.loaded += rows.good.num_rows
        self.rejected += rows.rejected.num_rows
        self.skipped += rows.skipped
        self.amount_loaded += dollars(rows.good, table.amount)
        self.has_amounts = self.has_amounts or _has_amounts(rows.good, table)
        self.amount_rejected += dollars(rows.rejected, "amount")
        self.causes.add(rows.rejected)
        self.emptied.add(rows.emptied)
        self.voided_groups.update(rows.voided)
        self.rejected_groups.update(rows.rejected["unit"].to_pylist())

    def all_rejected(self) -> "RowCounts":
        rows, amount = self.loaded + self.rejected, self.amount_loaded + self.amount_rejected
        return replace(self, loaded=0, rejected=rows, amount_loaded=Decimal(0), amount_rejected=amount)

    def explained(self, most: int | None = None) -> list[str]:
        """The commonest causes of rejection, and any voids that went with the rows."""
        voids = len(self.voided_groups & self.rejected_groups)
        lost = f"with them the void of {voids:,} {'claim' if voids == 1 else 'claims'}, so what was paid before stands"
        return [*self.causes.explained(most), *([lost] if voids else [])]

    def remarks(self) -> str:
        """What a file that loaded has lost on the way, in sentences."""
        lost = {"Rejected": self.explained(3), "Left empty": self.emptied.explained(3)}
        return " ".join(f"{what}: {'; '.join(causes)}." for what, causes in lost.items() if causes)

    def fault(self, layout: Layout, settings: Ingest) -> str | None:
        """Why the file is blocked although it could be read."""
        read = self.loaded + self.rejected
        if not read + self.skipped and not layout.table.may_be_empty:
            return "it has a header and no rows"
        if self.loaded and not self.has_amounts:
            return f"{layout.table.amount} is blank on every row"
        if self.rejected <= max(settings.max_rejected_share * read, min(settings.rejected_floor, read / 2)):
            return None
        causes = "; ".join(self.explained(3))
        return f"{self.rejected:,} of {read:,} rows are bad, more than ingest.max_rejected_share allows ({causes})"


def header(part: Part, layout: Layout) -> Header:
    return _format(part).header(part, layout)


def read(part: Part, layout: Layout, settings: Ingest, take: Callable[[Iterator[ParsedRows]], None]) -> RowCounts:
    """Hand a file's rows to `take`. Raises Blocked if it cannot be read to its end.

    Where the file turns out to write dates or amounts the less usual way, `take` is called again and starts afresh.
    """
    counts, parser = RowCounts(), RowParser(layout, part.file.delivered_on)
    reader = fixed_width if fixed_width.applies(part, layout) else _format(part)

    def rows() -> Iterator[ParsedRows]:
        for batch in reader.batches(part, layout):
            found = parser.parse(batch)
            counts.header = batch.header
            counts.add(found, layout.table)
            if counts.rejected > max(limits.HOPELESS_ROWS, counts.loaded) and (fault := counts.fault(layout, settings)):
                raise Blocked(f"reading stopped when {fault}")
            yield found
            if batch.lacks_line_end:
                time.sleep(settings.settle_seconds)

    take(rows())
    part.require_unchanged()
    if corrections := parser.inferred.corrections():
        return read(part, replace(layout, mapping=layout.mapping.model_copy(update=corrections)), settings, take)
    return counts


def dollars(rows: pa.Table, column: str) -> Decimal:
    return (pc.sum(rows[column]).as_py() if column in rows.column_names else None) or Decimal(0)


def _has_amounts(rows: pa.Table, table: Table) -> bool:
    """Whether any row has its amount, or needs none."""
    if not table.amount or rows[table.amount].null_count < rows.num_rows:
        return True
    return bool(table.void and table.void[0] in rows.column_names and table.void[1] in rows[table.void[0]].to_pylist())


def _format(part: Part) -> ModuleType:
    """Imported on demand, as most runs never meet a workbook."""
    return import_module(f"claimwatch.ingest.{FORMATS.get(part.suffix, 'delimited')}")
