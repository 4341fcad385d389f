"""The report's charts. Labels come from data, so none is read as mathematics."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from claimwatch.reporting.document import BLUE, GREY, ORANGE

LABEL_WIDTH = 52
MOST_MONTH_LABELS = 6
VERDICTS = {"drifted": ORANGE, "shifted": BLUE, "stable": GREY}


def bars(title: str, labels: Sequence[str], values: Sequence[float], colours: Sequence[str] | str = BLUE) -> Figure:
    """Long labels wrap, since it is often their ends that tell them apart."""
    wrapped = [textwrap.wrap(label, LABEL_WIDTH) or [""] for label in labels]
    heights = np.array([0.35 + 0.65 * len(lines) for lines in wrapped])
    places = heights.cumsum() - heights / 2
    figure, axes = _chart(title, width=3.6, height=0.7 + 0.25 * heights.sum())
    axes.barh(places, values, color=colours, height=0.65)
    axes.set_yticks(places, ["\n".join(lines) for lines in wrapped], parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", visible=False)
    axes.invert_yaxis()
    return figure


def importances(features: Sequence[tuple[str, float]]) -> Figure:
    figure = bars("What moves the score most", *zip(*features, strict=True))
    figure.axes[0].xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.axes[0].locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    return figure


def drift(rows: pd.DataFrame) -> Figure:
    colours = rows["verdict"].map(VERDICTS)
    figure = bars("Largest shifts since training (PSI)", list(rows["feature"]), list(rows["psi"]), list(colours))
    key = [Patch(color=colour, label=verdict) for verdict, colour in VERDICTS.items() if colour in set(colours)]
    figure.axes[0].legend(handles=key, loc="upper left", bbox_to_anchor=(0, -0.1), ncols=3, handlelength=0.8)
    return figure


def calibration(title: str, bins: pd.DataFrame, unit: str = "") -> Figure:
    """Of shares, unless there is a unit."""
    figure, axes = _chart(title, width=3.6)
    top = 1.08 * bins[["predicted", "observed"]].max().max() or 1
    axes.plot([0, top], [0, top], color=GREY, linestyle=":", linewidth=1)
    axes.plot(bins["predicted"], bins["observed"], marker="o", linewidth=0.8, clip_on=False)
    axes.set(xlim=(0, top), ylim=(0, top), xlabel=f"Predicted {unit}".strip(), ylabel="Observed")
    axes.locator_params(nbins=5)
    if not unit:
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    return figure


def volume(months: pd.DataFrame) -> Figure:
    figure, axes = _chart("Claims by month of service", width=16.5, height=2.2)
    kinds = {
        "Complete": (months["is_complete"] & ~months["is_low"], BLUE),
        "Low": (months["is_low"], ORANGE),
        "Still arriving": (~months["is_complete"], GREY),
    }
    for label, (chosen, colour) in kinds.items():
        if chosen.any():
            axes.bar(months.index[chosen], months["claims"][chosen], color=colour, label=label)
    axes.plot(months["usual_claims"], color="black", linewidth=1, linestyle=":", label="Usual")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0)
    _label_months(axes, months["month"], 2 * MOST_MONTH_LABELS)
    return figure


def discrimination(months: pd.DataFrame) -> Figure:
    figure, axes = _chart("AUROC by month", width=3.6)
    reach = [months["auroc"] - months["auroc_low"], months["auroc_high"] - months["auroc"]]
    axes.errorbar(months.index, months["auroc"], reach, marker="o", elinewidth=1)
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    _label_months(axes, months["month"], MOST_MONTH_LABELS // 2)
    return figure


def observed_and_expected(months: pd.DataFrame) -> Figure:
    figure, axes = _chart("Events by month", width=3.6)
    axes.bar(months.index, months["observed"], label="Observed", width=0.6)
    axes.plot(months["expected"], "D", color=ORANGE, label="Expected")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.1), ncols=2, handlelength=0.8)
    _label_months(axes, months["month"], MOST_MONTH_LABELS // 2)
    return figure


def _chart(title: str, width: float, height: float = 2.9) -> tuple[Figure, Axes]:
    figure = Figure((width, height))
    axes = figure.subplots()
    axes.set_title(title)
    return figure, axes


def _label_months(axes: Axes, months: pd.Series, most: int) -> None:
    shown = months.iloc[:: -(-len(months) // most)]
    axes.set_xticks(shown.index, shown.dt.strftime("%b %Y"))
    axes.grid(axis="x", visible=False)
