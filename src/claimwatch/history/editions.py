"""Writes an edition of a sheet as its changes from the series' last edition."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection

from claimwatch.history.sheet import Sheet
from claimwatch.quality.suites import Check
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, fragment, identifier, integers


@dataclass(frozen=True)
class Edition:
    series_id: int
    edition_id: int


@dataclass
class Editions:
    """The editions of one draft, written in the caller's transaction and under the source's lock."""

    db: Connection
    source: str
    written: list[Edition] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def put_rows(self, sheet: Sheet, model_id: str | None, rows: pd.DataFrame) -> Edition:
        """An edition of exactly these rows; for sheets that are cheap to work out whole."""
        rows = rows.assign(fingerprint=fingerprints_of(rows))
        wanted = rows["fingerprint"].to_numpy()
        return self.put(sheet, model_id, wanted, lambda new: [rows[rows["fingerprint"].isin(new)]])

    def put(
        self,
        sheet: Sheet,
        model_id: str | None,
        wanted: np.ndarray,
        compute: Callable[[np.ndarray], Iterable[pd.DataFrame]],
    ) -> Edition:
        """An edition with one row for each wanted fingerprint.

        A fingerprint is a 64-bit hash of all that its row depends on, the model aside. `compute` is given
        the ones that are not stored yet, and yields their rows with a `fingerprint` column.
        """
        series = execute(self.db, "history/series.sql", source=self.source, sheet=sheet.name, model_id=model_id)
        series_id, slots = series.one()
        names = {"series_id": series_id, "content": hashlib.sha256(np.sort(wanted).data).hexdigest()}
        find = "select edition_id from scores.edition where (series_id, content) = (:series_id, :content)"
        edition_id = execute(self.db, find, **names).scalar()
        if edition_id is None:
            edition_id = execute(self.db, "history/add_edition.sql", row_count=len(wanted), **names).scalar_one()
            params = {"table": identifier(sheet.table), "series_id": series_id, "edition_id": edition_id}
            added = self._add(sheet, self._retire(wanted, params), compute, slots, params)
            execute(self.db, "history/take_slots.sql", added=added, **params)
            self._check(sheet, len(wanted), params)
            if sheet.is_ranked:
                execute(self.db, "history/rank.sql", key=identifier(*sheet.key), slots=slots + added, **params)
        self.written.append(Edition(series_id, edition_id))
        return self.written[-1]

    def _retire(self, wanted: np.ndarray, params: dict[str, Any]) -> np.ndarray:
        """End the stored rows that are not wanted, and return the fingerprints that are not stored."""
        sql = "select slot, fingerprint from :table where series_id = :series_id and removed_in is null"
        held = copy.read(self.db, sql, **params)
        gone = held.loc[~held["fingerprint"].isin(wanted), "slot"]
        execute(self.db, "history/retire.sql", slots=integers(gone), **params)
        return wanted[~pd.Index(wanted).isin(held["fingerprint"])]

    def _add(
        self,
        sheet: Sheet,
        new: np.ndarray,
        compute: Callable[[np.ndarray], Iterable[pd.DataFrame]],
        first_slot: int,
        params: dict[str, Any],
    ) -> int:
        added = 0
        for rows in compute(new) if len(new) else []:
            slot = first_slot + added + np.arange(len(rows))
            placed = rows.assign(series_id=params["series_id"], added_in=params["edition_id"], slot=slot)
            copy.write(self.db, sheet.table, placed)
            added += len(rows)
        if added > first_slot / 10:  # the planner would otherwise take a new series for an empty one
            execute(self.db, "analyze :table (series_id, slot, added_in, removed_in)", **params)
        return added

    def _check(self, sheet: Sheet, wanted: int, params: dict[str, Any]) -> None:
        faults = "".join(f", count(*) filter (where {condition})" for condition in sheet.faults.values())
        sql = """
            select count(*), count(distinct hash_record_extended(row(:key), 0)) :faults
            from :table where series_id = :series_id and removed_in is null
        """
        rows, keys, *counts = execute(self.db, sql, key=identifier(*sheet.key), faults=fragment(faults), **params).one()
        found = {"has missing or extra rows": abs(rows - wanted), "has a repeated key": rows - keys}
        found |= dict(zip(sheet.faults, counts, strict=True))
        self.checks += [Check(sheet.name, name, count, rows) for name, count in found.items()]


def fingerprints_of(rows: pd.DataFrame) -> np.ndarray:
    """A 64-bit hash of each row's values."""
    return pd.util.hash_pandas_object(rows, index=False).to_numpy().view(np.int64)
