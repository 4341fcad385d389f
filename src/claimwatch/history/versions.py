"""Writes a version of a score table as its changes from the series' last version.

Shards put their members' rows into the series' open version, which no reader sees. Then one process closes it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection

from claimwatch.bundle import RESULTS_VERSION
from claimwatch.core.snapshot import Snapshot
from claimwatch.history.ranks import rank
from claimwatch.history.table import ScoreTable
from claimwatch.quality.suites import Check
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, fragment, identifier, integers, render

Compute = Callable[[np.ndarray], Iterable[pd.DataFrame]]
MISCOUNTED, REPEATED = "has missing or extra rows", "has a repeated key"


@dataclass(frozen=True)
class ScoreVersion:
    series_id: int
    edition_id: int
    changes: object = None
    """If it was closed just now, the query of sql/history/changes.sql for it."""
    is_first: bool = False
    """Whether those changes are all its rows."""


@dataclass(frozen=True)
class ScoreWriter:
    """Writes in the caller's transaction."""

    db: Connection
    source: str
    shared: Connection | None = None
    """For a shard, a connection that commits at once what other shards must see: series, versions and slots taken."""
    shard: str | None = None
    """The only members whose rows are replaced."""
    faults: Counter[tuple[str, str]] = field(default_factory=Counter)
    closed: dict[ScoreTable, ScoreVersion] = field(default_factory=dict)

    def of(self, snapshot: Snapshot) -> "ScoreWriter":
        """The writer for the rows of a snapshot's members."""
        return replace(self, shard=snapshot.params["shard"])

    def series_id(self, table: ScoreTable, model_id: str | None) -> int:
        series = {"source": self.source, "sheet": table.name, "model_id": model_id, "version": RESULTS_VERSION}
        return self._at_once("history/series.sql", **series)

    def put_rows(self, table: ScoreTable, model_id: str | None, rows: pd.DataFrame) -> None:
        """Exactly these rows; for those that are cheap to work out again."""
        self.put_changed(table, model_id, rows, lambda changed: [changed])

    def put_changed(
        self,
        table: ScoreTable,
        model_id: str | None,
        inputs: pd.DataFrame,
        compute: Callable[[pd.DataFrame], Iterable[pd.DataFrame]],
    ) -> None:
        """One row for each row of `inputs`, which holds all that it depends on, the model aside.

        `compute` is given the inputs whose rows are not stored yet, and yields those rows under the same index.
        """
        wanted = pd.Series(fingerprints_of(inputs), inputs.index, name="fingerprint")
        self.put(
            table,
            model_id,
            wanted.to_numpy(),
            lambda new: (rows.join(wanted) for rows in compute(inputs[wanted.isin(new)])),
        )

    def put(self, table: ScoreTable, model_id: str | None, wanted: np.ndarray, compute: Compute) -> None:
        """One row for each wanted fingerprint.

        A fingerprint is a 64-bit hash of all that its row depends on, the model aside. `compute` is given
        the ones that are not stored yet, and yields their rows with a `fingerprint` column.
        """
        of_shard = render(self.db, "core.in_shard(member_id, :shard)", shard=self.shard) if self.shard else "true"
        params = self._params(table, model_id) | {"of_shard": fragment(of_shard)}
        held = copy.read(self.db, "history/held.sql", **params)
        ended, new = (
            held["slot"][~held["fingerprint"].isin(wanted)],
            wanted[~pd.Index(wanted).isin(held["fingerprint"])],
        )
        if not len(ended) and not len(new):
            return
        edition_id = self._at_once("history/open_version.sql", **params)
        execute(self.db, "history/retire.sql", edition_id=edition_id, slots=integers(ended), **params)
        take = "update scores.series set slots = slots + :count where series_id = :series_id returning slots - :count"
        first_slot = slot = self._at_once(take, count=len(new), **params)
        for rows in compute(new) if len(new) else []:
            placed = rows.assign(series_id=params["series_id"], added_in=edition_id, slot=slot + np.arange(len(rows)))
            copy.write(self.db, table.stored_in, placed)
            slot += len(rows)
        if len(new) > first_slot / 10:  # the planner would otherwise take a new series for an empty one
            execute(self.db, "analyze (skip_locked) :table (series_id, slot, added_in, removed_in)", **params)
        self._check(table, len(wanted), params)

    def close(self, table: ScoreTable, model_id: str | None) -> ScoreVersion:
        """The version with all that has been put, ranked; or the last one, if nothing has changed."""
        params = self._params(table, model_id)
        last = execute(self.db, "history/last_version.sql", **params).one()
        version = ScoreVersion(params["series_id"], last.edition_id)
        if last.is_followed or not last.edition_id:
            params |= {"edition_id": self._at_once("history/open_version.sql", **params)}
            params |= {"first_slot": last.slots, "slots": last.slots_now}
            params |= {"changes": fragment(render(self.db, "history/changes.sql", **params))}
            execute(self.db, "history/close_version.sql", last_content=last.content, last_rows=last.row_count, **params)
            if table.is_ranked:
                rank(self.db, table, last.edition_id, params)
            version = ScoreVersion(params["series_id"], params["edition_id"], params["changes"], not last.edition_id)
        self.closed[table] = version
        return version

    def checks(self) -> list[Check]:
        """The faults that were found, among the rows of the closed versions."""
        sql = "select row_count from scores.edition where edition_id = :edition_id"
        rows = {table.name: execute(self.db, sql, **vars(own)).scalar_one() for table, own in self.closed.items()}
        named = [(table.name, name) for table in self.closed for name in (MISCOUNTED, REPEATED, *table.faults)]
        return [Check(*key, self.faults[key], rows.get(key[0], 0)) for key in dict.fromkeys([*named, *+self.faults])]

    def _params(self, table: ScoreTable, model_id: str | None) -> dict[str, Any]:
        return {"table": identifier(table.stored_in), "series_id": self.series_id(table, model_id)}

    def _at_once(self, sql: str, **params: Any) -> int:
        found = execute(self.shared or self.db, sql, **params).scalar_one()
        if self.shared:
            self.shared.commit()
        return found

    def _check(self, table: ScoreTable, wanted: int, params: dict[str, Any]) -> None:
        faults = "".join(f", count(*) filter (where {condition})" for condition in table.faults.values())
        sql = """
            select count(*), count(distinct hash_record_extended(row(:key), 0)) :faults
            from :table where series_id = :series_id and removed_in is null and :of_shard
        """
        rows, keys, *counts = execute(self.db, sql, key=identifier(*table.key), faults=fragment(faults), **params).one()
        found = {MISCOUNTED: abs(rows - wanted), REPEATED: rows - keys} | dict(zip(table.faults, counts, strict=True))
        self.faults.update({(table.name, name): count for name, count in found.items()})


def fingerprints_of(rows: pd.DataFrame) -> np.ndarray:
    """A 64-bit hash of each row's values."""
    return pd.util.hash_pandas_object(rows, index=False).to_numpy().view(np.int64)
