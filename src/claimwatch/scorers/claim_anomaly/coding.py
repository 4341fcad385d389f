"""How well one field's codes fit the rest of their claim.

Codes that keep the same company are put in a family, and a softmax regression on the other fields says which
family to expect. A code is a misfit when its family is far less likely here than on claims at large, so a
code that is merely rare is none.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from claimwatch.learning.archive import Stored
from claimwatch.scorers.claim_anomaly.tokens import FOLDS, Batch, Codes

FAMILIES = 28
DIMENSIONS = 24
FEWEST_CLAIMS_A_CODE = 3
COMPANY = ("principal_diagnosis", "drg", "procedures", "services")
EPOCHS, STEPS_AN_EPOCH, STEP, DAMPING = 3, 25, 0.6, 10.0
TEMPERS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
# Some right codes have nothing to do with the rest of their claim, which bounds how sure a misfit can be.
STRAY_SHARE = 0.001
DOUBT = 0.2
# A misfit counts in full only from these odds, so that fields that tell nothing add nothing.
CLEAR_ODDS = 10


@dataclass(frozen=True)
class CodeFit(Stored, kind="coding check"):
    field: str
    given: list[str]
    families: np.ndarray
    """For each token its family, or -1 if too little is known of it."""
    shares: np.ndarray
    weights: np.ndarray
    """In half precision, as they are most of a stored model."""
    doubts: np.ndarray
    """For each token, the chance that it was put in the wrong family. It keeps a rare code from seeming wrong."""

    @classmethod
    def fit(cls, batch: Batch, field: str, given: list[str], seed: int) -> "CodeFit":
        codes, families = batch.fields[field], _families(batch, field, given, seed)
        family = _family(codes, families)
        known = family >= 0
        shape = len(batch.claims), max(families.max() + 1, 1)
        wanted = sparse.coo_array((np.ones(known.sum(), np.float32), (codes.claim[known], family[known])), shape)
        shares = ((wanted.sum(axis=0) + 1) / (wanted.sum() + shape[1])).astype(np.float32)
        weights = _regress(batch.counts(*given), wanted.toarray(), shares, batch.fold, seed)
        # Many codes that say the same thing make the regression too sure, so it is tempered on held-out claims.
        logits, entries = batch.times(weights), (codes.claim[known], family[known])
        temper = max(TEMPERS, key=lambda factor: np.log(_lift(logits * factor, shares, *entries)).sum())
        return cls(
            field,
            given,
            families,
            shares,
            (weights * temper).astype(np.float16),
            DOUBT / (1 + batch.counts(field).sum(axis=0)),
        )

    def assess(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """For each claim, how many times as likely its worst code is by chance as by its company; and that code."""
        codes, size = batch.fields[self.field], len(batch.claims)
        family = _family(codes, self.families)
        lift = _lift(batch.times(self.weights), self.shares, codes.claim, family)
        odds = np.where(family >= 0, 1 / (lift + self.doubts[codes.tokens[-1]][codes.code]), 1)
        # A claim with many codes has many chances to hold an odd one.
        odds /= np.bincount(codes.claim)[codes.claim]
        worst, code = np.zeros(size), np.full(size, None)
        np.maximum.at(worst, codes.claim, odds.astype(float))  # of another type, it is far slower
        is_worst = odds == worst[codes.claim]
        code[codes.claim[is_worst]] = codes.texts[codes.code[is_worst]]
        return worst * np.minimum(worst / CLEAR_ODDS, 1), code


def _lift(logits: np.ndarray, shares: np.ndarray, claim: np.ndarray, family: np.ndarray) -> np.ndarray:
    """How many times as likely each entry's family is on its claim as on any."""
    return softmax(logits + np.log(shares), axis=1)[claim, family] / shares[family] + STRAY_SHARE


def _family(codes: Codes, families: np.ndarray) -> np.ndarray:
    """Each entry's family, by the finest level of its code that has one."""
    family = np.full(len(codes.texts), -1)
    for level in families[codes.tokens]:
        family = np.where(level >= 0, level, family)
    return family[codes.code]


def _families(batch: Batch, field: str, given: list[str], seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    codes, own = batch.fields[field], batch.counts(field)
    claims = own.sum(axis=0)
    tokens = np.flatnonzero(claims >= FEWEST_CLAIMS_A_CODE)
    families = np.full(batch.tokens, -1)
    whole = np.isin(tokens, codes.tokens[-1])
    company = [name for name in given if name in COMPANY]
    if whole.sum() <= FAMILIES or not company:
        commonest = tokens[whole][np.argsort(-claims[tokens[whole]], kind="stable")][:FAMILIES]
        families[commonest] = np.arange(len(commonest))
        return families
    # In single precision, one CPU's BLAS rounds differently enough from another's to change the clusters.
    profiles = normalize((own.T @ batch.counts(*company)).tocsr()[tokens].astype(float), "l1").sqrt()
    weight = claims[tokens].astype(float) * whole
    axes = randomized_svd(sparse.diags_array(np.sqrt(weight)) @ profiles, DIMENSIONS, random_state=seed)[2]
    places = normalize(profiles @ axes.T)
    count = min(FAMILIES, len(np.unique(places[whole].round(3), axis=0)))
    clusters = KMeans(count, n_init=3, random_state=seed).fit(places[whole], sample_weight=weight[whole])
    families[tokens] = clusters.predict(places)
    return families


def _regress(
    design: sparse.csr_array, wanted: np.ndarray, shares: np.ndarray, fold: np.ndarray, seed: int
) -> np.ndarray:
    """The weights of a softmax regression for each fold, fitted without it.

    A few passes of Adagrad serve all folds at once, and stopping early shrinks the effects of rare codes.
    """
    weights = np.zeros((design.shape[1], FOLDS * len(shares)), np.float32)
    squares = np.full_like(weights, DAMPING)
    steps = np.array_split(np.random.default_rng(seed).permutation(len(fold)), STEPS_AN_EPOCH)
    parts = [(rows, *_without_empty_columns(design[rows])) for rows in steps]
    for rows, tokens, part in parts * EPOCHS:
        counts = wanted[rows, None]
        chances = softmax((part @ weights[tokens]).reshape(len(rows), FOLDS, -1) + np.log(shares), axis=2)
        error = chances * counts.sum(axis=2, keepdims=True) - counts
        error[np.arange(len(rows)), fold[rows]] = 0
        gradient = part.T @ error.reshape(len(rows), -1)
        squares[tokens] = so_far = squares[tokens] + gradient**2
        weights[tokens] -= STEP * gradient / np.sqrt(so_far)
    return weights


def _without_empty_columns(matrix: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    used = np.flatnonzero(np.bincount(matrix.indices))
    return used, matrix[:, used]
