"""A batch of claims' codes as numbers, each code at several levels of detail."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from claimwatch.learning.archive import Stored

FOLDS = 4
WHOLE = 12
# Code systems put related codes side by side, so a rare code can borrow from those that start like it.
# For each field, the leading characters that count at each level, coarsest first.
LEVELS = {
    "principal_diagnosis": (2, 3, WHOLE),
    "other_diagnoses": (3, WHOLE),
    "drg": (2, WHOLE),
    "procedures": (2, 3, WHOLE),
    "services": (3, WHOLE),
    "modifiers": (WHOLE,),
    "sex": (WHOLE,),
    "age_group": (WHOLE,),
    "stay_band": (WHOLE,),
    "anatomy": (WHOLE,),
}
# Diagnoses of one sex's organs, and of pregnancy. Pooled, they teach what each is too rare to; whether they
# go with the member's sex is still learnt from the source.
ANATOMY = {
    "female": r"\b(9:(179|18[0-4]|21[89]|22[01]|61[4-9]|6[2-7]|V2[2-478])"
    r"|10:(C5[1-8]|D2[5-8]|N[78]|N9[0-8]|O|Z3[3-79A]))",
    "male": r"\b(9:(18[5-7]|222|60[0-8])|10:(C6[0-3]|D29|N4|N5[0-3]))",
}
OTHER_DIAGNOSIS_WEIGHT = 0.4
NO_PROCEDURE = "-"


@dataclass(frozen=True)
class Codes:
    """One field of a batch, with an entry for each code of each claim, in order of claim."""

    claim: np.ndarray
    code: np.ndarray
    """Each entry's place in `texts` and `tokens`."""
    texts: np.ndarray
    tokens: np.ndarray
    """A row for each level. A token that training never saw is 0."""


@dataclass(frozen=True)
class Batch:
    claims: pd.DataFrame
    fields: dict[str, Codes]
    tokens: int

    @cached_property
    def fold(self) -> np.ndarray:
        """Whatever judges a claim was fitted without the claims of its fold, and so without its member's."""
        return self.claims["draw"].to_numpy() % FOLDS

    @cached_property
    def design(self) -> sparse.csr_array:
        return self.counts(*self.fields)

    def counts(self, *fields: str) -> sparse.csr_array:
        """How often each claim has each token of these fields."""
        empty = sparse.csr_array((len(self.claims), self.tokens), dtype=np.float32)
        return sum(map(self._counts, fields), empty)

    def _counts(self, field: str) -> sparse.csr_array:
        codes = self.fields[field]
        tokens = codes.tokens.T[codes.code].ravel()
        starts = np.r_[0, np.bincount(codes.claim, minlength=len(self.claims)).cumsum()] * len(codes.tokens)
        weight = np.float32(OTHER_DIAGNOSIS_WEIGHT if field == "other_diagnoses" else 1)
        return sparse.csr_array(((tokens > 0) * weight, tokens, starts), (len(self.claims), self.tokens))

    def times(self, weights: np.ndarray) -> np.ndarray:
        """Each claim's tokens times its own fold's weights, which are indexed by token, fold and output."""
        return self._by_fold @ weights.reshape(self.tokens * FOLDS, -1).astype(np.float32, copy=False)

    @cached_property
    def _by_fold(self) -> sparse.csr_array:
        design = self.design
        places = design.indices * FOLDS + np.repeat(self.fold, np.diff(design.indptr))
        return sparse.csr_array((design.data, places, design.indptr), (len(self.claims), self.tokens * FOLDS))


@dataclass(frozen=True)
class Vocabulary(Stored, kind="code vocabulary"):
    fields: tuple[str, ...]
    words: np.ndarray

    @classmethod
    def of(cls, claims: pd.DataFrame) -> "Vocabulary":
        texts = {name: _entries(claims, name)[2] for name in LEVELS}
        fields = tuple(name for name in LEVELS if set(texts[name].to_pylist()) - {NO_PROCEDURE})
        words = {
            word for name in fields for length in LEVELS[name] for word in _words(name, texts[name], length).to_pylist()
        }
        return cls(fields, np.array(["", *sorted(words)]))

    def read(self, claims: pd.DataFrame) -> Batch:
        known, fields = pa.array(self.words), {}
        for name in self.fields:
            claim, code, texts = _entries(claims, name)
            tokens = [pc.index_in(_words(name, texts, length), known).fill_null(0) for length in LEVELS[name]]
            fields[name] = Codes(claim, code, texts.to_numpy(zero_copy_only=False), np.array(tokens, np.int32))
        return Batch(claims, fields, len(self.words))


def places_among(texts: pd.Series, known: np.ndarray) -> np.ndarray:
    """-1 for a text that is not known. An index would make a Python string of each."""
    return np.asarray(pc.index_in(pa.array(texts, pa.large_string()), pa.array(known, pa.large_string())).fill_null(-1))


def _entries(claims: pd.DataFrame, field: str) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """For each code in a field its claim and its place among the distinct codes; and those codes."""
    lists = pc.split_pattern(_text(claims, field), " ")
    claim, codes = pc.list_parent_indices(lists), pc.list_flatten(lists)
    if field == "other_diagnoses":
        is_other = pc.not_equal(codes, _text(claims, "principal_diagnosis").take(claim)).fill_null(True)
        claim, codes = claim.filter(is_other), codes.filter(is_other)
    encoded = codes.dictionary_encode()
    return claim.to_numpy().astype(np.int32), encoded.indices.to_numpy(), encoded.dictionary


def _text(claims: pd.DataFrame, field: str) -> pa.Array:
    if field == "anatomy":
        diagnoses = _text(claims, "diagnoses")
        matches = pc.make_struct(*(pc.match_substring_regex(diagnoses, codes) for codes in ANATOMY.values()))
        return pc.case_when(matches, *ANATOMY)
    if field == "age_group":
        column = claims["age_band"].fillna(claims["age"] // 10 * 10)
    else:
        column = claims["diagnoses" if field == "other_diagnoses" else field]
    text = pa.chunked_array([pa.array(column)]).combine_chunks().cast(pa.string())
    return text.fill_null(NO_PROCEDURE) if field == "procedures" else text


def _words(field: str, codes: pa.Array, length: int) -> pa.Array:
    padded = pc.ascii_lpad(codes, 3, "0") if field == "drg" else codes
    return pc.replace_substring_regex(
        padded, rf"^((?:\d+:)?.{{0,{length}}}).*$", rf"{list(LEVELS).index(field)}.{length} \1"
    )
