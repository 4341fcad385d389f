"""A source as it was known on one date."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, wraps
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection

from claimwatch.bundle import RESULTS_VERSION, digest
from claimwatch.settings import Settings
from claimwatch.sources import REFERENCE
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import avoiding, execute, texts

if TYPE_CHECKING:
    import pandas as pd

STRAY_GAP_DAYS = 14
T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    db: Connection
    source: Source
    settings: Settings
    as_of: date
    members: tuple[str, ...] | None = None
    """The only members whose rows it shows, in a shard. Its dates are still those of the whole source."""
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What `at` and the `shared` functions keep. A copy starts with none of it."""

    def at(self, as_of: date) -> "Snapshot":
        """The source on another date. The last one asked for is kept, with what it has read, for the next scorer."""
        if as_of == self.as_of:
            return self
        last = self.cache.get("other date")
        if not last or last.as_of != as_of:
            last = self.cache["other date"] = replace(self, as_of=as_of)
        return last

    def of(self, members: Iterable[str] | None) -> "Snapshot":
        """The rows of some members. As with `at`, the last one asked for is kept."""
        if members is None:
            return self
        last, listed = self.cache.get("shard"), tuple(members)
        if not last or last.members != listed:
            last = self.cache["shard"] = replace(self, members=listed)
        return last

    @cached_property
    def _files(self) -> list[Any]:
        sql = """
            select file_id, source, raw_table, delivered_on, known_on from ledger.live_file
            where (source = :source and known_on <= :as_of) or source = :reference order by file_id
        """
        return list(execute(self.db, sql, source=self.source.name, as_of=self.as_of, reference=REFERENCE))

    @property
    def file_ids(self) -> list[int]:
        """The files that it may draw on, code tables included."""
        return [file.file_id for file in self._files]

    @property
    def _own_files(self) -> list[Any]:
        return sorted((file for file in self._files if file.source == self.source.name), key=lambda file: file.known_on)

    @property
    def deliveries(self) -> list[date]:
        return sorted({file.delivered_on for file in self._own_files if file.delivered_on})

    @property
    def reference_ids(self) -> list[int]:
        return [file.file_id for file in self._files if file.source == REFERENCE]

    @property
    def first_deliveries(self) -> dict[str, date]:
        """For each table that has had a dated delivery, the first."""
        dated = (file for file in reversed(self._own_files) if file.raw_table and file.delivered_on)
        return {file.raw_table: file.delivered_on for file in dated}

    @property
    def history_until(self) -> dict[int, date]:
        """For each file, the first dated delivery of its table, if there has been one."""
        first = self.first_deliveries
        return {file.file_id: first[file.raw_table] for file in self._own_files if file.raw_table in first}

    @cached_property
    def member_history_until(self) -> date | None:
        """Several tables may speak of members, so their history runs to the last of those tables' first deliveries."""
        dates = {"files": list(self.history_until), "first_deliveries": list(self.history_until.values())}
        return execute(self.db, "timeline/member_history.sql", **dates, **self.params).scalar()

    @property
    def month_begun(self) -> date:
        """The first day of the month by which each of its tables had come. An earlier model would be blind to one."""
        first = {file.raw_table: file.known_on for file in reversed(self._own_files) if file.raw_table}
        return max([self.as_of.replace(day=1), *first.values()])

    @cached_property
    def data_date(self) -> date | None:
        """The as-of date, or the last date of service if that is earlier. None without a calendar."""
        if not self.source.has_calendar:
            return None
        days = execute(self.db, "timeline/service_days.sql", source=self.source.name, as_of=self.as_of)
        return min(self.as_of, last_service_date([(day, claims) for day, claims in days]) or self.as_of)

    @cached_property
    def enrolment_date(self) -> date | None:
        """The day whose enrolment decides who is on the lists. Rosters may run ahead of claims, or behind them."""
        return self.data_date and execute(self.db, "timeline/enrolment_date.sql", **self.params).scalar_one()

    @cached_property
    def inputs(self) -> str:
        """Names all that it can see. Two snapshots with one name give the same results."""
        built = tuple(execute(self.db, "timeline/built.sql", **self.params).first() or ())
        shared = self.settings.model_dump(include={"history_lag_days", "seed"})
        return digest(self.source.name, self.file_ids, built, self.data_date, shared, RESULTS_VERSION)

    @cached_property
    def params(self) -> dict[str, Any]:
        """What every query over the snapshot may bind."""
        shard = None if self.members is None else texts(self.members)
        return {"source": self.source.name, "as_of": self.as_of, "data_date": self.data_date, "shard": shard}

    def planning(self) -> AbstractContextManager[None]:
        """For queries on a shard. Inside a nested loop, Postgres would go through its list of members for each row."""
        return nullcontext() if self.members is None else avoiding(self.db, "nestloop")

    def read(self, sql: str, /, **params: Any) -> "pd.DataFrame":
        from claimwatch.warehouse import copy

        with self.planning():
            return copy.read(self.db, sql, **self.params | params)


def shared(read: Callable[..., T]) -> Callable[..., T]:
    """Keeps a result for as long as its snapshot lives, so that a later step reads nothing again."""

    @wraps(read)
    def remembered(snapshot: Snapshot, *arguments: Any) -> T:
        if (key := (read, *arguments)) not in snapshot.cache:
            snapshot.cache[key] = read(snapshot, *arguments)
        return snapshot.cache[key]

    return remembered


def last_service_date(newest_first: list[tuple[date, int]]) -> date | None:
    """The last day with claims, passing over a few strays that a gap cuts off from all the rest."""
    total = sum(claims for _, claims in newest_first)
    strays_allowed = min(max(2, total // 10_000), total // 10)
    last, later = (newest_first[0][0] if newest_first else None), 0
    for (day, claims), (day_before, _) in pairwise(newest_first):
        later += claims
        if later > strays_allowed:
            break
        if (day - day_before).days > STRAY_GAP_DAYS:
            last = day_before
    return last
