"""Says in words which features moved each row's score, by the model that gave the score."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from claimwatch.learning.encoder import UNSPEAKABLE, Encoder
from claimwatch.learning.forms import Form, form_of

REASONS = 3
TOP_FEATURES = 20
CELLS_AT_ONCE = 5_000_000
CIRCUMSTANCE = "data: "
"""Starts the name of a feature that describes the records, not the member. It is never given as a reason."""


def reasons(encoder: Encoder, form: Form, features: pd.DataFrame, usual: np.ndarray | float = 0) -> list[str]:
    """For each row, its strongest features with their values and direction, those that explain its side first.

    Effects are measured from the `usual` ones, so that what all rows share is no one's reason.
    """
    sources = encoder.sources()
    if not sources:
        return [""] * len(features)
    step = 1 + CELLS_AT_ONCE // len(sources)
    parts = (features.iloc[start : start + step] for start in range(0, len(features), step))
    return [text for part in parts for text in _reasons(encoder, form, part, usual)]


def top_features(pipeline: Pipeline, features: pd.DataFrame) -> list[tuple[str, float]]:
    """The features that move these rows' scores most, each with its share of all movement."""
    sources = pipeline[0].sources()
    names = [f"{name}: {token}" if token else name for name, token in sources]
    speakable = [token != UNSPEAKABLE for _, token in sources]
    shares = pd.Series(importances(form_of(pipeline[-1]), pipeline[0].transform(features)), names)[speakable]
    return [(name, round(float(share), 4)) for name, share in shares.nlargest(TOP_FEATURES).items() if share > 0]


def importances(form: Form, matrix: sparse.csr_matrix) -> np.ndarray:
    """Each column's share of the differences that the columns make between these rows' scores."""
    effects = form.effects(matrix)
    movement = np.abs(effects - effects.mean(axis=0, dtype=float)).mean(axis=0)
    return movement / (movement.sum() or 1)


def _reasons(encoder: Encoder, form: Form, features: pd.DataFrame, usual: np.ndarray | float) -> list[str]:
    sources, matrix = encoder.sources(), encoder.transform(features)
    effects = form.effects(matrix).astype(np.float32) - usual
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
