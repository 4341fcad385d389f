"""Reads the worklists for export, in order of rank."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

import pyarrow as pa
from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.sources import hhp
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import column_types, execute, fragment, identifier, render

# By type OID: what COPY reads as a timestamp and as text.
EXACT_TYPES = {1082: pa.date32(), 1184: pa.timestamp("us", "UTC")}


@dataclass(frozen=True)
class Worklist:
    subject_id: str
    flagged: str
    """The condition for the rows that call for attention."""
    order: str = "source, rank"
    version: str = "0"
    has_history: bool = True
    rank: str = "rank"
    blanks: tuple[str, ...] = ()
    """The columns to fill in that its view lacks."""
    undecided: str = "decision is null"


WORKLISTS = {
    "claim_queue": Worklist(
        "claim_id",
        "true",
        order="source, position",
        version="claim_version",
        has_history=False,
        rank="position",
        blanks=("decision", "decision_amount", "decision_note", "decided_by"),
    ),
    "claim_anomaly": Worklist("claim_id", "is_flagged", version="claim_version"),
    "provider_anomaly": Worklist("provider_id", "(flagged > 0 or reasons is not null)", has_history=False),
    "member_risk": Worklist(
        "member_id",
        "tier = 'high'",
        order="source, scorer, rank, member_id",
        # A contact or a dismissal lapses, as it does on the call list.
        undecided="""(decision is null or decision != 'confirmed'
            and exists (select from scores.call_cause as cause where (cause.source, cause.member_id, cause.subject_id)
                = (listed.source, listed.member_id, listed.scorer))
            and (source, member_id, scorer) not in (select * from scores.closed_cause))""",
    ),
    "readmission_risk": Worklist("stay_id", "is_flagged"),
}
HHP_ENTRY, CARE_LIST = "hhp_entry", "care_list"
EXPORTED = (*WORKLISTS, CARE_LIST, HHP_ENTRY)


@dataclass(frozen=True)
class Selection:
    source: str | None = None
    as_of: date | None = None
    """A published date. None is each source's newest."""
    top: int | None = None
    flagged: bool = False
    undecided: bool = False


@contextmanager
def read_worklist(db: Connection, name: str, selection: Selection) -> Iterator[copy.Spool]:
    query = _query(db, name, selection)
    with copy.spooled(db, ":query", query=fragment(query)) as rows:
        types = zip(rows.batches.schema, column_types(db, query).values(), strict=True)
        exact = pa.schema(field.with_type(EXACT_TYPES.get(oid, field.type)) for field, oid in types)
        yield copy.Spool(rows.count, rows.batches.cast(exact))


def _query(db: Connection, name: str, selection: Selection) -> str:
    if name == HHP_ENTRY:
        return _hhp_entry(db, selection.as_of)
    if name == CARE_LIST:
        return render(db, "care/export.sql", **vars(selection))
    worklist = WORKLISTS[name]
    view = f"reporting.{name}{'_history' if selection.as_of and worklist.has_history else ''}"
    blanks = "".join(f", cast(null as text) as {column}" for column in worklist.blanks)
    return render(
        db,
        "reviews/export.sql",
        rows=fragment(f"(select *{blanks} from {view})"),
        rank=identifier(worklist.rank),
        subject_id=identifier(worklist.subject_id),
        version=fragment(worklist.version),
        is_flagged=fragment(worklist.flagged),
        is_undecided=fragment(worklist.undecided),
        ordering=fragment(worklist.order),
        **vars(selection),
    )


def require_published(db: Connection, selection: Selection) -> None:
    sql = """
        select exists (select from scores.publication
        where source = coalesce(:source, source) and as_of = coalesce(:as_of, as_of))
    """
    if not execute(db, sql, **vars(selection)).scalar_one():
        what = f" for {selection.source}" if selection.source else ""
        when = f" as of {selection.as_of}" if selection.as_of else ""
        raise UsageError(f"Nothing is published{what}{when}. `claimwatch run` publishes a date.")


def _hhp_entry(db: Connection, as_of: date | None) -> str:
    """MemberID, ClaimsTruncated and DaysInHospital, in the order of Target.csv, as the competition took them."""
    from claimwatch.scorers.hospital_days.hhp.tables import files_of

    require_published(db, Selection("hhp", as_of))
    newest = execute(db, "select max(as_of) from scores.publication where source = 'hhp'").scalar_one()
    day = as_of or newest
    return render(db, "hhp/entry.sql", as_of=day, file_ids=files_of(db, day, hhp.TARGET))
