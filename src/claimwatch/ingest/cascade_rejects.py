"""A rejected line rejects its whole claim, in whichever files of the delivery its other lines are."""

from datetime import date

from sqlalchemy import Connection

from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, fragment, identifier


def settle(db: Connection, source: Source, delivered_on: date | None, new_files: list[int]) -> None:
    """After a delivery's files have changed, move lines into the quarantine, and back if the bad line is gone."""
    for table in source.tables:
        place = {"raw_table": table.name, "delivered_on": delivered_on}
        if not table.group_key or not (files := execute(db, "ingest/delivery_files.sql", **place).all()):
            continue
        live = [file.file_id for file in files]
        with_rejects = [file.file_id for file in files if file.rows_rejected]
        names = {
            "raw": identifier(f"raw.{table.name}"),
            "group_key": identifier(table.group_key),
            "link": identifier(table.link) if table.link else fragment("null"),
            "amount": identifier(table.amount) if table.amount else 0,
            "cause": sibling_cause(table.group_key),
        }
        if with_rejects:
            execute(db, "ingest/restore_siblings.sql", file_ids=with_rejects, **names)
            # Old files have been held against each other already.
            affected = live if set(with_rejects) & set(new_files) else new_files
            execute(db, "ingest/reject_siblings.sql", with_rejects=with_rejects, file_ids=affected, **names)


def sibling_cause(group_key: str) -> str:
    return f"another row with its {group_key} was rejected"
