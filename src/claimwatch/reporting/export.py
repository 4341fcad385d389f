"""Saves worklists as files."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.files import saving
from claimwatch.reporting.review_file import NoDecisions, entries_in
from claimwatch.reporting.reviews import has_unrecorded
from claimwatch.reporting.spreadsheets import write_csv
from claimwatch.reporting.worklists import CARE_LIST, EXPORTED, WORKLISTS, Selection, read_worklist, require_published
from claimwatch.warehouse.audit import audit
from claimwatch.warehouse.statements import execute

FORMATS = ("csv", "parquet", "xlsx")


def export(
    db: Connection, names: Sequence[str], selection: Selection, out: Path, kind: str | None, *, overwrite: bool = False
) -> dict[Path, int]:
    """Write the named worklists, or all, to a folder or a file. Gives the rows of each file."""
    suffix = out.suffix.lower().removeprefix(".")
    is_file, kind = suffix in FORMATS, kind or (suffix if suffix in FORMATS else "csv")
    if kind not in FORMATS:
        raise UsageError(f"There is no format {kind!r}. The formats are {', '.join(FORMATS)}.")
    if is_file and kind != suffix:
        raise UsageError(f"{out.name} is no name for a file of {kind}.")
    if unknown := set(names) - set(EXPORTED):
        raise UsageError(f"There is no worklist {min(unknown)!r}. They are {', '.join(EXPORTED)}.")
    if is_file and kind != "xlsx" and len(names) != 1:
        raise UsageError(f"One file of {kind} holds one worklist. Name one of {', '.join(WORKLISTS)}.")
    if selection.as_of and (
        newest := [
            name for name in names if name == CARE_LIST or (name in WORKLISTS and not WORKLISTS[name].has_history)
        ]
    ):
        raise UsageError(f"{newest[0]} has no history, so it takes no --as-of.")
    names = names or [name for name, worklist in WORKLISTS.items() if worklist.has_history or not selection.as_of]

    db.commit()
    execute(db, "set transaction isolation level repeatable read")  # every file shows the same publication
    require_published(db, selection)
    if kind == "xlsx":
        path = out if is_file else out / "worklists.xlsx"
        if path.exists() and not overwrite:
            raise UsageError(f"{path} exists, and may hold decisions. Name another file, or add --overwrite.")
        return _to_workbook(db, names, selection, path)
    paths = {name: out if is_file else out / f"{name}.{kind}" for name in names}
    for path in paths.values():
        if kind == "csv" and path.is_file() and not overwrite and _holds_work(db, path):
            raise UsageError(f"{path} has been edited. Import it with `claimwatch review`, or add --overwrite.")
    written = {}
    with ExitStack() as files:
        for name, path in paths.items():
            with read_worklist(db, name, selection) as rows:
                (write_csv if kind == "csv" else _write_parquet)(rows.batches, files.enter_context(saving(path)))
            written[name] = (path, rows.count)
        _log(db, written, selection)
    return dict(written.values())


def _to_workbook(db: Connection, names: Sequence[str], selection: Selection, path: Path) -> dict[Path, int]:
    from claimwatch.reporting.workbook import write_workbook

    with saving(path) as partial, ExitStack() as spools:
        sheets = {name: spools.enter_context(read_worklist(db, name, selection)) for name in names}
        write_workbook(sheets, partial)
        _log(db, {name: (path, rows.count) for name, rows in sheets.items()}, selection)
    return {path: sum(rows.count for rows in sheets.values())}


def _write_parquet(batches: pa.RecordBatchReader, path: Path) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(path, batches.schema) as writer:
        for batch in batches:
            writer.write(batch)


def _log(db: Connection, written: dict[str, tuple[Path, int]], selection: Selection) -> None:
    """Before the files take their places, so that none exists without its entry."""
    for name, (path, rows) in written.items():
        audit(db, "export", name, selection.source, rows, path)
    db.commit()


def _holds_work(db: Connection, path: Path) -> bool:
    try:
        return has_unrecorded(db, entries_in(path))
    except NoDecisions:
        return False
    except UsageError:  # an export is readable, so someone has saved it since
        return True
