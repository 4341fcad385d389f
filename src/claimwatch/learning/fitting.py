"""Fits and scores several pipelines on the same rows, doing what they share once."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from joblib import hash as name_of
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from claimwatch.learning.estimators import Blend, Weights
from claimwatch.learning.examples import Examples
from claimwatch.learning.forms import form_of
from claimwatch.learning.splits import member_draw

on_one_blas_thread = threadpool_limits.wrap(1, "blas")
"""BLAS splits a long sum among its threads, so its last digits, and then the model, would depend on their number."""


class Selective(Pipeline):
    """Trains on some of its rows, unweighted, and predicts for all."""

    def kept(self, features: pd.DataFrame, rows: np.ndarray, outcome: np.ndarray, weight: Weights) -> np.ndarray:
        """A mask of `rows`, which are places among the features and have these outcomes and weights."""
        raise NotImplementedError

    def fit(self, features: pd.DataFrame, outcome: np.ndarray, sample_weight: Weights = None) -> Self:
        kept = self.kept(features, np.arange(len(features)), outcome, sample_weight)
        return super().fit(features[kept], outcome[kept])


def fit_all(pipelines: Mapping[str, Pipeline], examples: Examples, rows: np.ndarray) -> dict[str, Pipeline]:
    """Fit on a mask of rows. Equal encoders are fitted once, and so is a candidate that a blend also holds."""
    assert examples.member is not None and examples.outcome is not None
    order = in_member_order(examples.member, rows)
    pa.default_memory_pool().release_unused()  # Arrow would keep what it has freed from NumPy and XGBoost
    outcome, weight = examples.outcome[order], None
    if examples.observed is not None and not examples.is_whole[order].all():
        # A censored row counts for the time observed. An event counts in full, and an amount is scaled to the window.
        share, classifies = examples.observed[order], is_classifier(next(iter(pipelines.values())))
        weight = np.where(classifies & (outcome > 0), 1, share)
        outcome = outcome if classifies else outcome / share
    done: dict[str, Any] = {}

    def fit(pipeline: Pipeline) -> Pipeline:
        (first, encoder), (last, estimator) = pipeline.steps
        kept, weights = np.ones(len(order), bool), {} if weight is None else {"sample_weight": weight}
        if isinstance(pipeline, Selective):
            kept, weights = pipeline.kept(examples.features, order, outcome, weight), {}
        encoding = name_of((encoder, kept, list(weights)))
        if encoding not in done:
            used = examples.features[getattr(encoder, "columns", None) or list(examples.features)]
            done[encoding] = encoder, encoder.fit_transform(used.iloc[order[kept]], outcome[kept])
            pa.default_memory_pool().release_unused()
        encoder, matrix = done[encoding]

        def once(member: Any) -> Any:
            if (key := encoding + name_of(member)) not in done:
                done[key] = member.fit(matrix, outcome[kept], **weights)
            return done[key]

        is_blend = isinstance(estimator, Blend)
        estimator = estimator.of_fitted(list(map(once, estimator.members))) if is_blend else once(estimator)
        return copy(pipeline).set_params(steps=[(first, encoder), (last, estimator)])

    return {name: fit(pipeline) for name, pipeline in pipelines.items()}


def in_member_order(member: pd.Series, rows: np.ndarray) -> np.ndarray:
    """The places of a mask's rows, member by member, the members being shuffled."""
    return np.flatnonzero(rows)[np.argsort(member_draw(member[rows], "order"), kind="stable")]


def raw_scores(fitted: Mapping[str, Pipeline], features: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each pipeline's scores before calibration."""
    encoders = {id(pipeline[0]): pipeline[0] for pipeline in fitted.values()}
    matrices = {key: encoder.transform(features) for key, encoder in encoders.items()}
    return {name: form_of(pipeline[-1]).raw(matrices[id(pipeline[0])]) for name, pipeline in fitted.items()}
