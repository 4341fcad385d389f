"""Checks that each set of files is complete, by its summary where it has one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.quality.suites import Check
from claimwatch.sources.declaration import RECORD_LENGTH, FileSet, Source
from claimwatch.warehouse.statements import execute, identifier

FILES = "The files"
LINE_END_BYTES = range(3)
"""A stated record length may count the line end."""
STATED = """
    select file_type, sum(records) as records, max(record_length) as record_length from :summary
    where file_id = any(:ids) group by file_type
"""


def files_of_sets(db: Connection, source: Source) -> dict[date | None, list[Row[Any]]]:
    """By delivery. A source whose files come in no sets has none."""
    files = defaultdict(list)
    for file in execute(db, "quality/file_sets.sql", source=source.name) if source.file_set else []:
        files[file.delivered_on].append(file)
    return files


def file_set_checks(db: Connection, source: Source, files: Sequence[Row[Any]], usual: set[str]) -> list[Check]:
    """For the files of one delivery. Without a summary, a set must have the required tables and the `usual` ones."""
    if not source.file_set:
        return []
    tables = {table.name: table for table in source.tables}
    needed = usual | {table.name for table in source.tables if table.required}
    sets: dict[str, dict[int, Row[Any]]] = defaultdict(dict)
    for file in files:
        path = PurePosixPath(source.name, file.path, file.part or "")
        name = (tables[file.raw_table].match(path.name) or {}).get("file_set", str(path.parent))
        sets[name][file.loaded_as] = file
    faults = [fault for name, own in sets.items() for fault in _faults(db, source.file_set, name, own, needed)]
    # Results are replaced by subject, so a check that passes takes the place of faults that are mended.
    return faults or [Check(FILES, "come in complete sets", 0, len(sets))]


def _faults(
    db: Connection, file_set: FileSet, name: str, files: dict[int, Row[Any]], needed: set[str]
) -> Iterator[Check]:
    rows = execute(db, STATED, summary=identifier(f"raw.{file_set.summary}"), ids=list(files))
    stated = {row.file_type: row for row in rows}
    if not stated:
        yield Check(FILES, f"of {name} have no summary, so their counts are not checked", 1, len(files), "warning")
    for table, file_type in file_set.file_types.items():
        own = [file for file in files.values() if file.raw_table == table]
        counts, summary = [file.records for file in own], stated.get(file_type)
        if not own and not summary:
            words = f"of {name} lack {file_type}; add it, with no rows if there are none"
            yield Check(FILES, words, 1, len(files), "block" if table in needed else "warning")
        elif not summary or not (own or summary.records):
            continue
        elif not own:
            words = f"of {name} lack {file_type}, in which their summary counts {summary.records:,} records"
            yield Check(FILES, words, 1, len(files))
        # A file may have been split, or kept in two formats.
        elif sum(counts) != summary.records and set(counts) != {summary.records}:
            words = f"of {name}: {file_type} should have {summary.records:,} records, by their summary"
            yield Check(FILES, words, sum(counts), sum(counts), low=summary.records, high=summary.records)
        elif summary.record_length:
            for length in filter(None, (_record_length(db, file) for file in own)):
                if summary.record_length - length not in LINE_END_BYTES:
                    words = f"of {name}: {file_type} should have a record length of {summary.record_length}"
                    yield Check(FILES, f"{words}, by their summary", length, sum(counts))


def _record_length(db: Connection, file: Row[Any]) -> int | None:
    sql = "select :length from :raw where file_id = :file_id limit 1"
    names = {"length": identifier(RECORD_LENGTH), "raw": identifier(f"raw.{file.raw_table}")}
    return execute(db, sql, file_id=file.loaded_as, **names).scalar() if file.records else None
