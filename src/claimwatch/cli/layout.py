"""Lays rows out in columns for a terminal or a pipe. Nothing is cut short, and text is never read as markup."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from sqlalchemy import Connection


def show_query(db: "Connection", title: str, sql: str, /, **params: Any) -> bool:
    """Print a query's rows under a title, if it has any, and say whether it had."""
    from claimwatch.warehouse.statements import execute

    result = execute(db, sql, **params)
    header = [name.replace("_", " ") for name in result.keys()]  # noqa: SIM118
    rows = result.all()
    if rows:
        show_table(title, [header, *rows])
    return bool(rows)


def show_table(title: str, rows: Iterable[Sequence[Any]]) -> None:
    cells = [[_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    typer.echo("\n".join([title, *lines, ""]))


def _text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    text = f"{value:.4g}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)
