"""Each table's suite of expectations, drawn from its declaration, and how a suite is run on a delivery's rows.

Types, required cells and lists of values are left out, since a row that breaks those is never loaded.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.quality.expectations import Expectation, expect, validate
from claimwatch.quality.suites import Check
from claimwatch.sources.declaration import Table
from claimwatch.warehouse.statements import column_types, fragment, identifier, render

LARGEST_AMOUNT = 10_000_000
BY_SECOND_ID = "known_by_another_id"
IS_KNOWN = ":column in (select distinct :column from :parent where file_id = any(cast(:file_ids as int[])))"


@dataclass(frozen=True)
class Suite:
    name: str
    table: str
    expectations: list[Expectation]

    def to_json(self) -> str:
        return json.dumps({"name": self.name, "expectations": self.expectations}, indent=2)


def suite_of(table: Table, *, is_empty: bool = False) -> Suite:
    has_rows = [] if table.may_be_empty else [expect("table_row_count_to_be_between", "no row is left", min_value=1)]
    return Suite(f"claimwatch.{table.name}", table.name, [*has_rows, *([] if is_empty else _on_rows(table))])


def unknown_name(column: str, parent: str) -> str:
    """The name of a reference's check."""
    return f"{column} not in {parent}"


def column_sql(db: Connection, table: Table, file_ids: Mapping[str, list[int]]) -> dict[str, str]:
    """The SQL of each column that a suite may name, given the files of each table that are known by then."""
    name = partial(render, db, ":name")
    stored = column_types(db, render(db, "select * from :raw", raw=identifier(f"raw.{table.name}")))
    columns = {each.headers[0]: name(name=identifier(each.name)) for each in table.columns if len(each.headers) == 1}
    columns |= {each: name(name=identifier(each)) for each in stored}
    columns |= {_flag(words): f"coalesce({condition}, false)" for words, condition in table.warnings.items()}
    if table.key:
        columns["key"] = render(db, "hash_record_extended(row(:key), 0)", key=identifier("file_id", *table.key))
    for column, parent in table.references.items():
        is_known = partial(render, db, IS_KNOWN, parent=identifier(f"raw.{parent}"), file_ids=file_ids.get(parent, []))
        unknown = f"not ({is_known(column=identifier(column))})"
        columns[_flag(unknown_name(column, parent))] = f"coalesce({unknown}, false)"
        if table.second_id:
            by_second_id = is_known(column=identifier(table.second_id[0]))
            columns[BY_SECOND_ID] = f"coalesce({unknown} and {by_second_id}, false)"
    return columns


def run_on_rows(db: Connection, suite: Suite, columns: dict[str, str], file_ids: list[int]) -> list[Check]:
    """Only the columns that the suite names are read."""
    from claimwatch.warehouse import copy

    if not suite.expectations:
        return []
    rows = copy.read(
        db,
        "select :columns from :raw where file_id = any(:file_ids)",
        columns=fragment("\n,".join(f'{columns[name]} as "{name}"' for name in _columns_read(suite, columns))),
        raw=identifier(f"raw.{suite.table}"),
        file_ids=file_ids,
    )
    checks = []
    for expectation, verdict in zip(suite.expectations, validate(rows, suite.name, suite.expectations), strict=True):
        words = expectation.get("description") or " ".join([expectation["type"], *_columns_named(expectation)])
        if verdict.rows_at_fault is None:
            words += " (it cannot be run on a column of this type, or without a database)"
        checks.append(
            Check(
                suite.table,
                words,
                verdict.rows_at_fault or 0,
                len(rows),
                "warning" if expectation.get("severity") in ("warning", "info") else "block",
                low=None,
                high=None,
                suite=suite.name,
                expectation=expectation["type"],
                passed=verdict.passed,
            )
        )
    return checks


def _on_rows(table: Table) -> Iterator[Expectation]:
    if table.key:
        yield expect("column_proportion_of_unique_values_to_be_between", "repeated key", column="key", min_value=1)
    if table.amount:
        bounds = {"min_value": -LARGEST_AMOUNT, "max_value": LARGEST_AMOUNT}
        yield expect("column_values_to_be_between", f"line of over ${LARGEST_AMOUNT:,}", column=table.amount, **bounds)
    for words, condition in table.warnings.items():
        yield _against(words, condition)
    for column, parent in table.references.items():
        yield _against(unknown_name(column, parent))
    if table.references and table.second_id:
        yield expect("column_values_to_be_in_set", table.second_id[1], column=BY_SECOND_ID, value_set=[False])


def _against(words: str, condition: str = "") -> Expectation:
    """That no row meets a condition. One that Great Expectations has no word for is worked out in SQL, as a column."""
    match condition.split():
        case [column, "is", "null"]:
            return expect("column_values_to_not_be_null", words, column=column)
        case [column, "<", bound] if bound.isdigit():
            return expect("column_values_to_be_between", words, column=column, min_value=int(bound))
        case [column, "<", other]:
            pair = {"column_A": column, "column_B": other, "ignore_row_if": "either_value_is_missing"}
            return expect("column_pair_values_a_to_be_greater_than_b", words, or_equal=True, **pair)
    return expect("column_values_to_be_in_set", words, column=_flag(words), value_set=[False])


def _flag(words: str) -> str:
    return re.sub(r"\W+", "_", words)[:63]


def _columns_named(expectation: Expectation) -> list[str]:
    kwargs = expectation.get("kwargs", {})
    single = (kwargs[key] for key in ("column", "column_A", "column_B") if key in kwargs)
    return [*single, *kwargs.get("column_list", [])]


def _columns_read(suite: Suite, columns: dict[str, str]) -> list[str]:
    for name in (name for expectation in suite.expectations for name in _columns_named(expectation)):
        if name not in columns:
            [nearest] = get_close_matches(name, list(columns), n=1, cutoff=0)
            raise UsageError(
                f"The suite {suite.name} names {name}, no column of {suite.table}. The nearest is {nearest}."
            )
    # A row condition names columns in forms of its own.
    words = set(re.findall(r"\w+", json.dumps([list(each.get("kwargs", {}).values()) for each in suite.expectations])))
    return [name for name in columns if name in words] or ["record"]
