"""Works out whose rows a date's scoring must look at, and cuts those members into shards.

The series hold the rows of the last scoring, whatever its date. A member is due if anything can differ since: what is
known of them, a date that their rows count from, or the basis of a whole part, such as its model. Their fingerprints
then tell what does differ. They stay due until their shard commits, so a scoring that stops halfway loses nothing.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.registry import Model
from claimwatch.scorers.parts import Part, parts
from claimwatch.warehouse.statements import execute, fragment, render

if TYPE_CHECKING:
    from claimwatch.history.versions import ScoreWriter

EVERYONE = "select member_id from core.news where source = :source"
WHOLE = "select cast(null as text) as member_id"
LAST = ("build_number", "as_of", "data_date", "enrolment_date")


@dataclass(frozen=True)
class Scoring:
    """A snapshot's scoring by some models."""

    snapshot: Snapshot
    models: dict[str, Model]

    @classmethod
    def under_way(cls, snapshot: Snapshot) -> "Scoring | None":
        """The one that was last planned, unless that was of other files or for another date."""
        if not (last := _last(snapshot)):
            return None
        models = {name: Model(snapshot.db, id_, date.fromisoformat(day)) for name, id_, day in last.models}
        scoring = cls(snapshot, models)
        return scoring if scoring.inputs == last.inputs else None

    @cached_property
    def parts(self) -> list[Part]:
        return list(parts(self.snapshot, self.models))

    @cached_property
    def inputs(self) -> str:
        """Two scorings with one name give the same rows."""
        return digest(self.snapshot.inputs, {part.name: part.basis for part in self.parts})

    def plan(self) -> list[int]:
        """In the caller's transaction, under the source's lock. Gives the shards that are due."""
        snapshot, last = self.snapshot, _last(self.snapshot)
        if not last or last.inputs != self.inputs:
            self._gather(last)
        sql = "select distinct shard from scores.due where source = :source order by shard"
        return list(execute(snapshot.db, sql, **snapshot.params).scalars())

    def score(self, shard: int, writer: "ScoreWriter", only: str | None = None) -> None:
        """Put the rows that a shard is due, or those of one part, in the caller's transaction."""
        take = """
            delete from scores.due where (source, shard) = (:source, :shard) and part = coalesce(:only, part)
            returning part, members
        """
        due = dict(execute(self.snapshot.db, take, source=self.snapshot.source.name, shard=shard, only=only).all())
        for part in self.parts:
            if part.name in due:
                part.score(self.snapshot.of(due[part.name]), writer)

    def _gather(self, last: Row[Any] | None) -> None:
        snapshot, db = self.snapshot, self.snapshot.db
        params = snapshot.params | {f"last_{name}": getattr(last, name, None) for name in LAST}
        params |= {
            "enrolment_date": snapshot.enrolment_date,
            "run_out_days": snapshot.source.run_out_days,
            "first_delivery": min(snapshot.deliveries, default=None),
        }
        wanted = defaultdict(list)
        for part in self.parts:
            if not last or last.bases.get(part.name) != part.basis:
                wanted[EVERYONE if part.is_by_member else WHOLE].append(part.name)
            elif part.is_by_member:
                for sql in filter(None, ["due/news.sql", part.moved_by_dates]):
                    wanted[sql].append(part.name)
        execute(db, "due/begin.sql", parts=[part.name for part in self.parts], **params)
        for sql, names in wanted.items():
            execute(db, "due/add.sql", parts=names, members=fragment(render(db, sql, **params)))
        execute(
            db,
            "due/shards.sql",
            inputs=self.inputs,
            models=json.dumps([(name, own.model_id, str(own.dated_on)) for name, own in self.models.items()]),
            bases=json.dumps({part.name: part.basis for part in self.parts}),
            shard_members=snapshot.settings.operations.shard_members,
            **params,
        )


def _last(snapshot: Snapshot) -> Row[Any] | None:
    return execute(snapshot.db, "select * from scores.scoring where source = :source", **snapshot.params).first()
