"""Word vectors of code descriptions, for the reference detectors."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

DIMENSIONS = 72
WINDOW = 5
EPOCHS = {"diagnosis": 30, "procedure": 100}
ABBREVIATIONS = {
    "&": "and",
    "ami": "acute myocardial infarction",
    "cath": "catheterization",
    "cc": "complication",
    "diag": "diagnosis",
    "dx": "diagnosis",
    "exc": "except",
    "g.i.": "gastrointestinal",
    "hrs": "hours",
    "maj": "major",
    "mcc": "major complication",
    "mv": "mechanical ventilation",
    "nec": "not elsewhere classified",
    "o.r.": "operating room",
    "op": "operation",
    "ops": "operations",
    "oth": "other",
    "pdx": "principal diagnosis",
    "proc": "procedure",
    "procs": "procedures",
    "sys": "system",
    "trach": "tracheostomy",
    "w": "with",
    "w/o": "without",
}


def words(description: str) -> list[str]:
    """In lower case, with abbreviations spelt out."""
    found = re.findall(r"\bw/o\b|\b(?:[a-z]\.){2,}|&|[a-z0-9]+", description.lower())
    return " ".join(ABBREVIATIONS.get(word, word) for word in found).split()


def word_vectors(descriptions: Iterable[str], kind: str, seed: int) -> "KeyedVectors":
    """CBOW vectors. One worker, because several would make them differ from run to run."""
    from gensim.models import Word2Vec

    sentences = [words(text) or ["unnamed"] for text in sorted(set(descriptions))]
    shape = {"vector_size": DIMENSIONS, "window": WINDOW, "epochs": EPOCHS[kind]}
    return Word2Vec(sentences, sg=0, min_count=1, workers=1, seed=seed, **shape).wv


def description_vectors(descriptions: list[str], kind: str, seed: int) -> np.ndarray:
    """The mean of each description's word vectors."""
    vectors = word_vectors(descriptions, kind, seed)
    return np.array([vectors[words(text) or ["unnamed"]].mean(axis=0) for text in descriptions])
