"""The figures of the claim anomaly study."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from sklearn.manifold import TSNE

from claimwatch.reporting.charts import bars
from claimwatch.reporting.document import GREY, ORANGE
from claimwatch.scorers.claim_anomaly.reasons import BANDS

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

MAPPED_WORDS = 200
MOST_POINTS = 3000


def demographics(claims: pd.DataFrame) -> Figure:
    shown = _numbers(claims)
    figure, (first, *rest) = _panels(len(shown.columns) + 1, 4)
    counts = claims["sex"].fillna("unknown").value_counts()
    first.bar(counts.index, counts)
    first.set(title="Sex", ylabel="claims")
    for axes, name in zip(rest, shown, strict=True):
        if bands := BANDS.get(name.replace(" ", "_")):
            axes.bar(list(bands.values()), [(shown[name] == band).sum() for band in bands])
            axes.tick_params(axis="x", rotation=30, rotation_mode="xtick")
        else:
            axes.hist(shown[name].dropna(), bins=30)
        axes.set(title=name.capitalize(), ylabel="claims")
    return figure


def commonest(counts: pd.Series, title: str) -> Figure:
    figure = bars(title, list(counts.index), list(counts))
    figure.axes[0].set_xlabel("claims")
    return figure


def lengths(words: pd.Series, kind: str) -> Figure:
    figure, [axes] = _panels(1, size=(5.4, 3.2))
    axes.hist(words, bins=range(words.max() + 2), align="left", rwidth=0.9)
    axes.set(title=f"Lengths of {kind} descriptions", xlabel="words", ylabel="codes")
    return figure


def word_map(vectors: "KeyedVectors", kind: str, seed: int) -> Figure:
    """A word is written only where it covers no commoner one."""
    figure, [axes] = _panels(1, size=(7.5, 5.5))
    axes.set(title=f"t-SNE of the commonest {kind} words", xticks=[], yticks=[])
    words = vectors.index_to_key[:MAPPED_WORDS]
    # Vectors from a small vocabulary all point much the same way, until their mean is taken off.
    centred = vectors[words] - vectors[words].mean(axis=0)
    places = TSNE(perplexity=min(15, len(words) / 3), metric="cosine", random_state=seed).fit_transform(centred)
    axes.scatter(places[:, 0], places[:, 1], color=GREY, s=6, alpha=0.5)
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for word, place in zip(words, places, strict=True):
        label = axes.annotate(word, place, fontsize=8, ha="center", parse_math=False, in_layout=False)
        if (box := label.get_window_extent().padded(2)).count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)
    return figure


def scree(shares: np.ndarray, kept: int) -> Figure:
    figure, [axes] = _panels(1, size=(5.4, 3.2))
    numbers = np.arange(1, len(shares) + 1)
    axes.bar(numbers, shares, label="each")
    axes.plot(numbers, shares.cumsum(), color=ORANGE, label="cumulative")
    axes.axvline(kept + 0.5, color=GREY, linestyle="--", label=f"{kept} kept")
    axes.set(title="Scree plot", xlabel="component", ylabel="share of variance")
    axes.legend()
    return figure


def densities(scores: pd.DataFrame, thresholds: pd.Series, training: pd.Index) -> Figure:
    figure, panels = _panels(len(scores.columns), 3)
    for axes, name in zip(panels, scores, strict=True):
        edges = np.histogram_bin_edges(scores[name].round(6), 50).tolist()
        for label, rows in (("training", scores.loc[training]), ("held out", scores.drop(training))):
            axes.hist(rows[name].round(6), edges, density=True, histtype="step", log=True, label=label)
        axes.axvline(thresholds[name], color=GREY, linestyle="--", label="threshold")
        axes.set(title=f"Density of {name}", xlabel="score", ylabel="density of claims")
    panels[0].legend()
    return figure


def coloured_points(components: np.ndarray, scores: pd.DataFrame) -> Figure:
    figure, panels = _panels(len(scores.columns), 3)
    places = np.pad(components, ((0, 0), (0, 2)))[:, :2]
    for axes, name in zip(panels, scores, strict=True):
        order = np.argsort(scores[name].to_numpy())  # the highest are drawn last, on top
        across, down = places[order].T
        points = axes.scatter(across, down, c=scores[name].iloc[order], s=4, cmap="viridis_r", rasterized=True)
        axes.set(title=f"Coloured by {name}", xlabel="component 1", ylabel="component 2")
        figure.colorbar(points, ax=axes)
    return figure


def pairs(claims: pd.DataFrame, components: np.ndarray, flagged: pd.Series, detector: str) -> Figure:
    leading = pd.DataFrame(components[:, :2], claims.index).rename(columns=lambda place: f"component {place + 1}")
    shown = _numbers(claims).join(leading)
    groups = {"other": (shown[~flagged].head(MOST_POINTS), GREY), "flagged": (shown[flagged], ORANGE)}
    size = len(shown.columns)
    figure, panels = _panels(size**2, size, size=(1.8, 1.6))
    for axes, (down, across) in zip(panels, pd.MultiIndex.from_product([shown.columns] * 2), strict=True):
        for label, (rows, colour) in groups.items():
            if down != across:
                axes.scatter(rows[across], rows[down], s=4, color=colour, rasterized=True)
            elif len(values := rows[across].dropna()):
                shares = np.full(len(values), 1 / len(values))
                edges = np.histogram_bin_edges(shown[across].dropna().round(6), 20).tolist()
                axes.hist(values, edges, weights=shares, histtype="step", color=colour, label=label)
        axes.set(xlabel=across if down == shown.columns[-1] else "", ylabel=down if across == shown.columns[0] else "")
    panels[0].set_title(f"Pair plot: flagged by {detector}", in_layout=False)
    panels[0].legend(fontsize=7)
    return figure


def _numbers(claims: pd.DataFrame) -> pd.DataFrame:
    named = {"age": "age", "age_band": "age band", "days": "days", "stay_band": "stay band"}
    shown = claims[list(named)].rename(columns=named).dropna(axis=1, how="all")
    return shown.assign(**{"log10 of payment": np.log10(claims["paid_amount"].fillna(0).clip(lower=1))})


def _panels(count: int, across: int = 1, size: tuple[float, float] = (3.2, 2.5)) -> tuple[Figure, list[Axes]]:
    down = -(-count // across)
    figure = Figure((size[0] * across, size[1] * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]
