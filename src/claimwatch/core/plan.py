"""Works out a plan's claims and members from its lines and spans: all of them, or those that changed files touch."""

import logging
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection

from claimwatch.sources.claims import CLAIM_LINE, ENROLMENT
from claimwatch.warehouse.statements import execute, fragment, identifier, render, statement

log = logging.getLogger(__name__)

FOLDER = "core/claims"
RAW_LINES, RAW_SPANS = f"raw.{CLAIM_LINE.name}", f"raw.{ENROLMENT.name}"


@dataclass(frozen=True)
class Change:
    """The files that came or went since the last build."""

    line_files: list[int]
    span_files: list[int]
    is_newest: bool
    """They are all new deliveries, later than any before."""


def change_between(db: Connection, built: list[int], live: list[int]) -> Change | None:
    """None if the change could touch any claim, as one to a full resend that is built already can."""
    sql = "select file_id, raw_table, delivered_on from ledger.file where file_id = any(:file_ids)"
    files = execute(db, sql, file_ids=built + live).all()
    before, after = set(built), set(live)
    changed = [file for file in files if file.file_id in before ^ after]
    last_built = max((file.delivered_on or date.min for file in files if file.file_id in before), default=date.min)
    is_newest = all((file.delivered_on or date.min) > last_built for file in changed)
    resends = {file.delivered_on for file in files if file.raw_table is None}
    if not is_newest and any(file.delivered_on in resends and file.raw_table != ENROLMENT.name for file in changed):
        return None
    lines, spans = (
        [file.file_id for file in changed if file.raw_table == table.name] for table in (CLAIM_LINE, ENROLMENT)
    )
    return Change(lines, spans, is_newest)


@dataclass(frozen=True)
class Workbench:
    """Runs the steps, which hand each other temporary tables. They last until the caller commits."""

    db: Connection
    params: dict[str, Any]

    def clear_claims(self, change: Change | None) -> str:
        """Take the claims to rebuild out of core, and return the query for their statements."""
        lines = self._clear_touched_claims(change) if change else self._clear_all_claims()
        line_query = self._query("lines.sql", lines=identifier(lines))
        self._table("sent", "sent.sql", line_query=line_query)
        if not change:
            self._note_resends("sent")
        self._table("tangled", "tangled.sql")
        self._table("turned_line", "turns.sql", line_query=line_query)
        self._table("fresh_start", "fresh_starts.sql")
        self._table("untangled", "untangled.sql")
        self._table("statement", "statements.sql", line_query=line_query)
        self._run("void_missing.sql")
        self._table("replacement", "replacements.sql", line_query=line_query)
        self._table("ending", "endings.sql")
        self._run("void_ended.sql")
        return str(self._query("claim.sql"))

    def remember_claims(self) -> None:
        """Once their versions are in core."""
        self._run("remember_sent.sql")

    def clear_members(self, change: Change | None) -> str:
        """Take the members to rebuild out of core, and return the query for their statements."""
        if not change:
            self._run("delete from core.member where source = :source")
            return str(self._query("member.sql", spans=identifier(RAW_SPANS)))
        self._table("touched_member", "touched_members.sql", file_ids=change.span_files)
        self._run("delete from core.member where source = :source and member_id in (table touched_member)")
        self._table("touched_span", f"select * from {RAW_SPANS} where member_id in (table touched_member)")
        return str(self._query("member.sql", spans=identifier("touched_span")))

    def _clear_all_claims(self) -> str:
        self._run("delete from core.claim where source = :source")
        self._run("delete from core.plan_last_sent")
        self._run("delete from core.plan_resend")
        return RAW_LINES

    def _clear_touched_claims(self, change: Change) -> str:
        files = {"file_ids": change.line_files}
        of_files = self._query(f"select * from {RAW_LINES} where file_id = any(cast(:file_ids as integer[]))", **files)
        self._table("arrived", "sent.sql", line_query=self._query("lines.sql", lines=fragment(f"({of_files})")))
        new_resends = self._note_resends("arrived") if change.is_newest else []
        self._table("touched", "touched.sql", is_newest=change.is_newest, new_resends=new_resends, **files)
        self._table("link", "links.sql")
        self._run("touch_kin.sql")
        self._run("delete from core.claim where source = :source and claim_id in (table touched)")
        self._run("delete from core.plan_last_sent where claim_id in (table touched)")
        self._table("touched_line", f"select * from {RAW_LINES} where claim_id in (table touched)")
        return "touched_line"

    def _note_resends(self, sent: str) -> list[date]:
        resends = self._run("resends.sql", sent=identifier(sent)).all()
        for resend in resends:
            if not resend.first_start:
                log.warning(
                    "claims: the resend of %s voids nothing: a rejected line has no claim id", resend.delivered_on
                )
        return [resend.delivered_on for resend in resends]

    def _table(self, name: str, sql: str, **params: Any) -> None:
        create = "create temporary table :name on commit drop as :query"
        execute(self.db, create, name=identifier(name), query=self._query(sql, **params))
        execute(self.db, "analyze :name", name=identifier(name))

    def _query(self, sql: str, **params: Any) -> Any:
        cells = identifier(*(column.name for column in CLAIM_LINE.columns))
        return fragment(render(self.db, _text(sql), cells=cells, **self.params, **params))

    def _run(self, sql: str, **params: Any) -> Any:
        return execute(self.db, _text(sql), **self.params, **params)


def _text(sql: str) -> str:
    return statement(f"{FOLDER}/{sql}") if sql.endswith(".sql") else sql
