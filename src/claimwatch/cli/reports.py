"""`claimwatch report` and `claimwatch export`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from claimwatch.cli.application import SourceName, command, date_option, opened


@command()
def report(
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A file or a folder [default: reports in the home].")
    ] = None,
    with_ids: Annotated[
        bool, typer.Option("--with-ids", help="Show member and claim ids, dates of service and notes.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Rows of each worklist.")] = 10,
) -> None:
    """Write one self-contained HTML file: freshness, worklists, model cards and monitoring."""
    from claimwatch.reporting.report import write_report
    from claimwatch.settings import load_settings

    settings = load_settings()
    out = out or settings.home / "reports"
    path = out / "report.html" if out.is_dir() or not out.suffix else out
    with opened(settings, upgrade=False) as db:
        typer.echo(write_report(db, path, with_ids=with_ids, top=top))


@command()
def export(
    worklists: Annotated[
        list[str] | None,
        typer.Argument(
            help="claim_queue, claim_anomaly, provider_anomaly, member_risk, readmission_risk [default: these];"
            " care_list, hhp_entry."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder or a file [default: exports in the home].")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--format", metavar="NAME", help="csv, parquet or xlsx [default: by the file's name, else csv]."),
    ] = None,
    source: SourceName = None,
    as_of: Annotated[date | None, date_option(help="A published date [default: the newest].")] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only ranks 1 to N of each list.")] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only flags, and members in the high tier.")] = False,
    undecided: Annotated[bool, typer.Option("--undecided", help="Only rows with no decision.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file, edits and all.")] = False,
) -> None:
    """Write the worklists as CSV, Parquet, or a workbook to fill in for `claimwatch review`."""
    from claimwatch.reporting.export import export as export_worklists
    from claimwatch.reporting.worklists import Selection
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared

    settings = load_settings()
    selection = Selection(source and declared(source, settings).name, as_of, top, flagged, undecided)
    with opened(settings, upgrade=False) as db:
        out = out or settings.home / "exports"
        written = export_worklists(db, worklists or [], selection, out, kind, overwrite=overwrite)
    for path, rows in written.items():
        typer.echo(f"{path}: {rows:,} rows")


@command()
def dashboards(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .zip file [default: dashboards.zip in the home].")
    ] = None,
    source: Annotated[str, typer.Option(metavar="NAME", help="The source that they show.")] = "claims",
    no_members: Annotated[
        bool, typer.Option("--no-members", help="Only cost and pipeline health, for the reader that sees no members.")
    ] = False,
    with_password: Annotated[
        bool, typer.Option("--with-password", help="Include the reader's password, for an import that cannot ask.")
    ] = False,
) -> None:
    """Write dashboards to import into Superset: payment integrity, care management, cost and pipeline health."""
    from claimwatch.reporting.dashboards import write_dashboards
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.settings import load_settings
    from claimwatch.sources import declared
    from claimwatch.warehouse.reader import reader_url

    settings = load_settings()
    path, name = out or settings.home / "dashboards.zip", declared(source, settings).name
    with opened(settings, upgrade=False) as db:
        url = reader_url(db, warehouse_url(settings), owns_server=not settings.database_url, summaries=no_members)
        typer.echo(write_dashboards(db, path, url, name, has_members=not no_members, has_password=with_password))
    if not with_password:
        option = "--no-members" if no_members else "--reader"
        typer.echo(f"Superset will ask for the password in the URL that `claimwatch db url {option}` prints.", err=True)
