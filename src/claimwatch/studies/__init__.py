"""Full grids and curves, run on request. A study is a module here with `study(snapshot) -> list[Section]`."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

from claimwatch.errors import UsageError
from claimwatch.scorers import NAMES, scorer

if TYPE_CHECKING:
    from claimwatch.core.snapshot import Snapshot


def sources_of(name: str) -> tuple[str, ...]:
    """The sources that a study can be run on: those of the scorer that it is named after."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name in NAMES)
    if name not in names:
        raise UsageError(f"There is no study {name!r}. The studies are {', '.join(names)}.")
    return scorer(name).sources


def study_document(name: str, snapshot: "Snapshot") -> str:
    """Run a study, and return it as HTML. Raises TooLittleData."""
    from claimwatch.reporting.document import Page, look, render
    from claimwatch.reporting.formatting import source_titles

    with look():
        sections = import_module(f"{__name__}.{name}").study(snapshot)
    page = Page(f"Study of {name.replace('_', ' ')}", sections)
    return render("claimwatch", f"{source_titles(snapshot.db)[snapshot.source.name]}, as of {snapshot.as_of}", [page])
