"""The ledger of inbox files: which of them need reading, which block their source, and which are in use."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest import cascade_rejects, inbox, presence
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.load_file import config_digest, take
from claimwatch.ingest.matching import match
from claimwatch.ingest.parts import Part
from claimwatch.settings import Settings
from claimwatch.settings.ingest import Ingest
from claimwatch.sources import REFERENCE, declared
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute

MESSAGES_SHOWN = 5


def ingest(db: Connection, source: Source, settings: Settings) -> None:
    """Load what is new or changed, each file in one transaction. The caller holds the source's lock."""
    files = inbox.files(settings.inbox, source.name)
    if source.name in sources(db) or (files and source.name != REFERENCE):
        presence.require_present(db, settings.inbox)
    for _ in load_steps(db, source, files, [file.path for file in files], settings):
        db.commit()


def load_steps(
    db: Connection, source: Source, files: list[InboxFile], present: list[str], settings: Settings
) -> Iterator[None]:
    """Bring the ledger up to some of the files that are present, pausing wherever the caller may commit."""
    execute(db, "ingest/forget_absent.sql", source=source.name, present=present)
    execute(db, "ingest/restore_overwritten.sql", source=source.name)
    yield
    # The second pass loads a copy whose original the first pass superseded.
    for only in (None, "skipped"):
        entries = defaultdict(list)
        for entry in execute(db, "ingest/entries.sql", source=source.name):
            entries[entry.path].append(entry)
        for file in files:
            known = [entry for entry in entries[file.path] if only in (None, entry.status)]
            if not entries[file.path] or not all(_is_settled(entry, file, source, settings.ingest) for entry in known):
                take(db, source, file, settings.ingest, present)
                yield


def require_unblocked(db: Connection, source: str, as_of: date) -> None:
    messages = execute(db, "ingest/blocking.sql", source=source, as_of=as_of).scalars().all()
    if messages:
        more = len(messages) - MESSAGES_SHOWN
        rest = f" {more} more are blocked; see reporting.load_audit." if more > 0 else ""
        raise Blocked(" ".join(messages[:MESSAGES_SHOWN]) + rest)


def sources(db: Connection) -> set[str]:
    """Those that have ever had a file."""
    return set(execute(db, "select distinct source from ledger.file").scalars())


def has_files(db: Connection, source: str, as_of: date) -> bool:
    sql = "select exists (select from ledger.live_file where source = :source and known_on <= :as_of)"
    return execute(db, sql, source=source, as_of=as_of).scalar_one()


def withdraw(db: Connection, source: str, path: str) -> int:
    """Take a loaded file and its copies out of use, and return its row count. The rows stay stored."""
    files = execute(db, "ingest/withdraw.sql", source=source, path=path).all()
    if not files:
        raise UsageError(f"No file {source}/{path} is loaded. See the file column of reporting.load_audit.")
    # No setting has a say in which rows stand or fall together.
    cascade_rejects.settle(db, declared(source, Settings.model_construct()), files[0].delivered_on, new_files=[])
    return sum(file.rows_loaded for file in files)


def _is_settled(entry: Row[Any], file: InboxFile, source: Source, settings: Ingest) -> bool:
    if entry.stamp != file.stamp:
        return False
    return entry.status == "withdrawn" or (
        entry.reading == match(source, Part(file, settings.max_unpacked_gb, entry.part), settings).reading
        and (entry.status != "blocked" or entry.tolerance == config_digest(settings))
        and (entry.status != "skipped" or entry.has_live_original)
    )
