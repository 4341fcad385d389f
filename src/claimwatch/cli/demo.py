"""`claimwatch demo`: everything from files to worklists, on synthetic data and in a database of its own."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from claimwatch.cli.application import app, command, guarded, opened
from claimwatch.errors import ClaimwatchError, UsageError

if TYPE_CHECKING:
    from rich.console import Console
    from sqlalchemy import Connection

    from claimwatch.settings import Settings

DATABASE, FOLDER = "claimwatch_demo", "demo"
KEPT_VARIABLES = ("CLAIMWATCH_DEBUG", "CLAIMWATCH_OPERATIONS__AIRFLOW_")
# Large enough for most models to beat their baselines, and small enough for under a minute. The slowest start first.
SCALES = {"claims": 0.04, "cms_synpuf": 0.005, "mimic4": 0.004, "hhp": 0.03, "cms_bsa": 0.02, "mimic3": 0.005}
NIGHTS, TOP = 2, 3
WORKERS = 2
"""`claims` takes as long as all the others, so more would only take more memory."""
BACKFILL = date(2009, 10, 1)
"""DE-SynPUF's outcomes for this date are all in, so the report can set forecasts against what happened."""


@app.callback()
def choose_warehouse(
    context: typer.Context,
    on_demo: Annotated[bool, typer.Option("--demo", help="Run the command on what `claimwatch demo` made.")] = False,
) -> None:
    if on_demo and context.invoked_subcommand not in ("demo", "down"):
        guarded(_point_at_demo)()


def _point_at_demo() -> None:
    """Through the environment, which Airflow's processes inherit. The demo's Airflow and reports get their own home."""
    from claimwatch.files import save_text
    from claimwatch.services.postgres import LocalPostgres
    from claimwatch.settings import load_settings

    home = load_settings().home
    if not (home / FOLDER / "inbox").is_dir():
        raise UsageError("There is no demo yet. `claimwatch demo` makes it.")
    url = LocalPostgres(home).url(DATABASE)
    for name in [name for name in os.environ if name.upper().startswith("CLAIMWATCH_")]:
        if not name.upper().startswith(KEPT_VARIABLES):
            del os.environ[name]
    config = save_text(home / FOLDER / "claimwatch.toml", "")
    own = {"HOME": home / FOLDER, "INBOX": home / FOLDER / "inbox", "DATABASE_URL": url, "CONFIG": config}
    os.environ.update({f"CLAIMWATCH_{name}": str(value) for name, value in own.items()})


@command()
def demo(
    size: Annotated[float, typer.Option(min=0.01, metavar="X", help="Make X times as much data.")] = 1,
) -> None:
    """Generate six sources, run everything, and show the top of each worklist."""
    from filelock import FileLock, Timeout
    from rich.console import Console

    from claimwatch.clock import as_of_date
    from claimwatch.settings import load_settings

    own, console = load_settings(), Console(markup=False, highlight=False)
    own.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    console.print("claimwatch demo. All of its data is synthetic: no figure describes real patients.\n", style="bold")
    try:
        with FileLock(own.home / "demo.lock", blocking=False):
            with _progress(console, "Starting Postgres"):
                settings = _demo_settings(own)
            _run(console, settings, last_night(as_of_date(None, own)), size)
            with opened(settings) as db:
                report = _write_report(console, db, settings)
                _show_worklists(console, db)
                _show_planted(console, db, settings)
                _show_next_steps(console, db, settings, report)
    except Timeout:
        raise ClaimwatchError("Another demo is running. Wait until it ends.") from None


def last_night(today: date) -> date:
    """The latest day that ends the nights within one month, since a new month would train every model again."""
    return today if today.day > NIGHTS else today - timedelta(today.day)


def _demo_settings(own: "Settings") -> "Settings":
    """The defaults, with an empty database and inbox. The user's warehouse, inbox, mappings and alerts stay out."""
    from pydantic import SecretStr

    from claimwatch.services.postgres import LocalPostgres
    from claimwatch.settings import Settings
    from claimwatch.settings.operations import Operations

    url = LocalPostgres(own.home).url(DATABASE, empty=True)
    inbox = str(own.home / FOLDER / "inbox")
    operations = Operations(workers=own.operations.workers or WORKERS)
    return Settings.model_construct(
        home=own.home, inbox=inbox, database_url=SecretStr(url), debug=own.debug, operations=operations
    )


def _run(console: "Console", settings: "Settings", end: date, size: float) -> None:
    from concurrent.futures import as_completed

    from claimwatch.pipeline.workers import pool

    with pool(settings) as workers:
        with _progress(console, f"Generating {len(SCALES)} sources"):
            list(workers.map(partial(_generate, settings, end, size), SCALES))
        with _progress(console, "Running the sources"):
            for done in as_completed([workers.submit(_run_source, settings, end, name) for name in SCALES]):
                heading, notes = done.result()
                console.print(heading)
                for scorer, note in notes.items():
                    console.print(f"    {scorer}: {note}", style="dim", soft_wrap=True)


def _generate(settings: "Settings", end: date, size: float, name: str) -> None:
    from claimwatch import synthetic

    synthetic.generate(Path(settings.inbox), name, SCALES[name] * size, end=end, nights=NIGHTS, overwrite=True)


def _run_source(settings: "Settings", end: date, name: str) -> tuple[str, dict[str, str]]:
    """In a worker. Gives a line on what it did, and the scorers' notes on the last date."""
    from claimwatch import pipeline

    logging.disable()  # its lines would break into the spinner's
    earlier = {"claims": [end - timedelta(before) for before in range(NIGHTS, 0, -1)], "cms_synpuf": [BACKFILL]}
    days, start = [*earlier.get(name, ()), end], monotonic()
    with opened(settings) as db:
        outcomes = [pipeline.run(db, settings, name, day) for day in days]
    return f"Ran {name} as of {', '.join(map(str, days))} ({monotonic() - start:.1f} s)", outcomes[-1].notes


def _write_report(console: "Console", db: "Connection", settings: "Settings") -> Path:
    from claimwatch.reporting.report import write_report

    with _progress(console, "Writing the report"):
        return write_report(db, Path(settings.inbox).with_name("report.html"), with_ids=True)


@contextmanager
def _progress(console: "Console", step: str) -> Iterator[None]:
    """A spinner with the step's latest log line, which gives way to one line with its time."""
    from rich.text import Text

    log, start = logging.getLogger("claimwatch"), monotonic()

    class Spinner(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            status.update(Text(record.getMessage(), no_wrap=True, overflow="ellipsis"))

    handler = Spinner()
    log.addHandler(handler)
    log.propagate = False
    try:
        with console.status(step) as status:
            yield
    finally:
        log.removeHandler(handler)
        log.propagate = True
    console.print(f"{step} ({monotonic() - start:.1f} s)")


def _show_worklists(console: "Console", db: "Connection") -> None:
    from rich import box
    from rich.table import Column, Table

    from claimwatch.scorers import every_scorer
    from claimwatch.warehouse.statements import execute

    for scorer in every_scorer():
        own = {"scorer": scorer.name, "outcome": scorer.outcome, "unit": scorer.words.unit}
        found = execute(db, f"demo/{scorer.entity}s.sql", source="claims", rows=TOP, **own)
        columns = (Column(name, no_wrap=name != "reasons") for name in found.keys())  # noqa: SIM118
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
        for row in found:
            table.add_row(*(str(cell or "") for cell in row))
        console.print(f"\n{scorer.words.worklist} (claims, synthetic)", style="bold")
        console.print(table)


def _show_planted(console: "Console", db: "Connection", settings: "Settings") -> None:
    import pandas as pd

    from claimwatch.synthetic import labels_file
    from claimwatch.warehouse.statements import execute

    planted = pd.read_csv(labels_file(Path(settings.inbox), "claims"), dtype=str).claim_id.tolist()
    flagged, claims, caught = execute(db, "demo/caught.sql", source="claims", planted=planted).one()
    console.print(
        f"\n{flagged:,} of {claims:,} synthetic claims are flagged,"
        f" among them {caught:,} of the {len(planted):,} that were planted as wrong."
    )


def _show_next_steps(console: "Console", db: "Connection", settings: "Settings", report: Path) -> None:
    from claimwatch.services.postgres import warehouse_url
    from claimwatch.warehouse.connection import libpq_options
    from claimwatch.warehouse.reader import reader_url

    url = reader_url(db, warehouse_url(settings), owns_server=True)
    login = libpq_options(url)
    lines = f"""
Report   {report}
Files    {settings.inbox}
BI tool  PostgreSQL at {login["host"]}, port {login["port"]}, database {DATABASE}, schema reporting
         user {login["user"]}, password {login["password"]} (read-only)
         {url}

Put --demo before any command to run it on this data: `claimwatch --demo up` serves the lists in a browser.
Postgres keeps running until `claimwatch down`. For your own files: `claimwatch run --inbox DIR`."""
    console.print(lines, soft_wrap=True)
