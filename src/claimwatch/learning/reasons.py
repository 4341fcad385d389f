"""Says in words which features moved each row's score, by the model that gave the score."""

from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from xgboost import DMatrix, XGBModel

REASONS = 3
ROWS_AT_ONCE = 5_000


def reasons(pipeline: Pipeline, features: pd.DataFrame) -> list[str]:
    """For each row, its strongest features with their values and direction."""
    parts = (features.iloc[start : start + ROWS_AT_ONCE] for start in range(0, len(features), ROWS_AT_ONCE))
    return [text for part in parts for text in _reasons(pipeline, part)]


def _reasons(pipeline: Pipeline, features: pd.DataFrame) -> list[str]:
    encoder, matrix = pipeline[0], pipeline[0].transform(features)
    effects = contributions(pipeline[-1], matrix)
    numbers = features[encoder.numbers_].to_numpy(float, na_value=np.nan)
    # What a row lacks is no reason that a reader can act on.
    effects *= np.hstack([~np.isnan(numbers), matrix[:, len(encoder.numbers_) :].toarray() > 0])
    sources = encoder.sources()

    def phrase(row: int, column: int) -> str:
        name, token = sources[column]
        value = token or f"{numbers[row, column]:,.1f}".removesuffix(".0")
        return f"{name}: {value} ({'raises' if effects[row, column] > 0 else 'lowers'} risk)"

    strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :REASONS]
    return ["; ".join(phrase(row, c) for c in columns if effects[row, c]) for row, columns in enumerate(strongest)]


@singledispatch
def contributions(estimator: Any, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each cell's effect on its row's score. A linear model's is its weight times its value."""
    return matrix.multiply(np.ravel(estimator.coef_)).toarray()


@contributions.register
def _boosted(estimator: XGBModel, matrix: sparse.csr_matrix) -> np.ndarray:
    return estimator.get_booster().predict(DMatrix(matrix), pred_contribs=True, approx_contribs=True)[:, :-1]


@contributions.register
def _forest(estimator: RandomForestClassifier, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each split on a row's path credits its feature with the change in rate that it made."""
    steps = []
    for tree in (member.tree_ for member in estimator.estimators_):
        parents = np.tile(np.flatnonzero(tree.children_left >= 0), 2)
        children = np.concatenate([side[side >= 0] for side in (tree.children_left, tree.children_right)])
        change = tree.value[children, 0, 1] - tree.value[parents, 0, 1]
        shape = (tree.node_count, matrix.shape[1])
        steps.append(sparse.csr_matrix((change, (children, tree.feature[parents])), shape=shape))
    return (estimator.decision_path(matrix)[0] @ sparse.vstack(steps)).toarray() / len(steps)
