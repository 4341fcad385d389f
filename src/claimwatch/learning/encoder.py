"""Turns a frame of numbers, categories and bags of tokens into a matrix, learning only from training rows."""

from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin


class Encoder(TransformerMixin, BaseEstimator):
    """Numbers are standardised, a blank one being the mean. Categories and tokens are counted.

    A value or token that training saw in fewer than `min_rows` rows has no column.
    """

    def __init__(self, columns: list[str] | None = None, min_rows: int = 5, max_tokens: int = 3000) -> None:
        self.columns = columns
        self.min_rows = min_rows
        self.max_tokens = max_tokens

    def fit(self, features: pd.DataFrame, outcome: object = None) -> Self:
        used = features[self.columns] if self.columns else features
        numbers = used.select_dtypes(["number", "bool"]).astype(float)
        self.numbers_ = list(numbers)
        self.mean_ = numbers.mean().fillna(0).to_numpy()
        self.scale_ = numbers.std().fillna(1).replace(0, 1).to_numpy()
        self.vocabulary_ = {name: self._commonest(used[name]) for name in used if name not in self.numbers_}
        return self

    def transform(self, features: pd.DataFrame) -> sparse.csr_matrix:
        numbers = (features[self.numbers_].to_numpy(float, na_value=np.nan) - self.mean_) / self.scale_
        blocks = [sparse.csr_matrix(np.nan_to_num(numbers).astype(np.float32))]
        blocks += [_counts(features[name], tokens) for name, tokens in self.vocabulary_.items()]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)

    def sources(self) -> list[tuple[str, str | None]]:
        """For each column of the matrix, its feature and, unless that is a number, its token."""
        tokens = [(name, token) for name, tokens in self.vocabulary_.items() for token in tokens]
        return [*((name, None) for name in self.numbers_), *tokens]

    def _commonest(self, column: pd.Series) -> list[str]:
        tokens = sorted(pc.unique(_tokens(column)[1]).to_pylist())
        rows = _counts(column, tokens).getnnz(axis=0)
        commonest = np.argsort(-rows, kind="stable")[: self.max_tokens]
        return [tokens[i] for i in sorted(commonest) if rows[i] >= self.min_rows and tokens[i]]


def _tokens(column: pd.Series) -> tuple[np.ndarray, pa.Array]:
    text = pa.chunked_array([pa.array(column.astype("str"), pa.large_string())]).combine_chunks()
    lists = pc.split_pattern(text, "|")
    return pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists)


def _counts(column: pd.Series, vocabulary: list[str]) -> sparse.csr_matrix:
    rows, tokens = _tokens(column)
    places = pc.index_in(tokens, pa.array(vocabulary, pa.large_string())).fill_null(-1).to_numpy()
    known = places >= 0
    cells = (np.ones(known.sum(), np.float32), (rows[known], places[known]))
    return sparse.csr_matrix(cells, shape=(len(column), len(vocabulary)))
