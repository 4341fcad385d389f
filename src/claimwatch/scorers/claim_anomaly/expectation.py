"""The default detector: how far each part of a claim is from what the rest of it would lead one to expect."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.archive import Stored
from claimwatch.scorers.claim_anomaly.amounts import Amount
from claimwatch.scorers.claim_anomaly.coding import CodeFit
from claimwatch.scorers.claim_anomaly.tokens import Vocabulary

# For each check, its column and the numbers that it is given besides the codes. Padded units raise the payment
# with them, so units are judged without it.
AMOUNTS = {
    "payment": ("paid_amount", ("days", "units", "stay_band", "age")),
    "stay": ("days", ("paid_amount", "age", "is_sent_on")),
    "units": ("units", ("days", "age")),
}
# Each field that is held against others, those others (None for all), and what a misfit counts for where an
# amount as unlikely counts 1. A DRG follows from the principal diagnosis and the procedures, so it is also held
# against each of them alone: the rest of the claim may side with the wrong one.
MISFITS = (
    ("drg", None, 15.0),
    ("drg", "procedures", 6.0),
    ("principal_diagnosis", "drg", 20.0),
    ("principal_diagnosis", None, 4.0),
    ("procedures", None, 4.0),
    ("services", None, 4.0),
    ("modifiers", None, 1.0),
    ("sex", None, 10.0),
    ("age_group", None, 4.0),
    ("stay_band", None, 4.0),
)
CHECKS = (*AMOUNTS, "coding")
STAYS = (
    "acute inpatient",
    "inpatient rehabilitation",
    "inpatient psychiatric",
    "long-term care hospital",
    "nursing facility",
)
"""The care settings in which a claim's days are a length of stay. In the others they are a billing period."""


@dataclass(frozen=True)
class Expectation(Stored, kind="expectation"):
    vocabulary: Vocabulary
    amounts: dict[str, Amount]
    fits: list[CodeFit]
    weights: list[float]

    @classmethod
    def fit(cls, claims: pd.DataFrame, seed: int, checks: tuple[str, ...] = CHECKS) -> "Expectation":
        vocabulary = Vocabulary.of(claims)
        batch = vocabulary.read(claims)
        if not claims["care_setting"].isin(STAYS).all():
            checks = tuple(check for check in checks if check != "stay")
        amounts = {
            check: Amount.fit(batch, column, given)
            for check, (column, given) in AMOUNTS.items()
            if check in checks and Amount.can_learn(batch, column)
        }
        fits, weights = [], []
        for field, only, weight in MISFITS if "coding" in checks else ():
            others = [name for name in batch.fields if name != field and only in (None, name)]
            if field in batch.fields and others:
                fits.append(CodeFit.fit(batch, field, others, seed))
                weights.append(weight)
        return cls(vocabulary, amounts, fits, weights)

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        """Each check's evidence and their total, as log10 of one plus the odds; and what was expected."""
        batch, found, odds = self.vocabulary.read(claims), {}, {}
        for check, amount in self.amounts.items():
            found[f"expected_{amount.column}"], odds[check] = amount.assess(batch)
            if f"line_{check}_odds" in claims:
                is_by_line = claims[f"is_{check}_by_line"].to_numpy()
                whole = np.where(is_by_line, 0, odds[check])
                odds[check] = np.fmax(whole, claims[f"line_{check}_odds"].to_numpy())
                found[f"is_{check}_of_whole"] = ~is_by_line & (whole >= odds[check])
        if self.fits:
            each, codes = zip(*(fit.assess(batch) for fit in self.fits), strict=True)
            weighted = np.array(each) * np.array(self.weights)[:, None]
            worst, odds["coding"] = weighted.argmax(axis=0), weighted.sum(axis=0)
            found["misfit_field"] = np.array([fit.field for fit in self.fits], object)[worst]
            found["misfit_given"] = np.array([" ".join(fit.given) for fit in self.fits], object)[worst]
            found["misfit_code"] = np.array(codes)[worst, np.arange(len(claims))]
        odds["expectation"] = sum((np.nan_to_num(each) for each in odds.values()), np.zeros(len(claims)))
        evidence = {f"{name}_evidence": np.log10(1 + each) for name, each in odds.items()}
        return pd.DataFrame(evidence | found, claims.index)
