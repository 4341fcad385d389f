"""`claimwatch status`."""

from contextlib import nullcontext

import typer

from claimwatch.cli.application import command, opened
from claimwatch.cli.layout import show_query, show_table


@command()
def status() -> None:
    """Show the servers, each source's freshness, the models in use and what needs attention."""
    from claimwatch.scorers import scorer_of
    from claimwatch.scorers.claim_anomaly.rules import rules_off
    from claimwatch.services.airflow import LocalAirflow
    from claimwatch.services.postgres import LocalPostgres, has_warehouse
    from claimwatch.settings import load_settings
    from claimwatch.warehouse.statements import execute

    settings = load_settings()
    postgres = LocalPostgres(settings.home)
    if not has_warehouse(settings):
        typer.echo("There is no warehouse yet. Start with `claimwatch run` or `claimwatch up`.")
        return
    local = "the local Postgres, " + ("running" if postgres.is_running() else "stopped")
    servers = {
        "Warehouse": "as configured" if settings.database_url else local,
        "Local Airflow": LocalAirflow(settings).url() or "stopped",
    }
    show_table("Servers", servers.items())
    with nullcontext() if settings.database_url else postgres.left_as_found(), opened(settings, upgrade=False) as db:
        if not show_query(db, "Sources", "operations/status_sources.sql"):
            typer.echo("No file is loaded yet.")
        show_query(db, "Models in use", "operations/status_scorers.sql")
        loaded = set(execute(db, "select distinct source from ledger.file").scalars())
        sources = loaded.intersection(scorer_of("claim").sources)
        if sources and (off := rules_off(db, *sources)):
            show_table("Claim rules that are off", off.items())
        show_query(db, "Checks that did not pass", "operations/status_checks.sql")
        show_query(db, "Problems", "operations/status_problems.sql")
        show_query(db, "Warnings", "select source, scorer, message from reporting.warning order by 1, 2, 3")
