"""Takes forgotten members out of every table, and keeps them out. Only digests of their ids are stored."""

from collections.abc import Iterable

from sqlalchemy import Connection

from claimwatch.sources.declaration import Source, Table
from claimwatch.warehouse.statements import execute, fragment, identifier

# A row that has two ids of a member shows that they are one person.
MEMBER_IDS = ("member_id", "mbi", "previous_mbi")
# A table that names no member, such as a claim's diagnoses, has one of these.
CLAIM_IDS = ("claim_id", "admission_id")
OF_SERIES = "series_id in (select series_id from scores.series where source = :source)"


def columns_of(table: Table, names: Iterable[str]) -> list[str]:
    return [column.name for column in table.columns if column.name in names]


def remember(db: Connection, source: str, kind: str, ids: Iterable[str | None]) -> bool:
    """Add ids to those that are kept out, and say whether any was new."""
    return bool(execute(db, "forget/remember.sql", source=source, kind=kind, ids=list(ids)).rowcount)


def keep_out(db: Connection, source: Source, file_ids: list[int]) -> None:
    """Take forgotten members out of files that have just been read, in the same transaction."""
    if execute(db, "select exists (select from ledger.forgotten where source = :name)", name=source.name).scalar():
        ids = sorted(purge(db, source, file_ids)[1])
        # The files may show that a member who is already built is the forgotten one under another id.
        built = "select exists (select from core.claim where source = :name and member_id = any(:ids))"
        built += " or exists (select from core.member where source = :name and member_id = any(:ids))"
        if execute(db, built, name=source.name, ids=ids).scalar():
            erase_derived(db, source.name, ids)


def purge(db: Connection, source: Source, file_ids: list[int] | None = None) -> tuple[int, set[str]]:
    """Delete forgotten members' rows from some files, or all. Gives their count, and the member ids that they had."""
    count, members, has_learnt = 0, set[str](), False
    has_children = any(not columns_of(table, MEMBER_IDS) and columns_of(table, CLAIM_IDS) for table in source.tables)
    for table in source.tables:
        own, claims = columns_of(table, MEMBER_IDS), columns_of(table, CLAIM_IDS)
        if not own + claims:
            continue
        names = {"raw": identifier(f"raw.{table.name}"), "ids": identifier(*own or claims)}
        names |= {"claims": identifier(*claims or own)}
        kind = "member" if own else "claim"
        gone = execute(db, "forget/raw_rows.sql", source=source.name, kind=kind, file_ids=file_ids, **names).all()
        count += len(gone)
        if own:
            members |= {each for row in gone for each in row.ids if each}
        if own and claims and has_children:
            has_learnt |= remember(db, source.name, "claim", (each for row in gone for each in row.claims))
    has_learnt |= remember(db, source.name, "member", members)
    count += execute(db, "forget/quarantine.sql", source=source.name, file_ids=file_ids, **_names(source)).rowcount
    if not has_learnt:
        return count, members
    more, others = purge(db, source)  # the new ids may stand in files that came earlier
    return count + more, members | others


def erase_derived(db: Connection, source: str, members: list[str]) -> int:
    """Tables are found by their columns, so that a new one is never missed."""
    whose = {"source": source, "members": members}
    execute(db, "forget/claims.sql", **whose)
    execute(db, "core/daily_counts.sql", **whose)
    execute(db, "drop table claim_change, member_change")
    rows = execute(db, "forget/rest.sql", **whose).scalar_one()
    for table, columns in execute(db, "forget/tables.sql").all():
        own = "source = :source" if "source" in columns else OF_SERIES
        theirs = "claim_key in (select claim_key from forgotten_claim)"
        theirs = "member_id = any(:members)" if "member_id" in columns else theirs
        rows += execute(db, f"delete from :table where {own} and {theirs}", table=fragment(table), **whose).rowcount
    execute(db, "claim_queue/on_publish.sql", **whose)  # closes the gaps in the queue
    return rows


def _names(source: Source) -> dict[str, list[str]]:
    """Where the quarantine holds ids: under which keys of its cells, and for which tables as the group key."""
    columns = [column for table in source.tables for column in table.columns]
    keys = {
        kind: [name for column in columns if column.name in ids for name in (column.name, *column.headers)]
        for kind, ids in (("member_keys", MEMBER_IDS), ("claim_keys", CLAIM_IDS))
    }
    return keys | {"member_tables": [table.name for table in source.tables if table.group_key in MEMBER_IDS]}
