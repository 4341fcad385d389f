"""Says in words which features moved each row's score, by the model that gave the score."""

from functools import cache, singledispatch
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline
from xgboost import DMatrix

from claimwatch.learning.encoder import UNSPEAKABLE
from claimwatch.learning.estimators import Blend, Boosted, Network

REASONS = 3
TOP_FEATURES = 20
CELLS_AT_ONCE = 5_000_000
CIRCUMSTANCE = "data: "
"""Starts the name of a feature that describes the records, not the member. It is never given as a reason."""


def reasons(pipeline: Pipeline, features: pd.DataFrame, usual: np.ndarray | float = 0) -> list[str]:
    """For each row, its strongest features with their values and direction, those that explain its side first.

    Effects are measured from the `usual` ones, so that what all rows share is no one's reason.
    """
    sources = pipeline[0].sources()
    if not sources:
        return [""] * len(features)
    step = 1 + CELLS_AT_ONCE // len(sources)
    parts = (features.iloc[start : start + step] for start in range(0, len(features), step))
    return [text for part in parts for text in _reasons(pipeline, part, sources, usual)]


def usual_effects(pipeline: Pipeline, features: pd.DataFrame) -> np.ndarray:
    """Each column's mean effect on these rows."""
    effects = contributions(pipeline[-1], pipeline[0].transform(features)).astype(np.float32)
    return effects.mean(axis=0, dtype=float).astype(np.float32)


def top_features(pipeline: Pipeline, features: pd.DataFrame) -> list[tuple[str, float]]:
    """The features that move these rows' scores most, each with its share of all movement."""
    sources = pipeline[0].sources()
    names = [f"{name}: {token}" if token else name for name, token in sources]
    speakable = [token != UNSPEAKABLE for _, token in sources]
    shares = pd.Series(importances(pipeline[-1], pipeline[0].transform(features)), names)[speakable].nlargest(
        TOP_FEATURES
    )
    return [(name, round(float(share), 4)) for name, share in shares.items() if share > 0]


def importances(estimator: Any, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each column's share of the differences that the columns make between these rows' scores."""
    effects = contributions(estimator, matrix)
    movement = np.abs(effects - effects.mean(axis=0, dtype=float)).mean(axis=0)
    return movement / (movement.sum() or 1)


def _reasons(
    pipeline: Pipeline, features: pd.DataFrame, sources: list[tuple[str, str | None]], usual: np.ndarray | float
) -> list[str]:
    encoder, matrix = pipeline[0], pipeline[0].transform(features)
    effects = contributions(pipeline[-1], matrix).astype(np.float32) - usual
    side = np.where(effects.sum(axis=1, keepdims=True) < 0, -1, 1).astype(effects.dtype)
    numbers = features[encoder.numbers_].to_numpy(float, na_value=np.nan)
    # A blank, or the lack of something that most rows lack, is no reason that a reader can act on.
    speakable = matrix.astype(bool).toarray() & np.array([token != UNSPEAKABLE for _, token in sources])
    speakable[:, : numbers.shape[1]] |= np.nan_to_num(numbers) != 0
    speakable[:, [name.startswith(CIRCUMSTANCE) for name, _ in sources]] = False
    strength = np.abs(effects) * speakable
    strength[effects * side < 0] *= 1e-9
    is_flag = [pd.api.types.is_bool_dtype(features[name]) for name in encoder.numbers_]

    @cache
    def phrase(column: int, number: float, raises: bool) -> str:
        name, value = sources[column]
        if value is None:
            value = ("no", "yes")[int(number)] if is_flag[column] else _plain(number)
        return f"{name}: {value} ({'raises' if raises else 'lowers'} risk)"

    rows, strongest = np.arange(len(features)), []
    for _ in range(REASONS):
        column = strength.argmax(axis=1)
        told, is_number = strength[rows, column] > 0, column < numbers.shape[1]
        strength[rows, column] = 0
        number, texts = np.zeros(len(rows)), np.full(len(rows), "", object)
        number[is_number] = numbers[is_number, column[is_number]]
        parts = (part[told].tolist() for part in (column, number, effects[rows, column] > 0))
        texts[told] = list(map(phrase, *parts))
        strongest.append(texts)
    return ["; ".join(filter(None, texts)) for texts in zip(*strongest, strict=True)]


def _plain(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


@singledispatch
def contributions(estimator: Any, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each cell's effect on its row's score. A linear model's is its weight times its value."""
    return matrix.toarray() * np.ravel(estimator.coef_).astype(np.float32)


@contributions.register
def _boosted(estimator: Boosted, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each split on a row's path credits its feature with the change that it made."""
    return estimator.booster_.predict(DMatrix(matrix), pred_contribs=True, approx_contribs=True)[:, :-1]


@contributions.register
def _forest(estimator: RandomForestClassifier, matrix: sparse.csr_matrix) -> np.ndarray:
    """As for boosted trees."""
    steps = []
    for tree in (member.tree_ for member in estimator.estimators_):
        parents = np.tile(np.flatnonzero(tree.children_left >= 0), 2)
        children = np.concatenate([side[side >= 0] for side in (tree.children_left, tree.children_right)])
        change = tree.value[children, 0, -1] - tree.value[parents, 0, -1]
        shape = (tree.node_count, matrix.shape[1])
        steps.append(sparse.csr_matrix((change, (children, tree.feature[parents])), shape=shape))
    return (estimator.decision_path(matrix)[0] @ sparse.vstack(steps)).toarray() / len(steps)


@contributions.register
def _network(estimator: Network, matrix: sparse.csr_matrix) -> np.ndarray:
    """A ReLU network is linear around each row, with its gradient for weights."""
    gradient = estimator.weights_[-1].T
    for weights, sums in zip(estimator.weights_[-2::-1], estimator.activations(matrix)[-2::-1], strict=True):
        gradient = (gradient * (sums > 0)) @ weights.T
    return matrix.toarray() * gradient


@contributions.register
def _constant(estimator: DummyRegressor, matrix: sparse.csr_matrix) -> np.ndarray:
    return np.zeros(matrix.shape)


@contributions.register
def _blend(estimator: Blend, matrix: sparse.csr_matrix) -> np.ndarray:
    return np.average([contributions(member, matrix) for member in estimator.members_], 0, estimator.weights)
