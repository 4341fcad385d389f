"""### Nightly scores

Takes each source from its inbox files to the `reporting` views, as of the date in the run's name and note.
Sources do not wait for each other, and one with no files is skipped.

| Task | Does |
|---|---|
| ingest | Loads new and changed files; bad rows go to quarantine |
| check | Checks each new delivery |
| aggregate | Builds claims and members |
| train | Trains the month's models if they are missing |
| score | Scores what changed into a draft, and checks it |
| publish | Shows the draft to readers, in one transaction |

For a large plan, the mapped tasks `aggregate_shard`, `train_shard` and `score_shard` do most of a first build, of a
month's training and of a large scoring on several workers. On most nights there are none, and they show as skipped.

Any task can be cleared and any past date backfilled, in any order. A rerun with the same inputs writes nothing,
and a backfill never moves the current views back. The dates picked for a backfill are the as-of dates.
The parameter `sources` narrows a run; the backfill form sends it only if **Override parameters** is ticked.
"""

from itertools import zip_longest

from airflow.sdk import DAG, TaskGroup
from claimwatch_timetable import NightlyTimetable
from claimwatch_wiring import SOURCES_PARAM, dag_options, find_sources, scores_of, settings, step, with_shards

from claimwatch.sources import NAMES

STEPS = ("ingest", "check", "aggregate", "train", "score", "publish")

with DAG(
    "claimwatch_nightly",
    description="Inbox files to published scores",
    doc_md=__doc__,
    params={"sources": SOURCES_PARAM},
    **dag_options(settings.operations.nightly_schedule, NightlyTimetable, run_immediately=True),
):
    found = find_sources("{}.ingest")
    for source in NAMES:
        with TaskGroup(source):
            last = found
            for name, following in zip_longest(STEPS, STEPS[1:]):
                outlets = [] if following else [scores_of(source)]
                before = with_shards(source, name, last)
                last = before >> step.override(task_id=name, outlets=outlets)(source, name, following)
