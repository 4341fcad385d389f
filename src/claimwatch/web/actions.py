"""What the forms do. Each function takes the values that were sealed into its form, and says what was done."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from claimwatch.errors import UsageError
from claimwatch.reporting.contacts import Contact, record_contact
from claimwatch.reporting.reviews import Entry, dollars, record
from claimwatch.web.visit import Visit

LONGEST_NOTE = 2000


def decide(visit: Visit, form: Mapping[str, str], **subject: Any) -> str:
    decision = form.get("decision")
    amount = dollars(form.get("amount") or None, "This form") if decision == "confirmed" else None
    entry = Entry("This form", decision=decision, note=_note(form), amount=amount, **subject)
    result = record(visit.db, [entry], visit.user.login, visit.settings.care)
    if result["outdated"]:
        raise UsageError("Nothing was recorded: the claim was replaced or voided while the page was open.")
    if result["conflicting"]:
        raise UsageError("Nothing was recorded: a decision was made while the page was open. The page now shows it.")
    return f"Recorded: {decision}." if result["recorded"] else "That decision was already in force."


def contact(visit: Visit, form: Mapping[str, str], *, source: str, member_id: str, assignee: str) -> str:
    try:
        next_on = date.fromisoformat(form["next_on"]) if form.get("next_on") else None
    except ValueError:
        raise UsageError("The next date must look like 2026-03-15.") from None
    chosen, outcome = form.get("assignee", assignee), form.get("outcome") or None
    # A name that was left as the page showed it must not undo a colleague's change.
    given = Contact(
        member_id, outcome, source, None if outcome and chosen == assignee else chosen, next_on, _note(form)
    )
    until = record_contact(visit.db, given, visit.user.login, visit.settings.care)
    visit.db.commit()
    return f"Recorded: {outcome or 'assigned'}." + (f" Off the list until {until}." if until else "")


def _note(form: Mapping[str, str]) -> str | None:
    if len(note := form.get("note", "")) > LONGEST_NOTE:
        raise UsageError(f"A note can have {LONGEST_NOTE:,} characters at most.")
    return note or None
