"""Publishes a draft for a date, in one transaction that only writes rows, so no reader sees half of it."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import SQL
from claimwatch.warehouse.statements import execute


def publish(db: Connection, draft: Row[Any], as_of: date, enrolment_date: date | None = None) -> bool:
    """Publish in the caller's transaction, unless the date already shows the same rows. Says whether it did.

    A score table that keeps something across dates brings it up to date in sql/<its name>/on_publish.sql, where
    `:is_rescored` says whether the current views have other rows than before.
    """
    params = draft._asdict() | {"as_of": as_of, "enrolment_date": enrolment_date}
    if execute(db, "history/is_published.sql", **params).first():
        return False
    before = _current(db, draft.source)
    supersede = "update scores.publication set is_superseded = true where (source, as_of) = (:source, :as_of)"
    execute(db, supersede, **params)
    execute(db, "history/publish.sql", **params)
    after = _current(db, draft.source)
    if after != before:
        ceased = [series_id for _, series_id in before - after]
        execute(db, "history/move_current.sql", ceased_series=ceased, became=[id_ for id_, _ in after - before])
    for (name,) in execute(db, "select distinct sheet from scores.series where source = :source", **params).all():
        if (SQL / (hook := f"{name}/on_publish.sql")).exists():
            execute(db, hook, is_rescored=after != before, **params)
    return True


def _current(db: Connection, source: str) -> set[tuple[int, int]]:
    sql = "select edition_id, series_id from scores.current where source = :source"
    return {(edition_id, series_id) for edition_id, series_id in execute(db, sql, source=source)}
