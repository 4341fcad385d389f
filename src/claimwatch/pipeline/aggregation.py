"""Brings core up to a date, unless a check on the result says that it must not be kept."""

from datetime import date

from sqlalchemy import Connection

from claimwatch.core.build import build, built_files, files_to_build, folder_of, is_built
from claimwatch.core.staging import is_staged
from claimwatch.errors import Blocked
from claimwatch.quality import aggregated
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source


def aggregate(db: Connection, source: Source, settings: Settings, as_of: date) -> Blocked | None:
    """In the caller's transaction. If a delivery blocks, core stays as it was and only the verdicts are written."""
    file_ids = files_to_build(db, source, as_of)
    if is_built(db, source, settings, file_ids):
        aggregated.forget_blocks(db, source.name, as_of)
        return None
    with db.begin_nested() as attempt:
        aggregated.note_state(db, source.name, built_files(db, source), file_ids)
        build(db, source, settings, file_ids)
        checks = aggregated.build_checks(db, source.name, settings.ingest, is_staged=is_staged(folder_of(source)))
        aggregated.record(db, source.name, as_of, checks)
        if blocked := aggregated.blocking(db, source.name, checks):
            attempt.rollback()
    if blocked:
        aggregated.record(db, source.name, as_of, checks)
    return blocked
