"""Exact Euclidean neighbours in many dimensions, where a k-d tree would visit most of its leaves.

Rows are clustered into cells, and a query skips the cells that lie beyond its k-th neighbour so far. In the others, a
single-precision matrix product finds the candidates, and only those are measured. Both filters allow for rounding, and
ties go to the lower index, so the result does not depend on the cells, the threads or the other queries.
"""

from math import ceil, isqrt

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

LARGEST = 1e15
"""The squares of larger values can overflow single precision."""
CELL_ROWS = 1000
K_MEANS_ROUNDS = 3
CACHED = 2**16
"""How many numbers to work on at a time, so that they stay in the processor's cache."""
SINGLE = np.finfo(np.float32)


class Cell:
    """Some rows, measured from their centre so that single precision loses little."""

    def __init__(self, rows: np.ndarray, index: np.ndarray) -> None:
        self.index = index
        self.centre = rows[index].mean(axis=0)
        offsets = rows[index] - self.centre
        self.terms = np.vstack([-2 * offsets.T, _squares(offsets)]).astype(np.float32, order="C")
        # The rounding error of a product is under this share of |q|² + |q - x|².
        self.error = 4 * (rows.shape[1] + 3) * float(SINGLE.eps)

    def products(self, offsets: np.ndarray) -> np.ndarray:
        """|q - x|² - |q|², for each query q and row x."""
        padded = np.ones((len(offsets), len(self.terms)), np.float32)
        padded[:, :-1] = offsets
        return padded @ self.terms

    def candidates(self, queries: np.ndarray, radius: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a query and a row, among which are the query's `count` nearest within its radius."""
        offsets = queries - self.centre
        products, lengths, limit = self.products(offsets), _squares(offsets), radius**2
        if np.isinf(limit).any() and len(self.index) >= count:
            kth = np.abs(np.partition(products, count - 1)[:, count - 1] + lengths)
            limit = np.minimum(limit, kth + 2 * self.error * (kth + lengths))
        limit += self.error * (limit + lengths) + SINGLE.tiny - lengths
        query, row = np.divmod(np.flatnonzero(products <= limit.astype(np.float32)[:, None]), len(self.index))
        return query, self.index[row]


class Shortlist:
    """Each query's nearest rows so far, as pairs in order of query, distance and row."""

    def __init__(self, rows: np.ndarray, queries: np.ndarray, count: int) -> None:
        self.rows, self.queries, self.count = rows, queries, count
        self.query, self.row, self.distance = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
        self.radius = np.full(len(queries), np.inf)
        self.pending: list[tuple[np.ndarray, np.ndarray]] = []
        self.room = 0

    def add(self, query: np.ndarray, row: np.ndarray) -> None:
        """A merge costs as much as the list is long, so pairs wait until there are as many."""
        self.pending.append((query, row))
        self.room -= len(row)
        if self.room < 0:
            self.merge()

    def merge(self) -> None:
        if not self.pending:
            return
        query, row = map(np.concatenate, zip((self.query, self.row), *self.pending, strict=True))
        distance, step = np.resize(self.distance, len(row)), ceil(CACHED / self.rows.shape[1])
        for start in range(len(self.row), len(row), step):
            new = slice(start, start + step)
            distance[new] = np.sqrt(_squares(self.rows.take(row[new], 0) - self.queries.take(query[new], 0)))
        # One whole number for each pair sorts several times as fast as three keys do.
        values, rank = np.unique(distance, return_inverse=True)
        order = np.ravel_multi_index((query, rank, row), (len(self.queries), len(values), len(self.rows))).argsort()
        sizes = np.bincount(query)
        place = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
        kept, last = order[place < self.count], order[place == self.count - 1]
        self.query, self.row, self.distance = query[kept], row[kept], distance[kept]
        self.radius[query[last]] = distance[last]
        self.pending, self.room = [], len(kept)


def nearest(rows: np.ndarray, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances and indices of each query's `count` nearest rows, nearest first."""
    distance, index = np.empty((len(queries), count)), np.empty((len(queries), count), np.intp)

    def search(group: Cell, extents: np.ndarray) -> None:
        found = Shortlist(rows, queries[group.index], count)
        between = group.centre - centres
        gaps = _gaps(found.queries - group.centre, between, extents, group.error)
        for place in np.argsort(_squares(between)):
            if len(near := np.flatnonzero(gaps[place] <= found.radius)):
                query, row = cells[place].candidates(found.queries.take(near, 0), found.radius[near], count)
                found.add(near[query], row)
        found.merge()
        distance[group.index], index[group.index] = found.distance.reshape(-1, count), found.row.reshape(-1, count)

    with threadpool_limits(1, "blas"):  # the products are small, so each thread takes its own queries instead
        size = min(CELL_ROWS, 2 * isqrt(len(rows)))
        cells = _cluster(rows, size)
        groups = cells if queries is rows else _cluster(queries, size)
        centres, origins = (np.array([cell.centre for cell in each]) for each in (cells, groups))
        # How far each cell's rows reach from its centre towards each group of queries.
        extents = [((rows[cell.index] - cell.centre) @ _unit(origins - cell.centre).T).max(axis=0) for cell in cells]
        Parallel(n_jobs=-1, require="sharedmem")(map(delayed(search), groups, np.transpose(extents)))
    return distance, index


def _gaps(offsets: np.ndarray, between: np.ndarray, extents: np.ndarray, error: float) -> np.ndarray:
    """For each cell and query, a lower bound on their distance: the gap along the line from centre to centre."""
    gaps = _unit(between) @ offsets.T
    gaps += ((1 - error) * np.sqrt(_squares(between)) - extents - error * np.sqrt(_squares(offsets).max()))[:, None]
    return np.multiply(gaps, 1 - error, out=gaps)


def _cluster(rows: np.ndarray, size: int) -> list[Cell]:
    """A few rounds of k-means. A cluster of over twice the usual size is cut up, to bound memory."""
    centres = rows[::size]
    for _ in range(K_MEANS_ROUNDS):
        cell = Cell(centres, np.arange(len(centres)))
        parts = gen_batches(len(rows), ceil(CACHED / len(centres)))
        labels = np.concatenate([cell.products(rows[part] - cell.centre).argmin(axis=1) for part in parts])
        order = np.argsort(labels)
        clusters = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
        centres = np.array([rows[each].mean(axis=0) for each in clusters])
    return [Cell(rows, part) for each in clusters for part in np.array_split(each, ceil(len(each) / (2 * size)))]


def _squares(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(_squares(vectors) + np.finfo(float).tiny)[:, None]
