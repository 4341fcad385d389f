"""A warehouse for work that is rolled back: the one in use if that needs no upgrade, else a throwaway one."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from claimwatch.errors import Unavailable
from claimwatch.services.postgres import LocalPostgres, warehouse_url
from claimwatch.settings import Settings
from claimwatch.warehouse.connection import connect
from claimwatch.warehouse.migrations import is_current, migrate

log = logging.getLogger(__name__)


@contextmanager
def scratch_warehouse(settings: Settings, *, empty: bool) -> Iterator[tuple[Connection, bool]]:
    """A connection, and whether it is to the warehouse in use."""
    with ExitStack() as stack:
        db = None if empty else _in_use(stack, settings)
        yield db or _throwaway(stack, settings), db is not None


@contextmanager
def throwaway_postgres() -> Iterator[LocalPostgres]:
    """A server whose home is a scratch folder, free for other files too."""
    with TemporaryDirectory(prefix="claimwatch-") as folder, ExitStack() as stack:
        server = LocalPostgres(Path(folder))
        stack.callback(lambda: shutil.rmtree(server.folder.resolve(), ignore_errors=True))
        stack.callback(server.stop, "immediate")
        yield server


def _in_use(stack: ExitStack, settings: Settings) -> Connection | None:
    local = LocalPostgres(settings.home)
    if not settings.database_url:
        if not local.data.exists():
            return None
        stack.enter_context(local.left_as_found())
    try:
        db = stack.enter_context(connect(warehouse_url(settings), debug=settings.debug))
    except Unavailable as error:
        log.error("%s", error)
        return None
    return db if is_current(db) else None


def _throwaway(stack: ExitStack, settings: Settings) -> Connection:
    server = stack.enter_context(throwaway_postgres())
    db = stack.enter_context(connect(server.url("trial"), debug=settings.debug))
    migrate(db)
    return db
