"""Fits and scores several pipelines on the same rows, doing what they share once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import hash as name_of
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline, make_pipeline

from claimwatch.learning.estimators import Blend
from claimwatch.learning.examples import Examples
from claimwatch.learning.forms import form_of
from claimwatch.learning.splits import member_draw


def fit_all(pipelines: Mapping[str, Pipeline], examples: Examples, rows: np.ndarray) -> dict[str, Pipeline]:
    """Fit on a mask of rows. Equal encoders are fitted once, and so is a candidate that a blend also holds."""
    assert examples.member is not None and examples.outcome is not None
    order = in_member_order(examples.member, rows)
    features, outcome = examples.features.iloc[order], examples.outcome[order]
    weights: dict[str, np.ndarray] = {}
    if examples.observed is not None and not examples.is_whole[order].all():
        # A censored row counts for the time observed. An event counts in full, and an amount is scaled to the window.
        share, classifies = examples.observed[order], is_classifier(next(iter(pipelines.values())))
        weights["sample_weight"] = np.where(classifies & (outcome > 0), 1, share)
        outcome = outcome if classifies else outcome / share
    done: dict[str, Any] = {}

    def fit(estimator: Any, matrix: Any, encoding: str) -> Any:
        if isinstance(estimator, Blend):
            return estimator.of_fitted([fit(member, matrix, encoding) for member in estimator.members])
        key = encoding + name_of(estimator)
        if key not in done:
            done[key] = estimator.fit(matrix, outcome, **weights)
        return done[key]

    fitted = {}
    for name, pipeline in pipelines.items():
        if type(pipeline) is not Pipeline:  # it may fit in a way of its own
            fitted[name] = pipeline.fit(features, outcome, **weights)
            continue
        encoding = name_of(pipeline[0])
        if encoding not in done:
            done[encoding] = pipeline[0], pipeline[0].fit_transform(features, outcome)
        encoder, matrix = done[encoding]
        fitted[name] = make_pipeline(encoder, fit(pipeline[-1], matrix, encoding))
    return fitted


def in_member_order(member: pd.Series, rows: np.ndarray) -> np.ndarray:
    """The places of a mask's rows, member by member, the members being shuffled."""
    return np.flatnonzero(rows)[np.argsort(member_draw(member[rows], "order"), kind="stable")]


def raw_scores(fitted: Mapping[str, Pipeline], features: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each pipeline's scores before calibration."""
    encoders = {id(pipeline[0]): pipeline[0] for pipeline in fitted.values()}
    matrices = {key: encoder.transform(features) for key, encoder in encoders.items()}
    return {name: form_of(pipeline[-1]).raw(matrices[id(pipeline[0])]) for name, pipeline in fitted.items()}
