"""Writes a version of a score table as its changes from the series' last version."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.bundle import RESULTS_VERSION
from claimwatch.history.ranks import blocks, ranks_by_slot
from claimwatch.history.table import ScoreTable
from claimwatch.quality.suites import Check
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, fragment, identifier, integers

Compute = Callable[[np.ndarray], Iterable[pd.DataFrame]]


@dataclass(frozen=True)
class ScoreVersion:
    series_id: int
    edition_id: int


@dataclass
class ScoreWriter:
    """The versions of one draft, written in the caller's transaction and under the source's lock."""

    db: Connection
    source: str
    written: list[ScoreVersion] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def put_rows(self, table: ScoreTable, model_id: str | None, rows: pd.DataFrame) -> ScoreVersion:
        """A version of exactly these rows; for tables that are cheap to work out whole."""
        return self.put_changed(table, model_id, rows, lambda changed: [changed])

    def put_changed(
        self,
        table: ScoreTable,
        model_id: str | None,
        inputs: pd.DataFrame,
        compute: Callable[[pd.DataFrame], Iterable[pd.DataFrame]],
    ) -> ScoreVersion:
        """A version with one row for each row of `inputs`, which holds all that it depends on, the model aside.

        `compute` is given the inputs whose rows are not stored yet, and yields those rows under the same index.
        """
        wanted = pd.Series(fingerprints_of(inputs), inputs.index, name="fingerprint")
        return self.put(
            table,
            model_id,
            wanted.to_numpy(),
            lambda new: (rows.join(wanted) for rows in compute(inputs[wanted.isin(new)])),
        )

    def put_once(self, table: ScoreTable, inputs: str, compute: Callable[[], pd.DataFrame]) -> ScoreVersion:
        """A version whose rows are worked out only if these inputs, which name all that they depend on, are new."""

        def write(version: ScoreVersion, slots: int) -> None:
            rows = compute()
            rows = rows.assign(fingerprint=fingerprints_of(rows))
            wanted = rows["fingerprint"]
            self._write(table, version, slots, wanted.to_numpy(), lambda new: [rows[wanted.isin(new)]])

        return self._version(table, None, inputs, write)

    def put(self, table: ScoreTable, model_id: str | None, wanted: np.ndarray, compute: Compute) -> ScoreVersion:
        """A version with one row for each wanted fingerprint.

        A fingerprint is a 64-bit hash of all that its row depends on, the model aside. `compute` is given
        the ones that are not stored yet, and yields their rows with a `fingerprint` column.
        """
        content = hashlib.sha256(np.sort(wanted).data).hexdigest()
        return self._version(table, model_id, content, partial(self._write, table, wanted=wanted, compute=compute))

    def _version(
        self, table: ScoreTable, model_id: str | None, content: str, write: Callable[[ScoreVersion, int], None]
    ) -> ScoreVersion:
        """The version that has this content, written first if it is new."""
        series = {"source": self.source, "sheet": table.name, "model_id": model_id, "version": RESULTS_VERSION}
        series_id, slots = execute(self.db, "history/series.sql", **series).one()
        names = {"series_id": series_id, "content": content}
        find = "select edition_id from scores.edition where (series_id, content) = (:series_id, :content)"
        edition_id = execute(self.db, find, **names).scalar()
        if edition_id is None:
            edition_id = execute(self.db, "history/add_version.sql", **names).scalar_one()
            write(ScoreVersion(series_id, edition_id), slots)
        self.written.append(ScoreVersion(series_id, edition_id))
        return self.written[-1]

    def _write(
        self, table: ScoreTable, version: ScoreVersion, first_slot: int, wanted: np.ndarray, compute: Compute
    ) -> None:
        params = {"table": identifier(table.stored_in), **vars(version)}
        kept, new = self._retire(table, wanted, params)
        parts, slots = [kept], first_slot
        for rows in compute(new) if len(new) else []:
            placed = rows.assign(series_id=version.series_id, added_in=version.edition_id)
            stored = pa.Table.from_pandas(placed.assign(slot=slots + np.arange(len(rows))), preserve_index=False)
            copy.write(self.db, table.stored_in, stored)
            parts.append(stored.select(kept.column_names).cast(kept.schema))
            slots += len(rows)
        if slots > first_slot * 1.1:  # the planner would otherwise take a new series for an empty one
            execute(self.db, "analyze (skip_locked) :table (series_id, slot, added_in, removed_in)", **params)
        self._check(table, len(wanted), params)
        ranks = ranks_by_slot(pa.concat_tables(parts), table.key, slots) if table.is_ranked else np.zeros(0)
        for some in blocks(version.edition_id, ranks):
            copy.write(self.db, "scores.rank_block", some)
        counts = {"slots": slots, "row_count": len(wanted), "ranked_count": int(ranks.max(initial=0))}
        execute(self.db, "history/close_version.sql", **counts, **params)

    def _retire(self, table: ScoreTable, wanted: np.ndarray, params: dict[str, Any]) -> tuple[pa.Table, np.ndarray]:
        """End the stored rows that are not wanted. Gives what ranks the rest, and the fingerprints not stored."""
        columns = ["slot", "score", *table.key] if table.is_ranked else ["slot"]
        held = copy.read_arrow(self.db, "history/held.sql", columns=identifier(*columns), **params)
        if not len(held):
            return held.select(columns), wanted
        stored = pd.Index(held["fingerprint"].to_numpy())
        stays = stored.isin(wanted)
        execute(self.db, "history/retire.sql", slots=integers(held["slot"].to_numpy()[~stays]), **params)
        return held.select(columns).filter(stays), wanted[~pd.Index(wanted).isin(stored)]

    def _check(self, table: ScoreTable, wanted: int, params: dict[str, Any]) -> None:
        faults = "".join(f", count(*) filter (where {condition})" for condition in table.faults.values())
        sql = """
            select count(*), count(distinct hash_record_extended(row(:key), 0)) :faults
            from :table where series_id = :series_id and removed_in is null
        """
        rows, keys, *counts = execute(self.db, sql, key=identifier(*table.key), faults=fragment(faults), **params).one()
        found = {"has missing or extra rows": abs(rows - wanted), "has a repeated key": rows - keys}
        found |= dict(zip(table.faults, counts, strict=True))
        self.checks += [Check(table.name, name, count, rows) for name, count in found.items()]


def fingerprints_of(rows: pd.DataFrame) -> np.ndarray:
    """A 64-bit hash of each row's values."""
    return pd.util.hash_pandas_object(rows, index=False).to_numpy().view(np.int64)
