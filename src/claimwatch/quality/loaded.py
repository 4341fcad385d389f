"""The suite for loaded tables, drawn from a source's declaration: volume, keys, references and warnings."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from itertools import groupby
from statistics import median
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import digest
from claimwatch.errors import Blocked
from claimwatch.quality.file_sets import file_set_checks, files_of_sets
from claimwatch.quality.suites import Check, failure, run_suite
from claimwatch.sources.declaration import Source, Table
from claimwatch.warehouse.statements import execute, fragment, identifier, render

USUAL_VOLUME_FACTOR = 5
USUAL_VOLUME_DELIVERIES = 8
REPEATED_KEY = "count(*) - count(distinct hash_record_extended(row(:key), 0))"
IS_KNOWN = ":column in (select distinct :column from :parent where file_id = any(cast(:file_ids as int[])))"


def check_loaded(db: Connection, source: Source, as_of: date) -> Blocked | None:
    """Check the new and changed deliveries up to the date, in the caller's transaction, and give what blocks any."""
    sql = "select * from ledger.live_file where source = :source and known_on <= :as_of order by precedence"
    files = execute(db, sql, source=source.name, as_of=as_of).all()
    done = "select distinct inputs from ledger.check_result where source = :source and stage = 'loaded'"
    checked = set(execute(db, done, source=source.name).scalars())
    # Any delivery up to the date may bring a table that the source needs.
    lacking = [table.name for table in source.tables if table.required and not _volumes(table, files)]
    so_far: list[Row[Any]] = []
    inputs, in_sets = [digest(lacking)], files_of_sets(db, source)
    for delivered_on, delivery in groupby(files, lambda file: file.delivered_on):
        new = list(delivery)
        inputs.append(digest(inputs[-1], [file.file_id for file in in_sets[delivered_on] or new]))
        if inputs[-1] not in checked:
            checks = [check for table in source.tables for check in _checks(db, table, so_far, new, lacking)]
            checks += file_set_checks(db, source, in_sets[delivered_on], {file.raw_table for file in so_far + new})
            run_suite(db, source.name, "loaded", delivered_on, inputs[-1], checks)
        so_far += new
    execute(db, "quality/forget_others.sql", source=source.name, inputs=inputs, as_of=as_of)
    return failure(db, source.name, "loaded", inputs)


def _checks(
    db: Connection, table: Table, earlier: list[Row[Any]], new: list[Row[Any]], lacking: list[str]
) -> Iterator[Check]:
    volumes = _volumes(table, earlier)
    rows = sum(_volumes(table, new))
    if table.required:
        need = f"needs a file named like {table.usual_name}; add it to the inbox"
        yield Check(table.name, need, int(table.name in lacking), rows)
    if not rows:
        return
    if len(volumes) >= USUAL_VOLUME_DELIVERIES:
        usual = median(volumes[-USUAL_VOLUME_DELIVERIES:])
        low, high = usual / USUAL_VOLUME_FACTOR, usual * USUAL_VOLUME_FACTOR
        yield Check(table.name, "rows unlike the usual number", rows, rows, "warning", low, high)
    faults = {name: f"count(*) filter (where {condition})" for name, condition in table.warnings.items()}
    if table.key:
        faults["repeated key"] = render(db, REPEATED_KEY, key=identifier("file_id", *table.key))
    second_id, advice = table.second_id or ("", "")
    for column, parent in table.references.items():
        file_ids = [file.file_id for file in earlier + new if file.raw_table == parent]
        is_known = partial(render, db, IS_KNOWN, parent=identifier(f"raw.{parent}"), file_ids=file_ids)
        unknown = f"not ({is_known(column=identifier(column))})"
        faults[f"{column} not in {parent}"] = f"count(*) filter (where {unknown})"
        if second_id:
            faults[advice] = f"count(*) filter (where {unknown} and {is_known(column=identifier(second_id))})"
    if faults:
        counts = execute(
            db,
            "select :counts from :raw where file_id = any(:file_ids)",
            counts=fragment("\n,".join(faults.values())),
            raw=identifier(f"raw.{table.name}"),
            file_ids=[file.file_id for file in new if file.raw_table == table.name],
        ).one()
        for name, n in zip(faults, counts, strict=True):
            if name != advice:
                yield Check(table.name, name, n, rows, "warning")
            elif n:
                yield Check(table.name, name, n, rows, "block" if n > rows / 2 else "warning")


def _volumes(table: Table, files: Sequence[Row[Any]]) -> list[int]:
    own = (file for file in files if file.raw_table == table.name)
    return [sum(file.rows_loaded for file in group) for _, group in groupby(own, lambda file: file.known_on)]
