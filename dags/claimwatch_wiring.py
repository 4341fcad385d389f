"""What the claimwatch DAGs share. The pipeline is imported only inside tasks, so that parsing stays quick."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any
from urllib.request import Request, urlopen

from airflow.sdk import (
    Asset,
    Connection,
    Context,
    CronTriggerTimetable,
    ExceptionRetryPolicy,
    Param,
    RetryAction,
    RetryRule,
    get_current_context,
    task,
)
from airflow.sdk.exceptions import AirflowNotFoundException, AirflowSkipException

from claimwatch.clock import as_of_date
from claimwatch.errors import ClaimwatchError, Unavailable, UsageError
from claimwatch.settings import load_settings
from claimwatch.sources import NAMES

if TYPE_CHECKING:
    import sqlalchemy

settings = load_settings(debug=False)  # Airflow would keep whole errors, and their values, in its logs

SOURCES_PARAM = Param(
    list(NAMES),
    type="array",
    items={"type": "string", "enum": list(NAMES)},
    examples=list(NAMES),
    minItems=1,
    title="Sources",
    description="The sources to run. The others are skipped.",
)


def dag_options(cron: str, *, run_immediately: bool | timedelta = timedelta(hours=1)) -> dict[str, Any]:
    """A DAG with no start date, so that any past date can be backfilled. A new one makes up only a recent run."""
    operations = settings.operations
    return {
        "schedule": CronTriggerTimetable(cron, timezone=settings.time_zone.key, run_immediately=run_immediately),
        "catchup": False,
        "tags": ["claimwatch"],
        "default_args": {
            "owner": "claimwatch",
            "retries": operations.retries,
            "retry_policy": ExceptionRetryPolicy([RetryRule(Unavailable)], default=RetryAction.FAIL),
            "retry_delay": timedelta(seconds=operations.retry_delay_seconds),
            "retry_exponential_backoff": 2,
            "execution_timeout": timedelta(hours=operations.task_timeout_hours),
            # A source's lock lets one task work at a time; more would only sit in worker slots.
            "max_active_tis_per_dag": 1,
            "on_failure_callback": [notify, *([resolve_name(operations.notifier)] if operations.notifier else [])],
        },
    }


def as_of() -> date:
    """The run's date. One with no logical date takes the day on which it was due, so its tasks all agree."""
    run = get_current_context()["dag_run"]
    return as_of_date(run.logical_date or run.run_after, settings)


@contextmanager
def opened() -> Iterator["sqlalchemy.Connection"]:
    """The warehouse. A task never starts one."""
    from claimwatch import pipeline

    with pipeline.warehouse(_warehouse_url(), settings) as db:
        yield db


def _warehouse_url() -> str:
    if settings.database_url:
        return settings.database_url.get_secret_value()
    name = settings.operations.connection_id
    try:
        return Connection.get(name).get_uri()
    except AirflowNotFoundException:
        raise UsageError(f"Set CLAIMWATCH_DATABASE_URL, or add a Postgres connection named {name}.") from None


@task.branch
def find_sources(first_task: str) -> list[str]:
    """Follows each chosen source that has files, in the inbox or already loaded, and skips the others."""
    from claimwatch import pipeline

    as_of()  # a future date fails here, once
    chosen = get_current_context()["params"]["sources"]
    with opened() as db:
        return [first_task.format(name) for name in pipeline.sources_with_files(db, settings) if name in chosen]


@task(multiple_outputs=False)
def step(source: str, name: str) -> dict[str, str]:
    """Takes a source through one step, and any before it that are not done."""
    from claimwatch import pipeline

    day, through = as_of(), pipeline.Step[name.upper()]
    with opened() as db:
        outcome = pipeline.run(db, settings, source, day, through, read_inbox=name == "ingest")
    if outcome.status == "no files":
        raise AirflowSkipException(f"No file of {source} is known as of {day}.")
    summary = {"as_of": str(day), "status": outcome.status}
    if name == "publish":
        get_current_context()["outlet_events"][scores_of(source)].extra.update(summary)
    return summary | outcome.notes


def scores_of(source: str) -> Asset:
    return Asset(f"claimwatch.{source}.scores", group="claimwatch")


def notify(context: Context) -> None:
    """Tell the webhook which task failed. Only claimwatch's own messages are known to hold no patient value."""
    if not settings.operations.notify_url:
        return
    failed, error = context["ti"], context.get("exception")
    cause = error if isinstance(error, ClaimwatchError) else "See its log."
    text = f"{failed.dag_id}: {failed.task_id} failed in run {failed.run_id}. {cause}"
    # Chat services read angle brackets as links and mentions, and a file's name may hold them.
    body = json.dumps({"text": text.replace("<", "(").replace(">", ")")}).encode()
    url = settings.operations.notify_url.get_secret_value()
    urlopen(Request(url, body, {"Content-Type": "application/json"}), timeout=30).close()
