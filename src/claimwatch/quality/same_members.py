"""Checks that the yearly files of a sample list the same people, less those who died."""

from collections.abc import Iterator

from sqlalchemy import Connection

from claimwatch.quality.suites import Check
from claimwatch.sources.declaration import Table
from claimwatch.warehouse.statements import execute, identifier

LEAST_TO_BLOCK = 100


def same_member_checks(db: Connection, table: Table, file_ids: list[int]) -> Iterator[Check]:
    """For all the table's files that are known by a delivery."""
    if not table.same_members_each_year:
        return
    for year in execute(db, "quality/same_members.sql", raw=identifier(f"raw.{table.name}"), file_ids=file_ids):
        is_another_sample = year.added > max(year.members / 2, LEAST_TO_BLOCK)
        added = f"of {year.year} lists people who are not in {year.year_before}, as another sample would"
        yield Check(table.name, added, year.added, year.members, "block" if is_another_sample else "warning")
        lost = f"of {year.year} lacks people who were alive in {year.year_before}"
        yield Check(table.name, lost, year.lost, year.members_before, "warning")
