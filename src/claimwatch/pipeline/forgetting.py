"""Erases a member from every table, history included."""

from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.ingest.forgotten import MEMBER_IDS, columns_of, erase_derived, purge, remember
from claimwatch.settings import Settings
from claimwatch.sources import NAMES, declared
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.audit import audit
from claimwatch.warehouse.connection import locked
from claimwatch.warehouse.statements import execute, identifier


def forget(db: Connection, settings: Settings, member: str, name: str | None) -> tuple[str, int]:
    """Erase in one transaction, and give the source and the count of rows. A named source need not have the member."""
    source = declared(name or _only_source(db, settings, member), settings)
    with locked(db, source.name), locked(db, "reviews"):
        members = _named(db, source, member) or {member}
        remember(db, source.name, "member", members)
        rows, aliases = purge(db, source)
        rows += erase_derived(db, source.name, sorted(members | aliases))
        audit(db, "forget", "a member", source.name, rows)
    return source.name, rows


def _only_source(db: Connection, settings: Settings, member: str) -> str:
    sql = (
        "select distinct source from ledger.forgotten, ledger.installation where digest = ledger.digest_of(:id, secret)"
    )
    found = {name for name in NAMES if _named(db, declared(name, settings), member)}
    found = found or set(execute(db, sql, id=member).scalars())
    if not found:
        raise UsageError("No source has this member. To keep them out of later loads all the same, give --source.")
    if len(found) > 1:
        raise UsageError(f"{' and '.join(sorted(found))} each have a member with this id. Give --source.")
    return found.pop()


def _named(db: Connection, source: Source, given: str) -> set[str]:
    """The member who has this as their id, in any row, or as the plan's own id."""
    sql = "select distinct member_id from core.member where source = :source and :given in (member_id, plan_member_id)"
    found = set(execute(db, sql, source=source.name, given=given).scalars())
    for table in source.tables:
        if own := columns_of(table, MEMBER_IDS):
            sql = "select exists (select from :raw where :given in (:ids))"
            if execute(db, sql, raw=identifier(f"raw.{table.name}"), ids=identifier(*own), given=given).scalar():
                # Where rows link a person's ids, as Medicare's do, all of them are that person's.
                found = (found if columns_of(table, ["plan_member_id"]) else set()) | {given}
                break
    if len(found) > 1:
        raise UsageError(f"In {source.name}, {len(found)} members have this id or plan id. Give their other id.")
    return found
