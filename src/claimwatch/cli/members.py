"""`claimwatch contact` and `claimwatch forget`."""

import getpass
import sys
from datetime import date
from typing import Annotated

import typer

from claimwatch.cli.application import command, date_option, opened

SharedId = Annotated[str | None, typer.Option(metavar="NAME", help="Needed if two sources share the id.")]


@command()
def contact(
    member: Annotated[str, typer.Argument(help="The member_id.")],
    outcome: Annotated[
        str | None, typer.Argument(help="reached, no-answer, declined, opted-out, or reopened to take one back.")
    ] = None,
    next_on: Annotated[date | None, date_option("--next", help="List them again on this day.")] = None,
    assignee: Annotated[str | None, typer.Option(metavar="NAME", help='Who follows up; "" for nobody.')] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What was said or done.")] = None,
    source: SharedId = None,
    who: Annotated[str | None, typer.Option(metavar="NAME", help="Who called [default: your login].")] = None,
) -> None:
    """Record a call to a member, or assign one. The call list shows it at once."""
    from claimwatch.reporting.contacts import Contact, record_contact
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared

    settings = load_settings()
    outcome = outcome and outcome.lower().replace("-", " ").replace("_", " ")
    source = source and declared(source, settings).name
    given = Contact(member.strip(), outcome, source, assignee and assignee.strip(), next_on, note or None)
    with opened(settings) as db:
        until = record_contact(db, given, who or getpass.getuser(), settings.care)
        db.commit()
    typer.echo(f"Recorded. Off the call list until {until}, or a new admission." if until else "Recorded.")


@command()
def forget(
    member: Annotated[str, typer.Argument(help="The member_id, or the plan's own id.")],
    source: SharedId = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a member from the warehouse, history included, and keep them out of later loads."""
    from claimwatch.pipeline.forgetting import forget as erase
    from claimwatch.settings import load_settings

    settings = load_settings()
    if not yes and sys.stdin.isatty():
        typer.confirm("This cannot be undone. Erase the member?", abort=True)
    with opened(settings) as db:
        name, rows = erase(db, settings, member.strip(), source)
    typer.echo(f"{name}: {rows:,} rows erased. Later loads will leave the member out.")
    if not rows:
        typer.echo("No row had this id, so it is kept out only as a member_id or MBI, and not as the plan's own id.")
    typer.echo("Inbox files, backups and earlier exports still hold them; reporting.audit_log lists the exports.")
