"""Ways to make a claim wrong. Every planted value stays within the range that its column already has."""

from collections.abc import Callable

import numpy as np
import pandas as pd

Scheme = Callable[[pd.DataFrame, pd.DataFrame, np.random.Generator], dict[str, object]]
"""From the chosen claims and as many random other claims, the new values of some columns."""

SHARE = 0.008


def overpaid(low: float, high: float) -> Scheme:
    def scheme(claims, donors, random):
        # Rounded like the true payments, so that the form of the number gives nothing away.
        return {"paid_amount": (claims["paid_amount"] * random.uniform(low, high, len(claims))).round(-3)}

    return scheme


def prolonged(low: int, high: int) -> Scheme:
    return lambda claims, donors, random: {"days": claims["days"] + random.integers(low, high + 1, len(claims))}


def borrowed(*columns: str) -> Scheme:
    return lambda claims, donors, random: {column: donors[column] for column in columns}


def other_principal(claims, donors, random):
    rest = claims["diagnoses"].str.replace(r"^\S+", "", regex=True)
    return {"principal_diagnosis": donors["principal_diagnosis"], "diagnoses": donors["principal_diagnosis"] + rest}


def priced_as_the_dearest(claims, donors, random):
    return {"paid_amount": random.integers(35, 58, len(claims)) * 1000.0}


def stretched(claims, donors, random):
    return {"days": claims["days"].clip(lower=2) * 5}


SUITES: dict[str, dict[str, Scheme]] = {
    "tuned on": {
        "payment 4 to 6 times": overpaid(4, 6),
        "stay 2 to 4 weeks longer": prolonged(14, 28),
        "another claim's procedure": borrowed("procedures"),
        "another claim's DRG": borrowed("drg"),
        "another claim's principal diagnosis": other_principal,
    },
    "left out": {
        "payment of $35,000 to $57,000": priced_as_the_dearest,
        "stay 5 times": stretched,
        "all of another claim's diagnoses": borrowed("principal_diagnosis", "diagnoses"),
    },
    "milder": {
        "payment 3 times": overpaid(3, 3),
        "payment twice": overpaid(2, 2),
        "stay 7 to 13 days longer": prolonged(7, 13),
    },
}


def plant(claims: pd.DataFrame, schemes: dict[str, Scheme], seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """The claims with SHARE of them altered, and each one's scheme, or "" if it is as it was."""
    random = np.random.default_rng(seed)
    claims, planted = claims.reset_index(drop=True).astype({"days": float}), pd.Series("", range(len(claims)))
    # DE-SynPUF stops a segment's payment at $57,000 and a stay at 35 days.
    most = {"paid_amount": 57_000, "days": 35}
    donors = claims.dropna(subset=["procedures", "principal_diagnosis"])
    for name, scheme in schemes.items():
        free = claims[(planted == "") & (claims["paid_amount"] > 0)]
        drawn = free.sample(frac=0.05, random_state=random)
        lent = donors.sample(len(drawn), replace=True, random_state=random).set_axis(drawn.index)
        new = pd.DataFrame(scheme(drawn, lent, random), drawn.index)
        fits = (new != drawn[new.columns]).any(axis=1)
        for column in new.columns.intersection(list(most)):
            fits &= new[column].between(drawn[column], most[column])
        new = new[fits].head(round(SHARE * len(claims) / len(schemes)))
        claims.loc[new.index, new.columns] = new
        planted[new.index] = name
    return claims, planted
