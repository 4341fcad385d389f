"""`claimwatch review`."""

import getpass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from claimwatch.cli.application import command, opened
from claimwatch.errors import UsageError

Ids = Annotated[list[str] | None, typer.Option(metavar="ID", help="May be repeated.")]


@command()
def review(
    decision: Annotated[
        str | None, typer.Argument(help="confirmed, dismissed, contacted, or reopened to take one back.")
    ] = None,
    claim: Ids = None,
    member: Ids = None,
    stay: Ids = None,
    provider: Ids = None,
    file: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="An export with decisions filled in.")
    ] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Needed if two sources share an id.")] = None,
    of_member: Annotated[
        str | None, typer.Option(metavar="ID", help="Needed if two members share a claim's or a stay's id.")
    ] = None,
    scorer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Decide on only this one of a member's risks, such as cost.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why, or what was done.")] = None,
    amount: Annotated[
        str | None,
        typer.Option(metavar="DOLLARS", help="What each confirmed claim was overpaid [default: its excess]."),
    ] = None,
    who: Annotated[
        str | None, typer.Option("--who", "--by", metavar="NAME", help="Who decided [default: your login].")
    ] = None,
) -> None:
    """Record decisions on flags and members. The worklists show them at once, and keep them."""
    from dataclasses import replace

    from claimwatch.errors import without_values
    from claimwatch.reporting.reviews import Entry, dollars, record
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared

    settings = load_settings()
    source = source and declared(source, settings).name
    named = {"claim": claim, "member": member, "stay": stay, "provider": provider}
    given = partial(Entry, source=source, note=(note or "").strip() or None, member_id=of_member, is_made_now=True)
    given = partial(given, amount=dollars(amount, "--amount"), scorer=scorer)
    entries = [
        given(f"--{kind}" + f" number {n}" * (len(ids) > 1), kind, id_.strip(), decision.lower())
        for kind, ids in named.items()
        if ids and decision
        for n, id_ in enumerate(ids, 1)
    ]
    if (file and (decision or note or amount or scorer or any(named.values()))) or not (file or entries):
        raise UsageError("Give a decision with --claim, --member, --stay or --provider; or give --file alone.")
    if file:
        from claimwatch.reporting.review_file import entries_in

        with without_values(debug=settings.debug):
            entries = [replace(entry, source=entry.source or source) for entry in entries_in(file)]
    with opened(settings) as db:
        counts = record(db, entries, who or getpass.getuser(), settings.care, is_named=bool(who))
    typer.echo(f"Decisions recorded: {counts['recorded']:,}. Unchanged: {counts['unchanged']:,}.")
    if counts["outdated"]:
        typer.echo(f"Passed over, as the claim was replaced or voided after the export: {counts['outdated']:,}.")
    if counts["conflicting"]:
        typer.echo(f"Conflicts: {counts['conflicting']:,}. To overrule one, decide in a new export.")
    for remark in counts.remarks:
        typer.echo(f"  {remark}")
