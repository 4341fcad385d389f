"""Full grids and curves, run on request. A study is a module here with `study(snapshot) -> list[Section]`."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib import import_module

from sqlalchemy import Connection

from claimwatch import pipeline
from claimwatch.core.snapshot import Snapshot
from claimwatch.errors import UsageError
from claimwatch.scorers import NAMES, scorer
from claimwatch.settings import Settings
from claimwatch.warehouse.statements import execute


def sources_of(name: str) -> tuple[str, ...]:
    """The sources that a study can be run on: those of the scorer that it is named after."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name in NAMES)
    if name not in names:
        raise UsageError(f"There is no study {name!r}. The studies are {', '.join(names)}.")
    return scorer(name).sources


@contextmanager
def unlocked(db: Connection, settings: Settings, source: str, as_of: date) -> Iterator[Snapshot]:
    """What is loaded of a source, held still by a transaction and not by its lock, so that its runs go on."""
    with pipeline.loaded(db, settings, source, as_of) as snapshot:
        pass
    execute(db, "set transaction isolation level repeatable read")
    try:
        yield snapshot
    finally:
        db.rollback()


def study_document(name: str, snapshot: Snapshot) -> str:
    """Run a study, and return it as HTML. Raises TooLittleData."""
    from claimwatch.reporting.document import Page, look, render
    from claimwatch.reporting.formatting import source_titles

    with look():
        sections = import_module(f"{__name__}.{name}").study(snapshot)
    page = Page(f"Study of {name.replace('_', ' ')}", sections)
    return render("claimwatch", f"{source_titles(snapshot.db)[snapshot.source.name]}, as of {snapshot.as_of}", [page])
