"""The reference detectors. They see a claim as a point, and find the claims that are rare."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from claimwatch import outliers
from claimwatch.learning.archive import Stored
from claimwatch.outliers.search import distinct
from claimwatch.scorers.claim_anomaly.names import Dictionary, description
from claimwatch.scorers.claim_anomaly.tokens import places_among
from claimwatch.scorers.claim_anomaly.word_vectors import description_vectors
from claimwatch.settings.claim_anomaly import ClaimAnomaly

TRAINING_SHARE = 0.7
NEIGHBOURS = {
    "knn_distance": outliers.KNNDistance,
    "knn_density": outliers.KNNDensity,
    "lof": outliers.LocalOutlierFactor,
}
NUMBERS = ["sex", "age", "stay", "payment", "payment quintile"]
# For each word vector, the fields that can supply its code; the first that a claim has does.
CODED = {"diagnosis": ("principal_diagnosis", "drg"), "procedure": ("procedures", "services")}


def training_part(claims: pd.DataFrame, seed: int) -> pd.DataFrame:
    """70% of the claims, stratified by payment quintile."""
    quintile = _quintile(claims, _quintile_edges(claims))
    # A stratum needs a claim for the smaller part.
    strata = quintile if quintile.value_counts().min() * (1 - TRAINING_SHARE) >= 1 else None
    return train_test_split(claims, train_size=TRAINING_SHARE, stratify=strata, random_state=seed)[0].sort_index()


def codes_of(claims: pd.DataFrame, kind: str) -> pd.Series:
    """Each claim's leading diagnosis or procedure, as its field and code."""
    first, second = (f"{field} " + claims[field].str.replace(r" .*", "", regex=True) for field in CODED[kind])
    return first.fillna(second).fillna("")


def descriptions(claims: pd.DataFrame, kind: str, dictionary: Dictionary) -> pd.Series:
    """For each code on the claims or in the dictionary, its description; lacking one, the code is its only word."""
    listed = {f"{field} {code}" for field, code in dictionary if field in CODED[kind]}
    texts = {"": f"No {kind}"}
    for key in sorted({*codes_of(claims, kind).unique(), *listed} - {""}):
        field, code = key.split(" ")
        texts[key] = description(field, code, dictionary) or code.replace(":", "x")
    return pd.Series(texts)


@dataclass(frozen=True)
class Points(Stored, kind="claim points"):
    """Turns claims into sex, age, stay, payment, its quintile and two word vectors."""

    edges: np.ndarray
    medians: dict[str, float]
    codes: dict[str, np.ndarray]
    vectors: dict[str, np.ndarray]
    """A row for each code, then their mean for any other."""

    @classmethod
    def fit(cls, claims: pd.DataFrame, dictionary: Dictionary, seed: int) -> "Points":
        edges, codes, vectors = _quintile_edges(claims), {}, {}
        for kind in CODED:
            texts = descriptions(claims, kind, dictionary)
            known = description_vectors(texts.tolist(), kind, seed)
            codes[kind], vectors[kind] = texts.index.to_numpy(str), np.vstack([known, known.mean(axis=0)])
        return cls(edges, _numbers(claims, edges).median().fillna(0).to_dict(), codes, vectors)

    def compact(self, claims: pd.DataFrame) -> np.ndarray:
        """The numbers, and each code's row. Many claims are alike in these."""
        rows = {kind: places_among(codes_of(claims, kind), known) for kind, known in self.codes.items()}
        return _numbers(claims, self.edges).fillna(self.medians).assign(**rows).to_numpy(float)

    def expand(self, compact: np.ndarray) -> np.ndarray:
        rows = zip(CODED, compact[:, len(NUMBERS) :].T.astype(int), strict=True)
        return np.hstack([compact[:, : len(NUMBERS)], *(self.vectors[kind][row] for kind, row in rows)])


@dataclass(frozen=True)
class References(Stored, kind="reference detectors"):
    """PCA with Mahalanobis distance, and any of the other detectors on its components."""

    points: Points
    pca: outliers.PCAMahalanobis
    others: dict[str, Any]
    fitted: np.ndarray
    """The compact points that the others were fitted on."""

    @classmethod
    def fit(
        cls, claims: pd.DataFrame, names: set[str], dictionary: Dictionary, settings: ClaimAnomaly, seed: int
    ) -> "References":
        points = Points.fit(claims, dictionary, seed)
        compact = points.compact(claims)
        pca = outliers.PCAMahalanobis(settings.explained_variance).fit(points.expand(compact))
        others: dict[str, Any] = {}
        if names != {"pca_mahalanobis"} and pca.n_components_:
            unique, inverse = distinct(compact)
            components = pca.transform(points.expand(unique))[inverse]
            if wanted := [name for name in NEIGHBOURS if name in names]:
                search = outliers.NeighbourSearch(settings.neighbours).fit(components)
                others = {name: NEIGHBOURS[name](settings.neighbours).fit_search(search) for name in wanted}
            if "ensemble" in names:
                others["ensemble"] = outliers.OutlierEnsemble(random_state=seed).fit(components)
        return cls(points, pca, others, compact if others else compact[:0])

    def components(self, claims: pd.DataFrame) -> np.ndarray:
        unique, inverse = distinct(self.points.compact(claims))
        return self.pca.transform(self.points.expand(unique))[inverse]

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        """Each detector's score, and the feature that adds most to the Mahalanobis distance."""
        unique, inverse = distinct(self.points.compact(claims))
        points = self.points.expand(unique)
        components = self.pca.transform(points)
        scores = {"pca_mahalanobis": self.pca.distance(components)} | self._other_scores(unique, components)
        found = pd.DataFrame(scores).add_suffix("_evidence").assign(rarest=self._rarest(points, components))
        return found.take(inverse).set_axis(claims.index)

    def _other_scores(self, unique: np.ndarray, components: np.ndarray) -> dict[str, np.ndarray]:
        if not self.others:
            return {}
        # A fitted point keeps its fitted score, in which it is not its own neighbour.
        both, inverse = distinct(np.vstack([self.fitted, unique]))
        places = np.full(len(both), -1)
        places[inverse[: len(self.fitted)]] = np.arange(len(self.fitted))
        place = places[inverse[len(self.fitted) :]]
        scores = {name: detector.scores_[place] for name, detector in self.others.items()}
        if (new := place < 0).any():
            near = None
            for name, detector in self.others.items():
                if name in NEIGHBOURS:
                    near = near or detector.search_.around(components[new])
                    scores[name][new] = detector.score_neighbourhoods(near)
                else:
                    scores[name][new] = detector.anomaly_score(components[new])
        return scores

    def _rarest(self, points: np.ndarray, components: np.ndarray) -> pd.Categorical:
        pca = self.pca
        shares = components / pca.explained_variance_ @ (pca.components_ / pca.scale_)
        shares *= points - pca.mean_
        starts = [*range(len(NUMBERS) + 1), len(NUMBERS) + self.points.vectors["diagnosis"].shape[1]]
        return pd.Categorical.from_codes(np.add.reduceat(shares, starts, axis=1).argmax(axis=1), [*NUMBERS, *CODED])


def _numbers(claims: pd.DataFrame, edges: np.ndarray) -> pd.DataFrame:
    columns = [
        (claims["sex"] == "female").astype(float).where(claims["sex"].notna()),
        claims["age"].fillna(claims["age_band"]),
        claims["days"].fillna(claims["stay_band"]),
        claims["paid_amount"],
        _quintile(claims, edges),
    ]
    return pd.DataFrame(dict(zip(NUMBERS, columns, strict=True))).astype(float)


def _quintile_edges(claims: pd.DataFrame) -> np.ndarray:
    return claims["paid_amount"].fillna(0).quantile([0.2, 0.4, 0.6, 0.8]).to_numpy()


def _quintile(claims: pd.DataFrame, edges: np.ndarray) -> pd.Series:
    """BSA's own, or else the fifth of the training payments in which the claim's falls."""
    fifth = pd.Series(np.searchsorted(edges, claims["paid_amount"].fillna(0)) + 1, claims.index)
    return claims["payment_quintile"].fillna(fifth)
