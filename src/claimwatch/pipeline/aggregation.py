"""Brings core up to a date, unless a check on the result says that it must not be kept."""

from datetime import date

from sqlalchemy import Connection

from claimwatch.core.build import build
from claimwatch.core.inputs import BuildInputs
from claimwatch.core.staging import is_staged
from claimwatch.errors import Blocked
from claimwatch.quality import aggregated
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source


def aggregate(db: Connection, source: Source, settings: Settings, as_of: date) -> Blocked | None:
    """In the caller's transaction. If a delivery blocks, core stays as it was and only the verdicts are written."""
    inputs = BuildInputs(db, source, settings, as_of)
    if inputs.is_built():
        aggregated.forget_blocks(db, source.name, as_of)
        return None
    with db.begin_nested() as attempt:
        aggregated.note_state(db, source.name, inputs.built_files(by_any_recipe=True), inputs.file_ids)
        build(inputs)
        checks = aggregated.build_checks(db, source.name, settings.ingest, is_staged=is_staged(inputs.folder))
        aggregated.record(db, source.name, as_of, checks)
        if blocked := aggregated.blocking(db, source.name, checks):
            attempt.rollback()
    if blocked:
        aggregated.record(db, source.name, as_of, checks)
    return blocked
