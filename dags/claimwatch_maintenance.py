"""### Retention

Deletes what the `operations.keep_*_days` settings no longer want: old as-of dates, superseded publications,
and the rows of files that are out of use. **With the default settings it deletes nothing.**

Files in use, each source's newest scores, models, pins and reviews are never deleted.
With the parameter `dry_run`, each task only counts.
"""

from airflow.sdk import DAG, Param, get_current_context, task
from claimwatch_endings import end_with
from claimwatch_wiring import SOURCES_PARAM, as_of, dag_options, find_sources, opened, settings

from claimwatch.sources import NAMES

DRY_RUN = Param(False, type="boolean", title="Dry run", description="Count what would be deleted, and keep it.")


@task(multiple_outputs=False)
def prune(source: str) -> dict[str, int]:
    from claimwatch.pipeline import retention

    dry_run = get_current_context()["params"]["dry_run"]
    with opened() as db:
        counts = retention.prune(db, settings, source, as_of(), dry_run=dry_run)
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    done = listed or "nothing, as no operations.keep_*_days setting is set"
    end_with(f"{source}: {'would delete' if dry_run else 'deleted'} {done}.")
    return counts


with DAG(
    "claimwatch_maintenance",
    description="Retention; deletes nothing by default",
    doc_md=__doc__,
    params={"sources": SOURCES_PARAM, "dry_run": DRY_RUN},
    **dag_options("0 12 * * 0"),
):
    find_sources("{}", read_inbox=False) >> [prune.override(task_id=source)(source) for source in NAMES]
