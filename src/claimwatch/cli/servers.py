"""`claimwatch up`, `down` and `airflow`."""

import os
from typing import Annotated

import typer

from claimwatch.cli.application import Inbox, command, opened
from claimwatch.cli.demo import FOLDER as DEMO_FOLDER
from claimwatch.errors import Blocked, Unavailable, UsageError


@command()
def up(
    inbox: Inbox = None,
    port: Annotated[int | None, typer.Option(help="Airflow's port on loopback [default: 8080].")] = None,
) -> None:
    """Start Postgres and Airflow in the background, and print the address and login."""
    from claimwatch import pipeline
    from claimwatch.clock import as_of_date
    from claimwatch.services.airflow import USER, LocalAirflow
    from claimwatch.settings import load_settings

    settings = load_settings(inbox=inbox, operations=None if port is None else {"airflow_port": port})
    airflow = LocalAirflow(settings)
    with opened(settings) as db:  # so that a warehouse or an inbox out of reach is reported here, not only in a task
        try:
            if not airflow.url():
                pipeline.sources_to_run(db, settings, as_of_date(None, settings))
        except (Blocked, Unavailable) as fault:
            # Airflow starts all the same: after a reboot the volume may come later, and runs are tried again.
            typer.echo(f"Warning: {fault} The nightly run fails until that is mended.", err=True)
    as_asked = airflow.start()
    typer.echo(f"Airflow:   {airflow.url()}")
    typer.echo(f"User:      {USER}")
    typer.echo(f"Password:  {airflow.password()}")
    if as_asked:
        typer.echo("The nightly DAG runs for today, and then on its schedule. `claimwatch down` stops the servers.")
    else:
        typer.echo("It was already running, with other settings. To apply these, run `claimwatch down` first.")


@command()
def down() -> None:
    """Stop the local Airflow and Postgres. Their data stays."""
    from claimwatch.services.airflow import LocalAirflow
    from claimwatch.services.postgres import LocalPostgres
    from claimwatch.settings import load_settings

    settings = load_settings()
    demo = settings.model_copy(update={"home": settings.home / DEMO_FOLDER})
    if LocalAirflow(demo).stop() | LocalPostgres(demo.home).stop():
        typer.echo("The demo's Airflow stopped.")
    typer.echo("Airflow stopped." if LocalAirflow(settings).stop() else "Airflow was not running.")
    typer.echo("Postgres stopped." if LocalPostgres(settings.home).stop() else "Postgres was not running.")


# Every option, --help included, is Airflow's.
@command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
def airflow(arguments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Run Airflow's own command line against the local Airflow."""
    from claimwatch.services.airflow import LocalAirflow
    from claimwatch.services.supervisor import AIRFLOW
    from claimwatch.settings import load_settings

    local = LocalAirflow(load_settings())
    if not local.url():
        raise UsageError("The local Airflow is not running. Start it with `claimwatch up`.")
    os.execve(AIRFLOW[0], [*AIRFLOW, *(arguments or ["--help"])], local.environment())
