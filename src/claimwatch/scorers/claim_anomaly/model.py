"""The fitted model: one for each care setting, with scores that are all on one scale."""

from dataclasses import dataclass
from typing import Protocol, get_args

import numpy as np
import pandas as pd

from claimwatch.learning.archive import DEFINED_IN, Stored
from claimwatch.scorers.claim_anomaly.baseline import PaymentAgainstMedian
from claimwatch.scorers.claim_anomaly.expectation import AMOUNTS, CHECKS, STAYS, Expectation
from claimwatch.scorers.claim_anomaly.lines import lines_of, total
from claimwatch.scorers.claim_anomaly.names import Dictionary
from claimwatch.scorers.claim_anomaly.prices import FINDINGS, Prices
from claimwatch.scorers.claim_anomaly.rarity import Rarity
from claimwatch.settings.claim_anomaly import ClaimAnomaly, Detector

BASELINE, NO_PEERS = "baseline", "no peers"
FEWEST_CLAIMS = 300
REFERENCES = tuple(name for name in get_args(Detector) if name != "expectation")
EXPLAINED_PERCENTILE = 98
# Of a handful of claims the dearest is always in the top 1%, so the baseline also wants this multiple of the median.
LEAST_MULTIPLE = 2
# Nor do a few like payments show that twice as much is one in a million: a doubling adds at most 2 to the score.
STEEPEST_BASELINE = 2 / np.log(2)
# Odd coding would crowd all else out of the top. So one amount that is this many times as rare as a flag is one too.
CLEAR, LEAST_CLEAR_ODDS = 3, 300
HIGH_DOLLAR = 25_000
OFTEN_PAID_BY_DAY = {*STAYS, "hospice", "home health"} - {"acute inpatient"}

# They need scikit-learn, which takes longer to import than a few thousand claims take to score.
DEFINED_IN["reference detectors"] = f"{__package__}.reference"


class Part(Protocol):
    def assess(self, claims: pd.DataFrame) -> pd.DataFrame: ...


@dataclass(frozen=True)
class CareSettingModel(Stored, kind="care setting"):
    detector: str
    """The one that gives the score."""
    parts: list[Part]
    rarities: dict[str, Rarity]
    """For each check and detector that was fitted."""
    flag_above: float
    explain_above: float
    is_per_diem: bool
    """Whether the parts see each payment divided by its days."""

    @classmethod
    def fit(cls, claims: pd.DataFrame, dictionary: Dictionary, settings: ClaimAnomaly, seed: int) -> "CareSettingModel":
        from claimwatch.scorers.claim_anomaly.reference import training_part

        is_per_diem = _is_per_diem(claims)
        claims = _per_day(claims) if is_per_diem else claims
        detector: str = settings.detector
        rows = claims if detector == "expectation" or len(claims) < FEWEST_CLAIMS else training_part(claims, seed)
        parts = _detectors(rows, dictionary, settings, seed) if len(claims) >= FEWEST_CLAIMS else []
        evidence = evidence_in(_assess(parts, rows)) if parts else {}
        if detector not in evidence:  # also for claims that are all alike, which have no components
            detector, parts = BASELINE, [PaymentAgainstMedian.fit(claims)]
            evidence = evidence_in(_assess(parts, claims))
        steepest = STEEPEST_BASELINE if detector == BASELINE else np.inf
        rarities = {name: Rarity.of(values, steepest) for name, values in evidence.items()}
        percentiles = settings.flag_percentile, min(settings.flag_percentile, EXPLAINED_PERCENTILE)
        limits = np.percentile(rarities[detector](evidence[detector]), percentiles)
        if detector == BASELINE:
            limits = limits.clip(min=rarities[detector](np.log1p(LEAST_MULTIPLE)))
        return cls(detector, parts, rarities, float(limits[0]), float(limits[1]), is_per_diem)

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        found = _assess(self.parts, _per_day(claims) if self.is_per_diem else claims)
        if self.is_per_diem and "expected_paid_amount" in found:
            found["expected_paid_amount"] *= _billed_days(claims)
        evidence = evidence_in(found)
        score = self.rarities[self.detector](evidence[self.detector])
        percentiles = {
            f"{name}_percentile": rarity.percentile(evidence[name]) for name, rarity in self.rarities.items()
        }
        amounts = [f"{check}_evidence" for check in AMOUNTS if self.detector == "expectation"]
        odds = (10 ** found.filter(amounts)).join(claims[["line_payment_odds", "line_units_odds"]]).max(axis=1)
        is_clear = odds >= max(CLEAR * 10**self.flag_above, LEAST_CLEAR_ODDS)
        return found.assign(
            detector=self.detector,
            is_per_diem=self.is_per_diem,
            score=score,
            is_outlier=score > self.flag_above,
            is_clear=is_clear,
            stands_out=(score > self.explain_above) | is_clear,
            **percentiles,
        )


@dataclass(frozen=True)
class AnomalyModel(Stored, kind="claim anomaly"):
    by_setting: dict[str, CareSettingModel]
    prices: dict[str, Prices] | None = None

    @classmethod
    def fit(cls, claims: pd.DataFrame, dictionary: Dictionary, settings: ClaimAnomaly, seed: int) -> "AnomalyModel":
        lines = lines_of(claims)
        # Where a payer puts each claim's total on one of its lines, no line shows what its service costs.
        has_totals = _is_paid_on_one_line(lines).groupby(claims["care_setting"].to_numpy()).mean() > 0.8
        billed = _itemised(claims, lines).groupby("care_setting")
        prices = {name: fitted for name, rows in billed if not has_totals[name] and (fitted := Prices.fit(rows))}
        peers = _with_line_odds(claims, cls({}, prices).lines(claims)).groupby("care_setting")
        return cls({setting: CareSettingModel.fit(rows, dictionary, settings, seed) for setting, rows in peers}, prices)

    def lines(self, claims: pd.DataFrame) -> pd.DataFrame:
        """Every line of the claims, with the findings on those that have a price."""
        lines, prices = lines_of(claims), self.prices or {}
        billed = _itemised(claims, lines).groupby("care_setting")
        found = [prices[setting].assess(rows) for setting, rows in billed if setting in prices]
        return lines.join(pd.concat([pd.DataFrame(columns=FINDINGS, dtype=float), *found]))

    def assess(self, claims: pd.DataFrame, lines: pd.DataFrame | None = None) -> pd.DataFrame:
        """`lines` saves judging them again."""
        claims = _with_line_odds(claims, self.lines(claims) if lines is None else lines)
        each = [
            self.by_setting[setting].assess(rows) if setting in self.by_setting else _without_peers(rows)
            for setting, rows in claims.groupby("care_setting")
        ]
        return pd.concat(each).loc[claims.index]


def evidence_in(found: pd.DataFrame) -> dict[str, np.ndarray]:
    """The raw figure of each check and detector."""
    return {name.removesuffix("_evidence"): found[name].to_numpy() for name in found.filter(like="_evidence")}


def _itemised(claims: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The paid lines whose payment is for their own service, unlike those of a stay or of a bill paid as a whole."""
    claim = lines["claim"].to_numpy()
    is_whole = (_is_paid_on_one_line(lines) == 1).to_numpy() & (claims["claim_type"] != "professional")
    is_itemised = ~is_whole & ~claims["care_setting"].isin(STAYS)
    rows = lines[is_itemised.to_numpy()[claim] & (lines["paid"] > 0) & lines["service"].notna()]
    of_claim = claims.reindex(columns=["care_setting", "draw", "provider_id"]).take(rows["claim"]).set_axis(rows.index)
    return rows.join(of_claim).assign(provider=of_claim["provider_id"].astype("str").fillna(""))


def _is_paid_on_one_line(lines: pd.DataFrame) -> pd.Series:
    """1 or 0 for each paid claim of several lines, and blank for the rest."""
    paid = pd.Series(total(lines, lines["paid"] > 0))
    return (paid == 1).astype(float).where((np.bincount(lines["claim"]) > 1) & (paid > 0))


def _with_line_odds(claims: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """Adds the odds of each claim's worst line, and whether the lines leave a check nothing to say of the whole."""
    worst = lines.groupby("claim")[["payment_odds", "units_odds"]].max().set_axis(claims.index)
    is_priced = worst["payment_odds"].notna() & (total(lines, (lines["paid"] > 0) & lines["expected"].isna()) == 0)
    # Units of different services do not add up.
    has_services = (total(lines, lines["service"].notna()) > 1) & ~claims["care_setting"].isin(STAYS)
    return claims.assign(
        line_payment_odds=worst["payment_odds"],
        line_units_odds=worst["units_odds"],
        is_payment_by_line=is_priced,
        is_units_by_line=worst["units_odds"].notna() | has_services,
    )


def _assess(parts: list[Part], claims: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([part.assess(claims) for part in parts], axis=1)


def _detectors(claims: pd.DataFrame, dictionary: Dictionary, settings: ClaimAnomaly, seed: int) -> list[Part]:
    from claimwatch.scorers.claim_anomaly.reference import References

    names: set[str] = {settings.detector, *settings.also_run}
    # Whatever the detector, the payment check supplies the expected amount.
    expectation = Expectation.fit(claims, seed, CHECKS if "expectation" in names else ("payment",))
    if settings.detector == "expectation" and not expectation.amounts:
        return []
    references = names - {"expectation"}
    return [expectation, *([References.fit(claims, references, dictionary, settings, seed)] if references else [])]


def _without_peers(claims: pd.DataFrame) -> pd.DataFrame:
    """In a care setting that training never saw nothing is expected, and only a high-dollar claim is flagged."""
    multiple = claims["paid_amount"].astype(float) / HIGH_DOLLAR
    score = np.log10(100 * multiple.where(multiple >= 1)).fillna(0).round(8)
    return score.to_frame("score").assign(detector=NO_PEERS, is_outlier=score > 0, is_clear=False, stands_out=score > 0)


def _is_per_diem(claims: pd.DataFrame) -> bool:
    """Some contracts pay by the day and some by the stay. The one that holds leaves payments less spread out."""
    paid = claims[claims["care_setting"].isin(OFTEN_PAID_BY_DAY) & (claims["paid_amount"] > 0) & claims["days"].notna()]
    if paid.empty:
        return False
    daily, whole = (np.log(rows["paid_amount"].to_numpy(float)).std().round(9) for rows in (_per_day(paid), paid))
    return bool(daily <= whole)


def _per_day(claims: pd.DataFrame) -> pd.DataFrame:
    return claims.assign(paid_amount=claims["paid_amount"] / _billed_days(claims))


def _billed_days(claims: pd.DataFrame) -> pd.Series:
    return claims["days"].astype(float) + 1
