"""### Nightly scores

Takes each source from its inbox files to the `reporting` views, as of the run's logical date in the configured
time zone. Sources do not wait for each other, and one with no files is skipped.

| Task | Does |
|---|---|
| ingest | Loads new and changed files; bad rows go to quarantine |
| check | Checks each new delivery |
| aggregate | Builds claims and members |
| train | Trains the month's models if they are missing |
| score | Scores what changed into a draft, and checks it |
| publish | Shows the draft to readers, in one transaction |

Any task can be cleared and any past date backfilled, in any order. A rerun with the same inputs writes nothing,
and a backfill never moves the current views back. The parameter `sources` narrows a run.
"""

from airflow.sdk import DAG, Asset, TaskGroup, chain, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException
from claimwatch_wiring import SOURCES_PARAM, as_of, dag_options, find_sources, opened, settings

from claimwatch.sources import NAMES


@task(multiple_outputs=False)
def step(source: str, name: str) -> dict[str, str]:
    from claimwatch import pipeline

    day, through = as_of(), pipeline.Step[name.upper()]
    with opened() as db:
        outcome = pipeline.run(db, settings, source, day, through, read_inbox=name == "ingest")
    if outcome.status == "no files":
        raise AirflowSkipException(f"No file of {source} is known as of {day}.")
    summary = {"as_of": str(day), "status": outcome.status}
    if name == "publish":
        get_current_context()["outlet_events"][scores_of(source)].extra = summary
    return summary | outcome.notes


def scores_of(source: str) -> Asset:
    return Asset(f"claimwatch.{source}.scores", group="claimwatch")


with DAG(
    "claimwatch_nightly",
    description="Inbox files to published scores",
    doc_md=__doc__,
    params={"sources": SOURCES_PARAM},
    **dag_options(settings.operations.nightly_schedule, run_immediately=True),
):
    found = find_sources("{}.ingest")
    for source in NAMES:
        with TaskGroup(source):
            chain(
                found,
                *(
                    step.override(task_id=name)(source, name)
                    for name in ("ingest", "check", "aggregate", "train", "score")
                ),
                step.override(task_id="publish", outlets=[scores_of(source)])(source, "publish"),
            )
