"""Decides what each inbox file needs, and records what became of it."""

import logging
import zipfile
from collections import defaultdict
from datetime import date
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import code_versions, digest
from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest import inbox
from claimwatch.ingest.inbox import InboxFile
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source, Table
from claimwatch.warehouse.statements import execute, identifier

if TYPE_CHECKING:
    from claimwatch.ingest.loading import Counts

log = logging.getLogger(__name__)


def ingest(db: Connection, source: Source, settings: Settings) -> None:
    """Load what is new or changed, each file in one transaction. The caller holds the source's lock."""
    files = inbox.files(settings.inbox, source.name)
    execute(db, "ingest/forget_absent.sql", source=source.name, present=[file.path for file in files])
    db.commit()
    # A second pass loads a copy whose original the first pass superseded.
    for _ in range(2):
        entries = defaultdict(list)
        for entry in execute(db, "ingest/entries.sql", source=source.name):
            entries[entry.path].append(entry)
        for file in files:
            known = entries[file.path]
            if not known or not all(_is_settled(entry, file, source, settings) for entry in known):
                _take(db, source, file, settings)
                db.commit()


def require_unblocked(db: Connection, source: str, as_of: date) -> None:
    messages = execute(db, "ingest/blocking.sql", source=source, as_of=as_of).scalars().all()
    if messages:
        raise Blocked(" ".join(messages))


def has_files(db: Connection, source: str, as_of: date) -> bool:
    sql = "select exists (select from ledger.live_file where source = :source and known_on <= :as_of)"
    return execute(db, sql, source=source, as_of=as_of).scalar_one()


def withdraw(db: Connection, source: str, path: str) -> int:
    """Take a loaded file out of use, and return its row count. The rows stay stored."""
    counts = execute(db, "ingest/withdraw.sql", source=source, path=path).scalars().all()
    if not counts:
        raise UsageError(f"No file {source}/{path} is loaded. See the file column of reporting.load_audit.")
    return sum(counts)


def _table(source: Source, file: InboxFile, part: str) -> Table | None:
    stem = file.stem(part)
    return next((table for table in source.tables if stem and table.match(stem) is not None), None)


def _reading(table: Table | None, file: InboxFile, part: str) -> str:
    """Names how a file is read. The same bytes read another way are other rows."""
    return digest(table and (table.name, table.columns, table.keep, table.match(file.stem(part) or "")))


def _tolerance(settings: Settings) -> str:
    return digest(settings.ingest.model_dump(), code_versions()["code"])


def _is_settled(entry: Row[Any], file: InboxFile, source: Source, settings: Settings) -> bool:
    return (
        entry.stamp == file.stamp
        and entry.reading == _reading(_table(source, file, entry.part), file, entry.part)
        and (entry.status != "blocked" or entry.tolerance == _tolerance(settings))
        and (entry.status != "skipped" or entry.has_live_twin)
    )


def _take(db: Connection, source: Source, file: InboxFile, settings: Settings) -> None:
    try:
        parts = file.parts() or [""]
    except zipfile.BadZipFile:
        parts = [""]
    current = [_take_part(db, source, file, part, settings) for part in parts]
    execute(db, "ingest/supersede.sql", source=source.name, path=file.path, current=current)


def _take_part(db: Connection, source: Source, file: InboxFile, part: str, settings: Settings) -> int:
    """Record one file, or one member of an archive, and return the id of its current entry."""
    table = _table(source, file, part)
    name = "/".join(filter(None, [source.name, file.path, part]))
    entry = {
        "source": source.name,
        "path": file.path,
        "part": part,
        "raw_table": table and table.name,
        "delivered_on": file.delivered_on,
        "stamp": file.stamp,
        "reading": _reading(table, file, part),
        "tolerance": _tolerance(settings),
        "file_id": execute(db, "select nextval('ledger.file_file_id_seq')").scalar_one(),
    }

    def record(status: str, message: str | None = None, counts: "Counts | None" = None) -> int:
        figures = vars(counts) if counts else {"content": None, "loaded": 0, "rejected": 0, "skipped": 0}
        execute(db, "ingest/record.sql", status=status, message=message, **entry, **figures)
        return entry["file_id"]

    def block(cause: object, counts: "Counts | None" = None) -> int:
        return record("blocked", f"{name} is blocked: {cause}. Mend or remove the file, then run again.", counts)

    if file.is_archive and not part:
        return block("the archive is empty, cut off or damaged")
    if table is None:
        return record("ignored", "Its name matches no table of this source.")

    from claimwatch.ingest.loading import Counts, load

    log.info("%s: loading", name)
    attempt = db.begin_nested()
    try:
        counts = load(db, file, part, table, entry["file_id"])
    except Blocked as cause:
        attempt.rollback()
        return block(cause)
    twin = execute(db, "ingest/twin.sql", content=counts.content, **entry).first()
    if twin:
        attempt.rollback()
        if (twin.path, twin.part) != (file.path, part):
            return record("skipped", f"Identical to {twin.path}.", Counts(counts.content))
        execute(db, "update ledger.file set stamp = :stamp where file_id = :id", stamp=file.stamp, id=twin.file_id)
        return twin.file_id
    attempt.commit()
    if fault := _fault(db, table, counts, entry["file_id"], settings):
        raw = identifier(f"raw.{table.name}")
        execute(db, "delete from :raw where file_id = :file_id", raw=raw, file_id=entry["file_id"])
        return block(fault, Counts(counts.content, 0, counts.loaded + counts.rejected, counts.skipped))
    log.info("%s: %s rows loaded, %s rejected", name, f"{counts.loaded:,}", f"{counts.rejected:,}")
    return record("loaded", None, counts)


def _fault(db: Connection, table: Table, counts: "Counts", file_id: int, settings: Settings) -> str | None:
    read = counts.loaded + counts.rejected
    if not read + counts.skipped and not table.may_be_empty:
        return "it has a header and no rows"
    limits = settings.ingest
    if counts.rejected <= max(limits.max_rejected_share * read, min(limits.rejected_floor, read / 2)):
        return None
    causes = "; ".join(execute(db, "ingest/commonest_causes.sql", file_id=file_id).scalars())
    return (
        f"{counts.rejected:,} of {read:,} rows are bad, more than ingest.max_rejected_share allows ({causes})."
        " The rows are in ledger.rejected_row"
    )
