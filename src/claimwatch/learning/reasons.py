"""Says in words what raised each row's score, by the model that gave the score."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from claimwatch.learning.encoder import UNSPEAKABLE, Encoder
from claimwatch.learning.forms import Form, form_of

REASONS = 3
LEAST_SHARE = 0.05
"""A reason has at least this share of the effect of the row's first."""
NO_REASON = "nothing stands out"
TOP_FEATURES = 20
CELLS_AT_ONCE = 5_000_000
CIRCUMSTANCE = "data: "
"""Starts the name of a feature that describes the records, not the member. It is never given as a reason."""


@dataclass(frozen=True)
class Phrase:
    """How a reason speaks of a feature, or of one of its tokens."""

    topic: str
    """The effects of a topic's features add up, and make one reason."""
    words: str | Callable[[pd.DataFrame], Iterable[str]] = ""
    """Fixed, or worked out from the rows' features. A topic is told in the longest words that apply to the row."""


Wording = Callable[[str, str | None], Phrase]
"""From a feature's name and, unless it is a number, its token."""


def literal(name: str, token: str | None) -> Phrase:
    """The feature's own name, and its value."""
    if token:
        return Phrase(f"{name}: {token}", f"{name}: {token}")
    if name.startswith(CIRCUMSTANCE):
        return Phrase(name)
    return Phrase(name, lambda rows: (f"{name}: {_plain(number)}" for number in rows[name]))


def explained(
    encoder: Encoder, form: Form, features: pd.DataFrame, usual: np.ndarray | float = 0, wording: Wording = literal
) -> tuple[np.ndarray, list[str]]:
    """For each row, its raw score and the topics that raise it most.

    Effects are measured from the `usual` ones, so that what all rows share is no one's reason.
    """
    phrases = [wording(name, token or None) for name, token in encoder.sources()]
    step, raw, texts = 1 + CELLS_AT_ONCE // max(len(phrases), 1), [np.empty(0)], []
    for start in range(0, len(features), step):
        matrix = encoder.transform(part := features.iloc[start : start + step])
        raw.append(form.raw(matrix))
        texts += _reasons(encoder, form.effects(matrix).astype(np.float32) - usual, part, matrix, phrases)
    return np.concatenate(raw), texts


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


def _reasons(
    encoder: Encoder, effects: np.ndarray, features: pd.DataFrame, matrix: sparse.csr_matrix, phrases: list[Phrase]
) -> list[str]:
    if not phrases:
        return [NO_REASON] * len(features)
    rows, topic = np.arange(len(features)), pd.factorize(pd.Index([phrase.topic for phrase in phrases]))[0]
    in_topic = sparse.csr_matrix((np.ones(len(topic), np.float32), (np.arange(len(topic)), topic)))
    # Only what a row has can be told: not a blank, a zero or a token that it lacks.
    has = matrix.astype(bool).toarray() & np.array([token != UNSPEAKABLE for _, token in encoder.sources()])
    has[:, : len(encoder.numbers_)] = features[encoder.numbers_].to_numpy(float, na_value=np.nan) > 0
    length = has * np.array([len(each.words) if isinstance(each.words, str) else 1 for each in phrases], np.int16)
    effects = (effects @ in_topic) * (length @ in_topic > 0)
    least, told = (LEAST_SHARE * effects.max(axis=1)).clip(min=0), []
    for _ in range(REASONS):
        strongest = effects.argmax(axis=1)
        column = (length * (topic == strongest[:, None])).argmax(axis=1)
        told.append(np.where(effects[rows, strongest] > least, column, -1))
        effects[rows, strongest] = 0
    return list(map(cache(_joined), *_words(phrases, np.array(told), features)))


def _words(phrases: list[Phrase], columns: np.ndarray, features: pd.DataFrame) -> np.ndarray:
    """The words for each of the rows' columns, -1 being none. Each way of working them out is called once."""
    ways = np.array([*(phrase.words for phrase in phrases), ""], object)
    texts, (number, distinct) = ways[columns], pd.factorize(ways)
    for own in np.unique(number[columns]):
        if callable(way := distinct[own]):
            chosen = number[columns] == own
            texts[chosen] = list(way(features.iloc[chosen.nonzero()[1]]))
    return texts


def _joined(*texts: str) -> str:
    """Without a part that another contains, as "admitted for pneumonia" does "pneumonia"."""
    parts = list(dict.fromkeys(part for text in texts for part in text.split("; ") if part))
    kept = [part for part in parts if sum(f" {part} " in f" {other} " for other in parts) == 1]
    return "; ".join(kept[:REASONS]) or NO_REASON


def _plain(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
