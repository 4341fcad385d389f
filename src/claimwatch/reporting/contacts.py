"""Records contacts with members, which take them off the call list for a while. Errors name no id."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqlalchemy import Connection

from claimwatch.errors import UsageError
from claimwatch.settings.care import Care
from claimwatch.warehouse.statements import execute

OUTCOMES = ("reached", "no answer", "declined", "opted out", "reopened")


@dataclass(frozen=True)
class Contact:
    member_id: str
    outcome: str | None = None
    """None only assigns the member."""
    source: str | None = None
    assignee: str | None = None
    """None leaves the assignee as it is, and empty text takes them off."""
    next_on: date | None = None
    note: str | None = None


def record_contact(db: Connection, contact: Contact, by: str, care: Care) -> date | None:
    """In the caller's transaction. Gives the date from which the member can be listed again."""
    if contact.outcome not in OUTCOMES and (contact.outcome or contact.assignee is None):
        raise UsageError(f"Give an assignee, or one of the outcomes {', '.join(OUTCOMES)}.")
    execute(db, "select pg_advisory_xact_lock(hashtext('claimwatch'), hashtext('reviews'))")
    found = execute(db, "care/member.sql", source=contact.source, member_id=contact.member_id).all()
    if not found:
        raise UsageError("No published source has this member.")
    if len(found) > 1:
        raise UsageError(f"{' and '.join(row.source for row in found)} each have this member; give the source.")
    [member] = found
    if member.outcome == "opted out" and contact.outcome not in (None, "opted out", "reopened"):
        raise UsageError("This member has opted out. If they have changed their mind, reopen them first.")
    waits = {"reached": care.reached_days, "no answer": care.no_answer_days, "declined": care.declined_days}
    wait = waits.get(contact.outcome or "")
    if contact.next_on and not wait:
        raise UsageError(f"A next date goes with one of the outcomes {', '.join(waits)}.")
    if contact.next_on and contact.next_on < member.as_of:
        raise UsageError(f"The next date lies before {member.as_of}, the date of the list.")
    next_on = contact.next_on or (member.as_of + timedelta(wait) if wait else None)
    # A promised call that nobody answered is still owed.
    is_follow_up = bool(contact.next_on or (contact.outcome == "no answer" and member.is_follow_up))
    given = vars(contact) | member._asdict() | {"outcome": contact.outcome, "is_follow_up": is_follow_up}
    execute(db, "care/record_contact.sql", **given, next_contact_on=next_on, by=by)
    return next_on


def follow_decision(db: Connection, contact: Contact, by: str, care: Care) -> None:
    """The decision `contacted` counts as reaching a member, and `reopened` takes that back. Neither ends an opt-out."""
    member = execute(db, "care/member.sql", source=contact.source, member_id=contact.member_id).first()
    if member and (
        (contact.outcome == "reached" and member.outcome != "opted out")
        or (contact.outcome == "reopened" and member.outcome == "reached")
    ):
        record_contact(db, contact, by, care)
