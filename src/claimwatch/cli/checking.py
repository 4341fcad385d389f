"""`claimwatch check`."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import SourceName, command
from claimwatch.errors import Blocked, ClaimwatchError, Unavailable, without_values

if TYPE_CHECKING:
    from claimwatch.ingest.inbox import InboxFile
    from claimwatch.ingest.trial import Verdict
    from claimwatch.settings import Settings
    from claimwatch.sources.declaration import Source

OUTCOMES = {"loaded": "would load", "blocked": "would block its source", "skipped": "skipped", "ignored": "ignored"}


@command()
def check(
    path: Annotated[str, typer.Argument(metavar="PATH", help="An inbox, a folder or a file.")],
    source: SourceName = None,
) -> None:
    """Say what would load, be rejected or block, and what would be published. Changes nothing."""
    from claimwatch.core.inputs import folder_of
    from claimwatch.core.staging import is_staged
    from claimwatch.ingest import trial
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared

    settings = load_settings()
    statuses, held = [], []
    with without_values(debug=settings.debug):
        for name, files in trial.sources_at(path, settings, source and declared(source, settings).name).items():
            found, seen = declared(name, settings), set()
            verdicts = []
            for verdict in trial.verdicts(found, files, settings.ingest):
                verdicts.append(verdict.status)
                seen.add(verdict.layout and verdict.layout.table.name)
                typer.echo(_printable(f"{name}/{verdict.file}: {OUTCOMES[verdict.status]}"))
                for detail in _details(verdict):
                    typer.echo(_printable(f"  {detail}"))
            statuses += verdicts
            if "blocked" in verdicts:
                continue
            lacking = [table for table in found.tables if table.required and table.name not in seen]
            can_try = is_staged(folder_of(found)) and "loaded" in verdicts
            if can_try and not _try_run(found, files, settings, alone=not lacking):
                held.append(name)
            for table in lacking:
                typer.echo(f"{name}: a run also needs a file named like {table.usual_name}")
        for entry in trial.unknown_entries(path):
            typer.echo(_printable(f"{entry}: ignored, as it is not the folder of a source"))
    if blocked := statuses.count("blocked"):
        raise ClaimwatchError(f"{blocked} of {len(statuses)} files would block their source.")
    if held:
        raise ClaimwatchError(f"A run would be blocked: {', '.join(held)}.")
    if "loaded" not in statuses:
        raise ClaimwatchError("Nothing would load.")


def _try_run(source: "Source", files: "list[InboxFile]", settings: "Settings", *, alone: bool) -> bool:
    """Show the totals that a run would publish, or what would block it, and say whether it would pass.

    Files in the source's own folder are tried on top of the warehouse. Others are, if they can stand `alone`.
    """
    from claimwatch.clock import as_of_date
    from claimwatch.ingest.trial import paths_beside
    from claimwatch.pipeline.trial import totals
    from claimwatch.services.scratch import scratch_warehouse

    present, as_of = paths_beside(source, files[0]), as_of_date(None, settings)
    logging.getLogger("claimwatch").setLevel(logging.ERROR)  # the files have had their say
    try:
        with scratch_warehouse(settings, empty=not present) as (db, is_in_use):
            if not (alone or is_in_use):
                return True
            rows = totals(db, source, files, present or [file.path for file in files], settings, as_of)
    except Blocked as cause:
        typer.echo(_printable(str(cause)))
        return False
    except Unavailable as error:
        typer.echo(f"{source.name}: the files were not tried together. {error}", err=True)
        return True
    typer.echo(f"{source.name}: {'with what is loaded, a' if is_in_use else 'a first'} run would publish")
    for row in rows:
        typer.echo(f"  {row.what}: {row.number:,}" + ("" if row.dollars is None else f", paid ${row.dollars:,.2f}"))
    return True


def _details(verdict: "Verdict") -> Iterator[str]:
    from claimwatch.ingest.cascade_rejects import sibling_cause

    if verdict.why:
        yield verdict.why
    if not (counts := verdict.counts) or not verdict.layout:
        return
    table = verdict.layout.table
    if verdict.status == "loaded":
        loaded, rejected = counts.loaded - verdict.siblings, counts.rejected + verdict.siblings
        skipped = f"; {counts.skipped:,} more skipped" if counts.skipped else ""
        yield f"{table.name}: {loaded + rejected:,} rows read, {loaded:,} loaded, {rejected:,} rejected{skipped}"
        if table.amount:
            moved = verdict.sibling_amount
            yield f"dollars: {counts.amount_loaded - moved:,.2f} loaded, {counts.amount_rejected + moved:,.2f} rejected"
    yield from (f"rejected: {cause}" for cause in counts.explained())
    if verdict.siblings:
        yield f"rejected: {sibling_cause(table.group_key)}, in {verdict.siblings:,} more"
    yield from (f"left empty: {cause}" for cause in counts.emptied.explained())
    if counts.header:
        places = counts.header.places
        for column in table.columns:
            if column.otherwise in places and places[column.otherwise] == places.get(column.headers[0]):
                yield f"{column.otherwise} stands for {column.headers[0]}, and must do so in every file of the source"
        supplied = {*places, *counts.header.implied, *verdict.layout.mapping.constants}
        if lacking := dict.fromkeys(c.headers[0] for c in verdict.layout.columns if supplied.isdisjoint(c.headers)):
            yield f"not in the file, so empty: {', '.join(lacking)}"


def _printable(line: str) -> str:
    """A file's name must not steer the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)
