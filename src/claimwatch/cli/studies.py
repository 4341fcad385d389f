"""`claimwatch study`."""

from pathlib import Path
from typing import Annotated

import typer

from claimwatch.cli.application import AsOf, SourceName, command, opened
from claimwatch.errors import ClaimwatchError, UsageError


@command()
def study(
    name: Annotated[str, typer.Argument(help="A scorer, such as readmission.")],
    source: SourceName = None,
    as_of: AsOf = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder, or an .html file for one source [default: reports in the home]."),
    ] = None,
) -> None:
    """Compare every candidate for a scorer on what is loaded, and write the results as HTML."""
    from claimwatch import studies
    from claimwatch.clock import as_of_date
    from claimwatch.files import save_text
    from claimwatch.ingest.ledger import has_files
    from claimwatch.learning.outcomes import TooLittleData
    from claimwatch.settings import load_settings

    name = name.replace("-", "_")
    settings, possible = load_settings(), studies.sources_of(name)
    day, out = as_of_date(as_of, settings), out or settings.home / "reports"
    if source and source not in possible:
        raise UsageError(f"The {name} study takes {', '.join(possible)}, not {source}.")
    with opened(settings) as db:
        sources = [source] if source else [each for each in possible if has_files(db, each, day)]
        if not sources:
            raise ClaimwatchError(f"None of {', '.join(possible)} is loaded as of {day}. Run `claimwatch run` first.")
        if out.suffix == ".html" and len(sources) > 1:
            raise UsageError(f"One file holds one study. Add --source with one of {', '.join(sources)}.")
        written = 0
        for each in sources:
            try:
                with studies.unlocked(db, settings, each, day) as snapshot:
                    document = studies.study_document(name, snapshot)
            except TooLittleData as lack:
                typer.echo(f"{each}: no study, as {lack}.", err=True)
                continue
            typer.echo(save_text(out if out.suffix == ".html" else out / f"{name}-{each}-{day}.html", document))
            written += 1
    if not written:
        raise ClaimwatchError("There is too little data for the study.")
