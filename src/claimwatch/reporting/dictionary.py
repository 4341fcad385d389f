"""The data dictionary, written from the comments in Postgres."""

from itertools import groupby

from sqlalchemy import Connection

from claimwatch.warehouse.statements import execute

INTRODUCTION = """\
# Data dictionary

Every view in the schema `reporting`. BI tools show the same words, which are the views' Postgres comments.
To change this page, edit `sql/reporting/` and run `claimwatch db dictionary > docs/data-dictionary.md`.
"""
SHORT_TYPES = {
    "double precision": "float8",
    "timestamp with time zone": "timestamptz",
    "timestamp without time zone": "timestamp",
}


def data_dictionary(db: Connection) -> str:
    contents, parts = ["| View | Holds |", "|---|---|"], []
    first_with: dict[str, str] = {}
    for (view, grain), columns in groupby(execute(db, "report/columns.sql"), lambda row: (row.view_name, row.grain)):
        rows = (f"| `{each.name}` | {SHORT_TYPES.get(each.type, each.type)} | {each.meaning} |" for each in columns)
        table = "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows])
        twin = first_with.setdefault(table, view)
        contents.append(f"| [{view}](#{view}) | {grain} |")
        body = table if twin == view else f"It has the columns of [{twin}](#{twin})."
        parts.append(f"## {view}\n\n{grain}\n\n{body}\n")
    return "\n".join([INTRODUCTION, *contents, "", *parts])
