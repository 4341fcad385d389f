"""The look that the report and the studies share: sections of text, tables and figures in one HTML page."""

import base64
import io
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from claimwatch.reporting.cells import table_cells, tone

BLUE, ORANGE, GREY = "#2563a8", "#d9730d", "#98a2b0"
PALETTE = [BLUE, ORANGE, "#2f8f6b", "#8a5bb5", "#c2455a", "#5b6675", "#b59a1c", "#3aa6c4"]
STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#c9d0d9",
    "axes.grid": True,
    "axes.labelcolor": "#5b6675",
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "date.converter": "concise",
    "figure.figsize": (5.4, 3.2),
    "font.size": 9,
    "grid.color": "#edf0f4",
    "legend.frameon": False,
    "lines.markersize": 4,
    "svg.hashsalt": "claimwatch",
    "text.color": "#1c2530",
    "xtick.color": "#5b6675",
    "ytick.color": "#5b6675",
}
# The page shares its origin with Airflow's UI, so the browser is told to run and fetch nothing.
CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    """Plain text. A blank line starts a paragraph."""
    tables: Sequence[pd.DataFrame] = ()
    """An index of labels is shown as a column. `captioned` gives a table its heading."""
    figures: Sequence[Figure] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    """A few headline values, by label."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    """Small print."""


@dataclass(frozen=True)
class Page:
    title: str
    sections: Sequence[Section]


def captioned(table: pd.DataFrame, caption: str) -> pd.DataFrame:
    table = table.copy(deep=False)
    table.attrs["caption"] = caption
    return table


def look() -> AbstractContextManager[None]:
    """Figures made in this block take the shared colours and type."""
    return mpl.rc_context(STYLE)


def render(title: str, subtitle: str, pages: Sequence[Page], links: Mapping[str, str] | None = None) -> str:
    """One self-contained document. `links` gives each page's address by title, where they are served apart."""
    environment = templates()
    environment.filters |= {"cells": table_cells, "tone": tone, "image": _image, "described": _described}
    anchors = {page.title: f"#page-{number}" for number, page in enumerate(pages, 1) if len(pages) > 1}
    menu = {"links": links or anchors, "name": pages[0].title.lower() if links else None}
    with look():
        return environment.get_template("document.html").render(
            title=title, subtitle=subtitle, pages=pages, policy=CONTENT_POLICY, **menu
        )


def templates(*packages: str) -> Environment:
    """This package's templates and those of others, with everything escaped."""
    loader = ChoiceLoader([PackageLoader(package) for package in (*packages, "claimwatch.reporting")])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _image(figure: Figure) -> str:
    """As an image, not inline, an SVG can run nothing whatever its labels hold."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _described(figure: Figure) -> str:
    titles = (axes.get_title("left") or axes.get_title() for axes in figure.axes)
    return "; ".join(filter(None, titles)) or "Chart"
