"""Publishes a draft for a date, in one transaction that only writes rows, so no reader sees half of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import SQL
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute

# Building an index takes a fifth of the time of adding its rows one by one.
FEWEST_FOR_BULK, SHARE_FOR_BULK = 100_000, 0.25


def publish(db: Connection, draft: Row[Any], as_of: date) -> bool:
    """Publish in the caller's transaction, unless the date already shows the same rows. Says whether it did.

    A sheet that keeps something across dates brings it up to date in sql/<sheet>/on_publish.sql.
    """
    params = {"source": draft.source, "as_of": as_of}
    live = """
        select edition_ids, data_date from scores.publication inner join scores.draft using (draft_id, source)
        where (source, as_of) = (:source, :as_of) and not is_superseded
    """
    if execute(db, live, **params).first() == (draft.edition_ids, draft.data_date):
        return False
    before = _current(db, draft.source)
    supersede = "update scores.publication set is_superseded = true where (source, as_of) = (:source, :as_of)"
    execute(db, supersede, **params)
    execute(db, "history/publish.sql", draft_id=draft.draft_id, **params)
    after = _current(db, draft.source)
    if after != before:
        ceased = [series_id for _, series_id in before - after]
        execute(db, "history/move_current.sql", ceased_series=ceased, became=[id_ for id_, _ in after - before])
        execute(db, "analyze (skip_locked) scores.current_rank")
    for (sheet,) in execute(db, "select distinct sheet from scores.series where source = :source", **params).all():
        if (SQL / (hook := f"{sheet}/on_publish.sql")).exists():
            execute(db, hook, **params)
    return True


@contextmanager
def ranks_in_bulk(db: Connection, draft: Row[Any], as_of: date) -> Iterator[None]:
    """Commit a block that publishes the draft, leaving the current ranks unindexed meanwhile if it rewrites many.

    Readers get the same rows, only slower. Indexes that an interrupted run left out are built here too.
    """
    coming = {"source": draft.source, "edition_ids": draft.edition_ids, "as_of": as_of}
    ranks = execute(db, "history/coming_ranks.sql", **coming).one()
    if ranks.coming >= max(FEWEST_FOR_BULK, SHARE_FOR_BULK * ranks.held):
        execute(db, "history/drop_rank_indexes.sql")
        db.commit()
    yield
    db.commit()
    if not execute(db, "select to_regclass('scores.current_rank_rank_idx')").scalar():
        with locked(db, "ranks"):
            execute(db, "history/rank_indexes.sql")


def _current(db: Connection, source: str) -> set[tuple[int, int]]:
    sql = "select edition_id, series_id from scores.current where source = :source"
    return {(edition_id, series_id) for edition_id, series_id in execute(db, sql, source=source)}
