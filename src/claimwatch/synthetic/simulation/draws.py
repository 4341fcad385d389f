"""Random draws over whole arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike


def chance(rng: Generator, probability: ArrayLike, size: int | tuple[int, ...]) -> np.ndarray:
    return rng.random(size, dtype=np.float32) < np.asarray(probability)


def pick(rng: Generator, weights: ArrayLike, size: int) -> np.ndarray:
    """Indexes in proportion to their weights."""
    return np.searchsorted(_cumulative(weights), rng.random(size))


def pick_by(rng: Generator, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each of `rows`, a column in proportion to that row's weights."""
    ladder = _cumulative(weights) + np.arange(len(weights))[:, None]
    return np.searchsorted(ladder.ravel(), rows + rng.random(len(rows)), side="right") - rows * weights.shape[1]


def banded(score: np.ndarray, shares: ArrayLike) -> np.ndarray:
    """Bands of the given shares, from the lowest scores up."""
    rank = np.empty(len(score))
    rank[np.argsort(score)] = np.arange(len(score)) + 0.5
    return np.searchsorted(_cumulative(shares), rank / len(score))


def matched(rng: Generator, own: np.ndarray, shares: ArrayLike) -> np.ndarray:
    """Categories of the given shares, changing as few of `own` as that takes."""
    wanted = np.diff(_cumulative(shares), prepend=0) * len(own)
    found = np.bincount(own, minlength=len(wanted))
    surplus = ~chance(rng, wanted[own] / found[own], len(own))
    result = own.copy()
    result[surplus] = pick(rng, np.maximum(wanted - found, 1e-9), surplus.sum())
    return result


def repeated(counts: np.ndarray) -> np.ndarray:
    """Each index as often as its count."""
    return np.repeat(np.arange(len(counts)), counts)


def places(groups: np.ndarray) -> np.ndarray:
    """Each row's place in its group, from 0. The groups are sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def ranks(groups: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's place in its group, from 0 for the lowest score."""
    order = np.lexsort((score, groups))
    result = np.empty(len(groups), int)
    result[order] = places(groups[order])
    return result


def chunks(seed: int, total: float, size: int) -> Iterator[tuple[Generator, np.ndarray]]:
    """The numbers below a total in even chunks, each with a generator of its own, which keeps memory bounded."""
    count = max(round(total), 1)
    parts = -(-count // size)
    for part in range(parts):
        yield np.random.default_rng([seed, size, part]), np.arange(count * part // parts, count * (part + 1) // parts)


def _cumulative(weights: ArrayLike) -> np.ndarray:
    sums = np.cumsum(weights, axis=-1, dtype=float)
    return sums / sums[..., -1:]
