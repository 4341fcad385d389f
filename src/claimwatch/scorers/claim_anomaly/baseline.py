"""The detector for too few claims: payment against the median."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from claimwatch.learning.archive import Stored


@dataclass(frozen=True)
class PaymentAgainstMedian(Stored, kind="median payment"):
    median: float

    @classmethod
    def fit(cls, claims: pd.DataFrame) -> "PaymentAgainstMedian":
        paid = claims.loc[claims["paid_amount"] > 0, "paid_amount"]
        return cls(float(paid.median()) if len(paid) else np.nan)

    def assess(self, claims: pd.DataFrame) -> pd.DataFrame:
        payment = np.log1p(claims["paid_amount"].clip(lower=0) / np.nan_to_num(self.median, nan=1))
        evidence = {"baseline_evidence": payment.fillna(0), "payment_evidence": payment}
        return pd.DataFrame(evidence).assign(expected_paid_amount=self.median)
