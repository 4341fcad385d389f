"""Turns a frame of features into a sparse matrix, learning only from training rows."""

from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from claimwatch.learning.archive import Stored
from claimwatch.learning.word_counts import WORDS, clinical_word, unpack

ROWS_AT_ONCE = 10_000
ROWS_FOR_SCALES = 20_000
LONG_TAIL_SKEW = 2
# A note brings hundreds of weak words. Smaller values make a linear model's one penalty hold them tighter.
WORD_WEIGHT = 0.2
UNSPEAKABLE = ""
"""Stands for the token of a column that no reason or report may name."""


class Encoder(TransformerMixin, BaseEstimator, Stored, kind="encoder"):
    """Zero is the typical row, so that the matrix stays sparse and a linear model's terms read as reasons.

    A number becomes its distance from the median, on a logarithmic scale if it has a long tail; a blank is
    the median, and is marked in a column of its own. Categories, tokens and words are counted: those in
    `min_rows` training rows or more, up to the `max_tokens` commonest of each feature.
    """

    numbers_: list[str]
    has_long_tail_: np.ndarray
    with_blanks_: np.ndarray
    median_: np.ndarray
    scale_: np.ndarray
    vocabulary_: dict[str, np.ndarray]

    def __init__(self, columns: list[str] | None = None, min_rows: int = 5, max_tokens: int = 3000) -> None:
        self.columns = columns
        self.min_rows = min_rows
        self.max_tokens = max_tokens

    def fit(self, features: pd.DataFrame, outcome: object = None) -> Self:
        used = features[self.columns] if self.columns else features
        self.numbers_ = list(used.select_dtypes(["number", "bool"]))
        self._fit_scales(used[self.numbers_].iloc[:: 1 + len(used) // ROWS_FOR_SCALES].astype(float))
        self.vocabulary_ = {name: self._commonest(used[name]) for name in used if name not in self.numbers_}
        return self

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        starts = range(0, max(len(features), 1), ROWS_AT_ONCE)
        return sparse.vstack([self._encode(features.iloc[start : start + ROWS_AT_ONCE]) for start in starts], "csr")

    def sources(self) -> list[tuple[str, str | None]]:
        """For each column of the matrix, its feature and, unless that is a number, its token."""
        blanks = [(self.numbers_[place], UNSPEAKABLE) for place in self.with_blanks_]
        tokens = [
            (name, token if isinstance(token, str) else clinical_word(token) or UNSPEAKABLE)
            for name, tokens in self.vocabulary_.items()
            for token in tokens.tolist()
        ]
        return [*((name, None) for name in self.numbers_), *blanks, *tokens]

    def _fit_scales(self, numbers: pd.DataFrame) -> None:
        self.has_long_tail_ = (numbers.skew() > LONG_TAIL_SKEW).to_numpy() & (numbers.max() > 1).to_numpy()
        self.with_blanks_ = np.flatnonzero(numbers.isna().sum() >= self.min_rows)
        tamed = pd.DataFrame(self._tamed(numbers))
        self.median_ = tamed.quantile(0.5, interpolation="lower").fillna(0).to_numpy(float)
        # The usual size of a departure, where there is one: a standard deviation would blow up a rare flag.
        squares = (tamed - self.median_) ** 2
        self.scale_ = np.sqrt(squares.where(squares > 0).mean().fillna(1).to_numpy(float))

    def _tamed(self, features: pd.DataFrame) -> np.ndarray:
        numbers = features[self.numbers_].to_numpy(float, na_value=np.nan, copy=True)
        return np.arcsinh(numbers, out=numbers, where=self.has_long_tail_)

    def _commonest(self, column: pd.Series) -> np.ndarray:
        found = []
        for start in range(0, max(len(column), 1), ROWS_AT_ONCE):
            part = column.iloc[start : start + ROWS_AT_ONCE]
            tokens = pc.unique(_tokens(part)[1]).sort()
            found.append(pd.Series(_counts(part, tokens).getnnz(axis=0), tokens.to_pandas()))
        rows = pd.concat(found).groupby(level=0).sum().drop("", errors="ignore")
        kept = rows[rows >= self.min_rows].sort_values(ascending=False, kind="stable").index[: self.max_tokens]
        return np.array(sorted(kept), np.uint32 if column.dtype == WORDS else str)

    def _encode(self, features: pd.DataFrame) -> sparse.csr_matrix:
        numbers = ((self._tamed(features) - self.median_) / self.scale_).astype(np.float32)
        blank = np.isnan(numbers)
        numbers[blank] = 0
        blocks = [_sparse(np.hstack([numbers, blank[:, self.with_blanks_]]))]
        blocks += [_counts(features[name], pa.array(tokens)) for name, tokens in self.vocabulary_.items()]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)


def _sparse(dense: np.ndarray) -> sparse.csr_matrix:
    """SciPy's own conversion takes three times as long."""
    cells = dense.ravel()
    places = np.flatnonzero(cells != 0)
    starts = np.searchsorted(places, np.arange(len(dense) + 1) * dense.shape[1])
    return sparse.csr_matrix((cells[places], places % dense.shape[1], starts), dense.shape)


def _tokens(column: pd.Series) -> tuple[np.ndarray, pa.Array, np.ndarray]:
    """Where each row's tokens start, with the end of the last; the tokens; and how often each is meant."""
    if column.dtype == WORDS:
        starts, entries = unpack(column)
        return starts, pa.array(entries["word"].copy()), entries["count"]
    # Arrow turns categories into text far faster than pandas does.
    is_named = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype == "str"
    text = pa.table({"text": pa.array(column if is_named else column.astype("str"))})["text"].cast(pa.large_string())
    lists = pc.split_pattern(text.fill_null("").combine_chunks(), "|")
    return lists.offsets.to_numpy(), lists.values, np.ones(len(lists.values), np.uint8)


def _counts(column: pd.Series, vocabulary: pa.Array) -> sparse.csr_matrix:
    starts, tokens, counts = _tokens(column)
    places = pc.index_in(tokens, vocabulary.cast(tokens.type)).fill_null(-1).to_numpy()
    known = places >= 0
    cells = (counts[known].astype(np.float32), places[known], np.concatenate([[0], known.cumsum()])[starts])
    matrix = sparse.csr_matrix(cells, shape=(len(column), len(vocabulary)))
    matrix.sum_duplicates()
    matrix.data = (1 + np.log(matrix.data)) * (WORD_WEIGHT if column.dtype == WORDS else 1)
    return matrix
