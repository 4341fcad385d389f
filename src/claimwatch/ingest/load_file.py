"""Takes one new or changed inbox file, and records what became of it."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from claimwatch.bundle import code_versions, digest
from claimwatch.errors import Blocked
from claimwatch.ingest import cascade_rejects, forgotten
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.layout import Layout
from claimwatch.ingest.matching import MARKER, Match, match, parts_to_take, why_ignored
from claimwatch.ingest.parts import OutOfReach, Part
from claimwatch.settings.ingest import Ingest
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, identifier

if TYPE_CHECKING:
    from claimwatch.ingest.reading import RowCounts

log = logging.getLogger(__name__)


def config_digest(settings: Ingest) -> str:
    """Names all that a verdict on an unchanged file can depend on."""
    return digest(settings.model_dump(), code_versions()["code"])


def take(db: Connection, source: Source, file: InboxFile, settings: Ingest, present: list[str]) -> None:
    """Bring the ledger and the raw tables up to one file, in the caller's transaction."""
    try:
        current = [Entry(db, source, part, settings).take() for part in parts_to_take(source, file, settings)]
    except Blocked as cause:
        current = [Entry(db, source, Part(file, settings.max_unpacked_gb), settings).block(cause)]
    forgotten.keep_out(db, source, current)
    place = {"source": source.name, "path": file.path, "current": current}
    execute(db, "ingest/supersede_renamed.sql", present=present, **place)
    execute(db, "ingest/supersede.sql", **place)
    cascade_rejects.settle(db, source, file.delivered_on, current)


@dataclass
class Entry:
    """The ledger entry of one file, or of one member of an archive. Each method returns the id that stands."""

    db: Connection
    source: Source
    part: Part
    settings: Ingest

    def __post_init__(self) -> None:
        self.match: Match = match(self.source, self.part, self.settings)
        self.name = f"{self.source.name}/{self.part.path}"
        self.fields: dict[str, Any] = {
            "file_id": execute(self.db, "select nextval('ledger.file_file_id_seq')").scalar_one(),
            "source": self.source.name,
            "path": self.part.file.path,
            "part": self.part.member,
            "raw_table": self.match.layout and self.match.layout.table.name,
            "delivered_on": self.part.file.delivered_on,
            "stamp": self.part.file.stamp,
            "reading": self.match.reading,
            "tolerance": config_digest(self.settings),
            "content": None,
        }

    def take(self) -> int:
        try:
            if not self.match.layout and not self.match.is_marker:
                return self._ignore()
            if file_id := self._as_duplicate():
                return file_id
            if self.match.layout:
                return self._load(self.match.layout)
            self.fields["content"] = self.part.content()
            return self._record("loaded", MARKER)
        except Blocked as cause:
            return self.block(cause)

    def block(self, cause: Blocked | str, counts: "RowCounts | None" = None) -> int:
        if isinstance(cause, OutOfReach):
            self.fields["tolerance"] = ""
        return self._record("blocked", f"{self.name} is blocked: {cause}. Mend or remove it, then run again.", counts)

    def _ignore(self) -> int:
        why = why_ignored(self.source, self.part, self.match, self.settings)
        if not self.match.is_unwanted:
            # A run that has lost its claimwatch.toml must not unload what a mapping loaded.
            if any(row.is_own for row in execute(self.db, "ingest/loaded_beside.sql", **self.fields)):
                raise Blocked("it was loaded by a mapping that the settings no longer have")
            log.info("%s: ignored. %s", self.name, why)
        return self._record("ignored", why)

    def _as_duplicate(self) -> int | None:
        """A file with the content of a live one of its delivery is not loaded again."""
        beside = execute(self.db, "ingest/loaded_beside.sql", **self.fields)
        for row in beside.all():
            if row.reading == self.match.reading and row.content == self.part.content():
                self.fields["content"] = row.content
                if not row.is_own:
                    return self._record("skipped", f"Identical to {row.file}.")
                restamp = "update ledger.file set stamp = :stamp where file_id = :file_id"
                execute(self.db, restamp, stamp=self.part.file.stamp, file_id=row.file_id)
                return row.file_id
        return None

    def _load(self, layout: Layout) -> int:
        from claimwatch.ingest.loading import load

        log.info("%s: loading", self.name)
        own = {"file_id": self.fields["file_id"]}
        counts = load(self.db, self.part, layout, own | (self.match.constants or {}), self.settings)
        self.fields["content"] = self.part.content()
        if fault := counts.fault(layout, self.settings):
            raw = identifier(f"raw.{layout.table.name}")
            execute(self.db, "delete from :raw where file_id = :file_id", raw=raw, **own)
            where = ". The rows are in ledger.rejected_row" if counts.rejected else ""
            return self.block(fault + where, counts.all_rejected())
        log.info("%s: %s rows read", self.name, f"{counts.loaded + counts.rejected:,}")
        if remarks := counts.remarks():
            log.warning("%s: %s", self.name, remarks)
        return self._record("loaded", remarks or None, counts)

    def _record(self, status: str, message: str | None, counts: "RowCounts | None" = None) -> int:
        rows = {name: getattr(counts, name, 0) for name in ("loaded", "rejected", "skipped")}
        has_dollars = counts and self.match.layout and self.match.layout.table.amount
        dollars = {
            name: getattr(counts, name) if has_dollars else None for name in ("amount_loaded", "amount_rejected")
        }
        execute(self.db, "ingest/record.sql", status=status, message=message, **self.fields, **rows, **dollars)
        return self.fields["file_id"]
