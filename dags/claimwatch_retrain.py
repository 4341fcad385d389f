"""### Monthly retraining

Trains each scorer's model as of the run's logical date: the first of the month, or any day if triggered by hand.
Nightly runs use the models from that date on. Unchanged training rows reuse their model.

A training that fails shows here as a failed task, while the nightly run goes on with the last model. A pinned
model stays in use, and the new one waits in the registry. The parameter `sources` narrows a run. For a large
plan, `train_shard` first trains the month's models side by side.
"""

from airflow.sdk import DAG, Asset, TaskGroup, task
from claimwatch_endings import end_with
from claimwatch_wiring import (
    AFTER_SHARDS,
    SOURCES_PARAM,
    as_of,
    dag_options,
    find_sources,
    opened,
    settings,
    step,
    with_shards,
)

from claimwatch.scorers import scorers_of
from claimwatch.sources import NAMES


@task(multiple_outputs=False, trigger_rule=AFTER_SHARDS)
def train(source: str, scorer: str) -> dict[str, str]:
    from claimwatch import pipeline

    with opened() as db:
        notes = pipeline.train(db, settings, source, as_of(), [scorer])
    end_with(f"{source} as of {as_of()}: {notes[scorer]}.")
    return notes


with DAG(
    "claimwatch_retrain",
    description="The month's models",
    doc_md=__doc__,
    params={"sources": SOURCES_PARAM},
    **dag_options("0 0 1 * *"),
):
    found = find_sources("{}.ingest")
    for source in NAMES:
        with TaskGroup(source):
            loaded = found >> step.override(task_id="ingest")(source, "ingest")
            built = loaded >> step.override(task_id="aggregate")(source, "aggregate", "train")
            before = with_shards(source, "train", built)
            for scorer in scorers_of(source):
                model = Asset(f"claimwatch.{source}.{scorer}.model", group="claimwatch")
                before >> train.override(task_id=scorer, outlets=[model])(source, scorer)
