"""Checks each new delivery's loaded rows: by each table's suite, by the user's, and against earlier deliveries."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import digest
from claimwatch.errors import Blocked
from claimwatch.quality.drift import drift_checks
from claimwatch.quality.file_sets import file_set_checks, files_of_sets
from claimwatch.quality.own_suites import own_suites
from claimwatch.quality.same_members import same_member_checks
from claimwatch.quality.suites import Check, failure, run_suite
from claimwatch.quality.table_suites import Suite, column_sql, run_on_rows, suite_of
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source, Table
from claimwatch.warehouse.statements import execute

STAGE = "loaded"


def check_loaded(db: Connection, source: Source, settings: Settings, as_of: date) -> Blocked | None:
    """Check the new, changed and blocked deliveries up to the date, in the caller's transaction. Gives what blocks."""
    sql = "select * from ledger.live_file where source = :source and known_on <= :as_of order by precedence"
    files = execute(db, sql, source=source.name, as_of=as_of).all()
    passed = set(execute(db, "quality/passed_inputs.sql", source=source.name).scalars())
    # Any delivery up to the date may bring a table that the source needs.
    tables = {file.raw_table for file in files}
    lacking = [table.name for table in source.tables if table.required and table.name not in tables]
    earlier: list[Row[Any]] = []
    inputs, in_sets, remedies = [digest(lacking)], files_of_sets(db, source), []
    for delivered_on, own in groupby(files, lambda file: file.delivered_on):
        new = list(own)
        inputs.append(digest(inputs[-1], [file.file_id for file in in_sets[delivered_on] or new]))
        if inputs[-1] not in passed:
            delivery = Delivery(db, source, settings, earlier, new)
            checks = [*delivery.needs(lacking), *delivery.contents()]
            checks += file_set_checks(db, source, in_sets[delivered_on], {file.raw_table for file in earlier + new})
            judged = run_suite(db, source.name, STAGE, delivered_on, inputs[-1], checks)
            remedies += delivery.remedy(judged)
        earlier += new
    execute(db, "quality/forget_others.sql", source=source.name, inputs=inputs, as_of=as_of)
    blocked = failure(db, source.name, STAGE, inputs)
    return blocked and Blocked(" ".join([str(blocked), *remedies[:1]]))


@dataclass(frozen=True)
class Delivery:
    db: Connection
    source: Source
    settings: Settings
    earlier: list[Row[Any]]
    new: list[Row[Any]]

    def needs(self, lacking: list[str]) -> Iterator[Check]:
        for table in self.source.tables:
            if table.required:
                need = f"needs a file named like {table.usual_name}; add it to the inbox"
                yield Check(table.name, need, int(table.name in lacking), _rows(_of(table, self.new)))

    def contents(self) -> Iterator[Check]:
        suites, known = own_suites(self.settings), defaultdict(list)
        for file in self.earlier + self.new:
            known[file.raw_table].append(file.file_id)
        delivery = {"source": self.source.name, "delivered_on": self.new[0].delivered_on}
        is_accepted = execute(self.db, "quality/is_accepted.sql", file_ids=_ids(self.new), **delivery).scalar()
        for table in self.source.tables:
            for check in self._of_table(table, suites, known) if _of(table, self.new) else []:
                yield replace(check, severity="warning") if is_accepted and check.can_be_accepted else check

    def remedy(self, judged: list[Check]) -> list[str]:
        """For blocks that an acceptance lifts."""
        blocks = (check for check in judged if check.severity == "block" and not check.passed)
        suites = " and ".join(sorted({check.suite for check in blocks if check.can_be_accepted}))
        day = self.new[0].delivered_on
        name, path = (f"The delivery of {day}", f"/{day}") if day else ("The undated delivery", "")
        command = f"claimwatch accept {self.source.name}{path}"
        return [f"{name} fails {suites}. Mend or remove it; or, if this is meant, run `{command}`."] if suites else []

    def _of_table(self, table: Table, suites: list[Suite], known: dict[str, list[int]]) -> Iterator[Check]:
        db, new = self.db, _of(table, self.new)
        columns = column_sql(db, table, known)
        found = run_on_rows(db, suite_of(table, is_empty=not _rows(new)), columns, _ids(new))
        for check in found:
            if not table.second_id or check.check_name != table.second_id[1]:
                yield check
            elif check.observed:  # it is advice, so it has no row when it passes
                yield replace(check, severity="block" if check.observed > check.rows_checked / 2 else "warning")
        own = (suite for suite in suites if suite.table == table.name)
        doubts = [check for suite in own for check in run_on_rows(db, suite, columns, _ids(new))]
        doubts += same_member_checks(db, table, known[table.name])
        for check in drift_checks(db, table, _of(table, self.earlier), new, found):
            doubts.append(replace(check, severity=self.settings.quality.unlike_delivery))
        yield from (replace(check, can_be_accepted=True) for check in doubts)


def _of(table: Table, files: list[Row[Any]]) -> list[Row[Any]]:
    return [file for file in files if file.raw_table == table.name]


def _ids(files: list[Row[Any]]) -> list[int]:
    return [file.file_id for file in files]


def _rows(files: list[Row[Any]]) -> int:
    return sum(file.rows_loaded for file in files)
