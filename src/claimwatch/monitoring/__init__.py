"""Sets published scores against what followed, and today's rows against the training rows.

The work goes by month: everything is judged as of the first published date of the newest published month. So most
nights find nothing due, and the result depends on which dates were published, never on their order.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import ClaimwatchError, Unavailable
from claimwatch.scorers import scorer, scorers_of
from claimwatch.warehouse.connection import explained
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Piece:
    subject: str
    inputs: str
    module: str
    """Has `update(snapshot, versions)`. Imported only when due, as it loads the learning libraries."""
    snapshot: Snapshot
    versions: list[Row[Any]]


def monitor(snapshot: Snapshot) -> None:
    """Bring the source's monitoring up to date, under its lock. A failure becomes a warning, and is tried again."""
    db, source = snapshot.db, snapshot.source.name
    done = execute(db, "select subject, inputs from scores.monitored where source = :source", source=source).all()
    due = [piece for piece in _pieces(snapshot) if (piece.subject, piece.inputs) not in done]
    for piece in due:
        outcome: dict[str, str | None] = {"inputs": piece.inputs, "problem": None}
        try:
            with explained(debug=snapshot.settings.debug):
                import_module(f"{__name__}.{piece.module}").update(piece.snapshot, piece.versions)
        except Unavailable:
            raise
        except ClaimwatchError as error:
            db.rollback()
            outcome = {"inputs": None, "problem": str(error)}
        execute(db, "monitoring/record.sql", source=source, subject=piece.subject, **outcome)
        db.commit()
    if due:
        found = "select concat_ws(': ', source, scorer, message) from reporting.warning where source = :source"
        for warning in execute(db, found, source=source).scalars():
            log.warning("%s", warning)


def _pieces(snapshot: Snapshot) -> Iterator[Piece]:
    source, scorers = snapshot.source, scorers_of(snapshot.source.name)
    versions = execute(snapshot.db, "monitoring/versions.sql", source=source.name, scorers=scorers).all()
    if not versions:
        return
    newest_month = versions[-1].as_of.replace(day=1)
    judged = snapshot.at(min(version.as_of for version in versions if version.as_of >= newest_month))
    if source.has_calendar:
        yield Piece("volume", judged.inputs, "volume", judged, [])
    for name in scorers:
        own = [version for version in versions if version.scorer == name]
        # Without a calendar, the rows that are scored are the training rows, and no later ones can drift.
        for first in first_of_each_month(own, "as_of") if source.has_calendar else []:
            subject = f"{name} drift in {first.as_of:%Y-%m}"
            yield Piece(subject, digest(first.as_of, first.draft_id), "drift", snapshot.at(first.as_of), [first])
        own = [version for version in own if version.as_of <= judged.as_of]
        if scorer(name).entity == "stay":
            inputs = list(dict.fromkeys(version.edition_id for version in own))
        elif scorer(name).outcome and source.has_calendar:
            own = first_of_each_month(own, "data_date")
            inputs = [(version.edition_id, version.data_date) for version in own]
        else:
            continue
        if own:
            yield Piece(f"{name} outcomes", digest(judged.inputs, inputs), "outcomes", judged, own)


def first_of_each_month(oldest_first: list[Row[Any]], dated_by: str) -> list[Row[Any]]:
    firsts = {getattr(version, dated_by).replace(day=1): version for version in reversed(oldest_first)}
    return [firsts[month] for month in sorted(firsts)]
