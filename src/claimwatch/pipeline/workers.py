"""Runs a source's steps as the nightly DAG does, with their shards on local processes."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from datetime import date
from multiprocessing import get_context, parent_process
from threading import Thread

from sqlalchemy import Connection

from claimwatch import pipeline
from claimwatch.errors import Unavailable
from claimwatch.pipeline import Outcome, Step, shards
from claimwatch.process import log_progress, tune_process
from claimwatch.settings import Settings

log = logging.getLogger(__name__)

MOST_BY_DEFAULT = 4


def worker_count(settings: Settings) -> int:
    return settings.operations.workers or min(os.cpu_count() or 1, MOST_BY_DEFAULT)


@contextmanager
def pool(settings: Settings) -> Iterator[Executor]:
    """Processes that start on first use, share the cores, and end with this one."""
    with ProcessPoolExecutor(
        worker_count(settings), get_context("spawn"), _start, (log.getEffectiveLevel(),)
    ) as workers:
        try:
            yield workers
        except BrokenProcessPool:
            raise Unavailable("A worker was killed. If memory ran out, lower operations.workers, then rerun.") from None
        finally:
            workers.shutdown(cancel_futures=True)


def run(db: Connection, url: str, settings: Settings, name: str, as_of: date) -> Outcome:
    """Take a source through all the steps. `url` is that of `db`, for the workers."""
    if worker_count(settings) == 1:
        return pipeline.run(db, settings, name, as_of)
    with pool(settings) as workers:
        for step in shards.SHARDED:
            outcome = pipeline.run(db, settings, name, as_of, Step(step - 1), read_inbox=step == Step.AGGREGATE)
            if outcome.status == "no files":
                return outcome
            if numbers := shards.plan(db, settings, name, as_of, step):
                log.info("%s: %s, in %s shards", name, step.name.lower(), len(numbers))
            tasks = [workers.submit(_run_shard, url, settings, name, as_of, step, number) for number in numbers]
            wait(tasks)  # the others are kept for the next run, if one fails
            for task in tasks:
                task.result()
    return pipeline.run(db, settings, name, as_of, read_inbox=False)


def _run_shard(url: str, settings: Settings, name: str, as_of: date, step: Step, number: int) -> None:
    with pipeline.warehouse(url, settings) as db:
        shards.run_shard(db, settings, name, as_of, step, number)


def _start(level: int) -> None:
    tune_process()
    log_progress(level)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or a command that was killed would leave workers behind, which hold its source's lock."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
