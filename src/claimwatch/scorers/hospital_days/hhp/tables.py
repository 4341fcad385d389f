"""Reads HHP's tables straight from raw: with no dates or claim ids, they have no place in core."""

import math
from dataclasses import dataclass
from datetime import date

import pandas as pd
import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.core.snapshot import Snapshot
from claimwatch.sources import hhp
from claimwatch.sources.declaration import Table
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, identifier

MEMBERS_A_PART = 150_000
NO_FILE = 0
"""Reading it gives a table's columns and no rows."""


@dataclass(frozen=True)
class Tables:
    """Text columns are categories."""

    members: pd.DataFrame
    claims: pd.DataFrame
    drugs: pd.DataFrame
    labs: pd.DataFrame
    days: pd.DataFrame
    target: pd.DataFrame


def parts(snapshot: Snapshot) -> int:
    """Into how many parts the members must be divided for each to fit in memory."""
    sql = "select count(*) from raw.hhp_member where file_id = any(:file_ids)"
    members = execute(snapshot.db, sql, file_ids=files_of(snapshot.db, snapshot.as_of, hhp.MEMBER)).scalar_one()
    return max(1, math.ceil(members / MEMBERS_A_PART))


def read_tables(snapshot: Snapshot, part: int = 0) -> Tables:
    share = {"part": part, "parts": parts(snapshot)}
    tables = (hhp.MEMBER, hhp.CLAIM, hhp.DRUG_COUNT, hhp.LAB_COUNT, hhp.DAYS, hhp.TARGET)
    return Tables(*(_read(snapshot, table, share) for table in tables))


def files_of(db: Connection, as_of: date, table: Table) -> list[int]:
    """The table's files in force, the one to be believed last."""
    return [file_id for file_id, name in execute(db, "hhp/files.sql", as_of=as_of) if name == table.name]


def _read(snapshot: Snapshot, table: Table, share: dict[str, int]) -> pd.DataFrame:
    """Where two files of one delivery speak of the same member and year, the later path is believed."""
    names = [column.name for column in table.columns] + ["year"] * (table is hhp.DAYS)
    params = {"table": identifier(f"raw.{table.name}"), "columns": identifier(*names), **share}
    files = [
        _encoded(copy.read_arrow(snapshot.db, "hhp/rows.sql", file_id=file_id, **params))
        for file_id in files_of(snapshot.db, snapshot.as_of, table) or [NO_FILE]
    ]
    rows = pa.concat_tables(files).to_pandas()
    # Categories in order of value, so that nothing depends on the order of rows.
    for name in rows.select_dtypes("category").columns.drop("member_id"):
        rows[name] = rows[name].cat.reorder_categories(rows[name].cat.categories.sort_values())
    if len(files) == 1:
        return rows
    precedence = pd.Series(range(len(files))).repeat([len(file) for file in files]).reset_index(drop=True)
    keys = [rows[name] for name in ("member_id", "year") if name in rows]
    return rows[precedence == precedence.groupby(keys).transform("max")]


def _encoded(rows: pa.Table) -> pa.Table:
    columns = [cells.dictionary_encode() if cells.type == pa.large_string() else cells for cells in rows.columns]
    return pa.table(columns, rows.column_names)
