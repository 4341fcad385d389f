"""The fitted model: a judge for each claim type, whose scores are all on one scale."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from claimwatch.scorers.claim_anomaly.baseline import PaymentAgainstMedian
from claimwatch.scorers.claim_anomaly.expectation import CHECKS, Expectation
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.scorers.claim_anomaly.rarity import Rarity
from claimwatch.scorers.claim_anomaly.reference import References, training_part
from claimwatch.settings.claim_anomaly import ClaimAnomaly, Detector

BASELINE = "baseline"
FEWEST_CLAIMS = 300
REFERENCES = tuple(name for name in get_args(Detector) if name != "expectation")
EXPLAINED_PERCENTILE = 98

Part = PaymentAgainstMedian | Expectation | References


@dataclass(frozen=True)
class Judge:
    detector: str
    """The one that gives the score."""
    parts: list[Part]
    rarities: dict[str, Rarity]
    """For each check and detector that was fitted."""
    flag_above: float
    explain_above: float

    @classmethod
    def fit(cls, claims: pd.DataFrame, dictionary: Dictionary, settings: ClaimAnomaly, seed: int) -> "Judge":
        if len(claims) < FEWEST_CLAIMS:
            return cls.baseline(claims, settings)
        names: set[str] = {settings.detector, *settings.also_run}
        rows = claims if settings.detector == "expectation" else training_part(claims, seed)
        # Whatever the detector, the payment check supplies the expected amount.
        expectation = Expectation.fit(rows, seed, CHECKS if "expectation" in names else ("payment",))
        if settings.detector == "expectation" and not expectation.amounts:
            return cls.baseline(claims, settings)
        parts: list[Part] = [expectation]
        if references := names - {"expectation"}:
            parts.append(References.fit(rows, references, dictionary, settings, seed))
        found = _assess(parts, rows)
        if f"{settings.detector}_evidence" not in found:  # claims that are all alike have no components
            return cls.baseline(claims, settings)
        return cls._calibrated(settings.detector, parts, found, settings)

    @classmethod
    def baseline(cls, claims: pd.DataFrame, settings: ClaimAnomaly) -> "Judge":
        parts: list[Part] = [PaymentAgainstMedian.fit(claims)]
        return cls._calibrated(BASELINE, parts, _assess(parts, claims), settings)

    @classmethod
    def _calibrated(cls, detector: str, parts: list[Part], found: pd.DataFrame, settings: ClaimAnomaly) -> "Judge":
        evidence = evidence_in(found)
        rarities = {name: Rarity.of(values) for name, values in evidence.items()}
        percentiles = settings.flag_percentile, min(settings.flag_percentile, EXPLAINED_PERCENTILE)
        scores = rarities[detector](evidence[detector])
        return cls(detector, parts, rarities, *np.percentile(scores, percentiles).tolist())

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        found = _assess(self.parts, claims)
        evidence = evidence_in(found)
        score = self.rarities[self.detector](evidence[self.detector])
        percentiles = {
            f"{name}_percentile": rarity.percentile(evidence[name]) for name, rarity in self.rarities.items()
        }
        return found.assign(
            detector=self.detector,
            score=score,
            is_outlier=score > self.flag_above,
            stands_out=score > self.explain_above,
            **percentiles,
        )


@dataclass(frozen=True)
class Panel:
    judges: dict[str, Judge]
    """By claim type."""
    fallback: Judge
    """For a claim type that training never saw."""

    @classmethod
    def fit(cls, claims: pd.DataFrame, dictionary: Dictionary, settings: ClaimAnomaly, seed: int) -> "Panel":
        judges = {kind: Judge.fit(rows, dictionary, settings, seed) for kind, rows in claims.groupby("claim_type")}
        return cls(judges, Judge.baseline(claims, settings))

    def judge(self, claim_type: str) -> Judge:
        return self.judges.get(claim_type, self.fallback)

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        each = [self.judge(kind).assess(rows) for kind, rows in claims.groupby("claim_type")]
        return pd.concat(each).loc[claims.index]


def evidence_in(found: pd.DataFrame) -> dict[str, np.ndarray]:
    """The raw figure of each check and detector."""
    return {name.removesuffix("_evidence"): found[name].to_numpy() for name in found.filter(like="_evidence")}


def _assess(parts: list[Part], claims: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([part.assess(claims) for part in parts], axis=1)
