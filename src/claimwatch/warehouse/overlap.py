"""Keeps Python and Postgres busy at the same time. Each mostly waits while the other works."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import Connection

T = TypeVar("T")


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Prepare the next item on a thread while Postgres takes this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


@contextmanager
def meanwhile(db: Connection, work: Callable[[Connection], T]) -> Iterator[Future[T]]:
    """Do work on a thread and a second connection while the block runs. It is committed if both succeed."""
    with db.engine.connect() as other, ThreadPoolExecutor(1) as pool:
        # Postgres cannot see the deadlock if this waits behind a migration that waits for the first connection.
        other.exec_driver_sql("set lock_timeout = '2min'")
        other.commit()
        driver = other.connection.driver_connection
        done = pool.submit(work, other)
        try:
            yield done
            done.result()
        finally:
            if not done.done():
                driver.cancel()  # type: ignore[union-attr]
        other.commit()
