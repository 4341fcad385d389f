"""What the claimwatch DAGs share. The pipeline is imported only inside tasks, so that parsing stays quick."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import Asset, Connection, Param, get_current_context, task
from airflow.sdk.exceptions import AirflowNotFoundException, AirflowSkipException, AirflowTaskTimeout
from claimwatch_endings import TOO_LONG, end_with, ending_args
from claimwatch_timetable import AsOfTimetable

from claimwatch.clock import as_of_date
from claimwatch.errors import UsageError
from claimwatch.process import tune_process
from claimwatch.settings import load_settings
from claimwatch.sources import NAMES, declared

if TYPE_CHECKING:
    import sqlalchemy

settings = load_settings(debug=False)  # Airflow would keep whole errors, and their values, in its logs

AFTER_SHARDS = "none_failed_min_one_success"
SOURCES_PARAM = Param(
    list(NAMES),
    type="array",
    items={"type": "string", "enum": list(NAMES)},
    examples=list(NAMES),
    minItems=1,
    title="Sources",
    description='The sources to run. The others are skipped. A backfill ignores this unless "Override parameters" is'
    " ticked above.",
)


def dag_options(
    cron: str, timetable: type[AsOfTimetable] = AsOfTimetable, *, run_immediately: bool | timedelta = timedelta(hours=1)
) -> dict[str, Any]:
    """A DAG with no start date, so that any past date can be backfilled. A new one makes up only a recent run."""
    operations = settings.operations
    return {
        "schedule": timetable(cron, timezone=settings.time_zone.key, run_immediately=run_immediately),
        "catchup": False,
        "tags": ["claimwatch"],
        "default_args": {
            "owner": "claimwatch",
            "retries": operations.retries,
            "retry_delay": timedelta(seconds=operations.retry_delay_seconds),
            "retry_exponential_backoff": 2,
            "execution_timeout": timedelta(hours=operations.task_timeout_hours),
            # A source's lock lets one step work at a time; more would only sit in worker slots.
            "max_active_tis_per_dag": 1,
            **ending_args(operations),
        },
    }


def as_of() -> date:
    """The run's date. One with no logical date takes the day on which it was due, so its tasks all agree."""
    run = get_current_context()["dag_run"]
    return as_of_date(run.logical_date or run.run_after, settings)


@contextmanager
def opened() -> Iterator["sqlalchemy.Connection"]:
    """The warehouse. A task never starts one."""
    tune_process()
    from claimwatch import pipeline
    from claimwatch.warehouse.connection import cancelled_after

    with pipeline.warehouse(_warehouse_url(), settings) as db:
        seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)  # Airflow's time limit is an alarm
        with cancelled_after(db, seconds_left + 0.5) if seconds_left else nullcontext():
            yield db


def _warehouse_url() -> str:
    from claimwatch.warehouse.airflow_connection import url_of

    if settings.database_url:
        return settings.database_url.get_secret_value()
    name = settings.operations.connection_id
    try:
        return url_of(Connection.get(name))
    except AirflowNotFoundException:
        raise UsageError(f"Set CLAIMWATCH_DATABASE_URL, or add a Postgres connection named {name}.") from None


@task.branch
def find_sources(first_task: str, *, read_inbox: bool = True) -> list[str]:
    """Follows each chosen source that has files, in the inbox or already loaded, and skips the others."""
    from claimwatch import pipeline
    from claimwatch.ingest import ledger

    context, day = get_current_context(), as_of()
    if not context["dag_run"].note:
        context["ti"].update_dagrun_note(f"As of {day}")
    chosen = context["params"]["sources"]
    with opened() as db:
        if read_inbox:
            names = pipeline.sources_to_run(db, settings, day, chosen)
        else:
            names = sorted(ledger.sources(db).intersection(chosen))
    among = "all sources" if set(chosen) == set(NAMES) else f"the sources chosen ({', '.join(chosen)})"
    end_with(f"As of {day}: of {among}, {', '.join(names) or 'none'} {'have' if names[1:] else 'has'} files.")
    return [first_task.format(name) for name in names]


def has_shards(source: str, name: str | None) -> bool:
    return name in ("aggregate", "train", "score") and declared(source, settings).has_calendar


def with_shards(source: str, name: str, last: Any) -> list[Any]:
    """What a step waits for: the last step, and a task mapped over the shards that it gives, or skipped."""
    if not has_shards(source, name):
        return [last]
    return [last, shard.override(task_id=f"{name}_shard").partial(source=source, name=name).expand(number=last)]


@task(multiple_outputs=False, trigger_rule=AFTER_SHARDS)
def step(source: str, name: str, following: str | None = None) -> dict[str, str] | list[int]:
    """Takes a source through one step, and any before it that are due. Gives the next one's shards, or a summary."""
    from claimwatch.pipeline import Step
    from claimwatch.pipeline.shards import plan
    from claimwatch.pipeline.summary import run_step

    day = as_of()
    with _working_on(source) as db:
        outcome, line = run_step(db, settings, source, day, Step[name.upper()])
        end_with(line)
        if following and has_shards(source, following) and outcome.status != "no files":
            return plan(db, settings, source, day, Step[following.upper()])
    if outcome.status == "no files":
        raise AirflowSkipException
    summary = {"as_of": str(day), "status": outcome.status}
    if name == "publish":
        get_current_context()["outlet_events"][scores_of(source)].extra.update(summary)
    return summary | outcome.notes


@task(max_active_tis_per_dag=None)
def shard(source: str, name: str, number: int) -> None:
    """Does one shard of a step, beside the others. It can be cleared alone."""
    from claimwatch.pipeline import Step
    from claimwatch.pipeline.shards import run_shard

    with _working_on(source) as db:
        run_shard(db, settings, source, as_of(), Step[name.upper()], number)
    end_with(f"{source} as of {as_of()}: ran shard {number} of {name}.")


@contextmanager
def _working_on(source: str) -> Iterator["sqlalchemy.Connection"]:
    from claimwatch.pipeline.state import record_problem

    try:
        with opened() as db:
            yield db
    except AirflowTaskTimeout:
        with opened() as db:  # the first connection may have been cut off in the middle of a statement
            record_problem(db, source, as_of(), TOO_LONG)
        raise


def scores_of(source: str) -> Asset:
    return Asset(f"claimwatch.{source}.scores", group="claimwatch")
