"""How many errors planted in real hospital codes are flagged, from files to views, on NHDS 2010.

The detector was tuned on the odd rows with seeds below 100. This runs on all rows, and counts the errors planted in
the even ones. The survey's payments are made up.

CLAIMWATCH_TEST_DATA=... python -m benchmarks.hospital_errors [--seeds N] [--tuning]
"""

import argparse
import os
import re
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.warehoused import published
from claimwatch import codes
from claimwatch.warehouse import copy

SHARE = 0.006
PROCEDURES = [f"procedure_code_{number}" for number in range(1, 9)]
TIERS = ["without cc/mcc", "without mcc", "with cc", "with cc/mcc", "with mcc"]
SHOWN, ANY = "wrong sex, where the codes show it", "wrong sex, on any stay"


def costlier_drg(stays, random):
    """One tier up in its family, and paid as such."""
    titles = {drg: (codes.describe_drg(drg) or "").lower() for drg in stays["drg_code"].dropna().unique()}
    found = {drg: re.fullmatch(f"(.*) ({'|'.join(TIERS)})", title) for drg, title in titles.items()}
    tiers = pd.DataFrame([(drg, m[1], TIERS.index(m[2])) for drg, m in found.items() if m]).sort_values(2).set_index(0)
    drg = stays["drg_code"].map(tiers.index.to_series().groupby(tiers[1]).shift(-1))
    prices = stays.groupby("drg_code")["paid_amount"].median()
    paid = (stays["paid_amount"] * drg.map(prices) / stays["drg_code"].map(prices)).round(2)
    return pd.DataFrame({"drg_code": drg, "paid_amount": paid}).dropna()


def longer_stay(stays, random):
    added = pd.to_timedelta(random.integers(10, 17, len(stays)), "D")
    end = (pd.to_datetime(stays["discharge_date"]) + added).dt.strftime("%Y-%m-%d")
    return pd.DataFrame({"discharge_date": end, "claim_end_date": end})


def twice_the_payment(stays, random):
    return stays[["paid_amount"]] * 2


def any_wrong_sex(stays, random):
    return stays[["gender"]].replace({"female": "male", "male": "female"})


def wrong_sex(stays, random):
    """On a stay that shows it: in the survey, its principal diagnosis or its first procedure is of one sex."""
    shows = pd.Series(False, stays.index)
    for column in ("diagnosis_code_1", "procedure_code_1"):
        women = (stays["gender"] == "female").groupby(stays[column])
        shows |= (women.transform("size") >= 20) & ((women.transform("mean") - 0.5).abs() > 0.49)
    return any_wrong_sex(stays[shows], random)


def foreign(columns, donors):
    """These columns of a stay whose principal diagnosis is in another chapter."""

    def scheme(stays, random):
        lent = stays[donors(stays)].sample(len(stays), replace=True, random_state=random).set_axis(stays.index)
        own, other = (("9:" + rows["diagnosis_code_1"]).map(codes.chapter, "ignore") for rows in (stays, lent))
        return lent.loc[own != other, columns]

    return scheme


def is_operation(stays):
    return stays["procedure_code_1"].between("01", "87", inclusive="left")


SCHEMES = {
    "a costlier DRG of the family": costlier_drg,
    "a stay 10 to 16 days longer": longer_stay,
    "twice the payment": twice_the_payment,
    SHOWN: wrong_sex,
    "a foreign operation": foreign(PROCEDURES, is_operation),
    "a foreign principal diagnosis": foreign(["diagnosis_code_1"], lambda stays: stays["diagnosis_code_1"].notna()),
    ANY: any_wrong_sex,
}


def plant(stays: pd.DataFrame, seed: int) -> pd.DataFrame:
    random, altered = np.random.default_rng(seed), stays.assign(scheme="")
    for name, scheme in SCHEMES.items():
        new = scheme(stays, random)
        new = new[altered.loc[new.index, "scheme"] == ""].sample(
            round(SHARE * len(stays) / len(SCHEMES)), random_state=random
        )
        altered.loc[new.index, new.columns] = new
        altered.loc[new.index, "scheme"] = name
    return altered


def survey(data: Path) -> pd.DataFrame:
    claims, members = (
        pd.read_csv(data / f"nhds2010/{name}.csv.gz", dtype=str) for name in ("medical_claim", "eligibility")
    )
    return claims.merge(members, on="person_id").astype({"paid_amount": float})


def flagged(stays: pd.DataFrame) -> pd.DataFrame:
    members = ["gender", "birth_date", "enrollment_start_date", "enrollment_end_date"]
    files = {"medical_claim": stays.drop(columns=[*members, "scheme"]), "eligibility": stays[["person_id", *members]]}
    with published(files, date(2011, 6, 1)) as db:
        found = copy.read(db, "select claim_id, is_flagged, reasons from reporting.claim_anomaly")
    return stays.merge(found, on="claim_id", how="left").fillna({"is_flagged": False}).astype({"is_flagged": bool})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tuning", action="store_true", help="Use the odd rows alone.")
    options = parser.parse_args()
    stays, first = survey(Path(os.environ["CLAIMWATCH_TEST_DATA"])), 0 if options.tuning else 100
    stays = stays.iloc[1::2] if options.tuning else stays
    runs = [flagged(plant(stays, seed)) for seed in range(first, first + options.seeds)]
    planted = pd.concat(runs if options.tuning else [run.iloc[::2] for run in runs]).query("scheme != ''")
    print(planted.groupby("scheme")["is_flagged"].agg(["size", "mean"]).round(3).to_string())
    for left_out in (ANY, SHOWN):
        print(f"All but {left_out}: {planted['is_flagged'][planted['scheme'] != left_out].mean():.1%}")
    print("Claims flagged:", *(f"{run['is_flagged'].mean():.2%}" for run in runs))
    unaltered = pd.concat(runs).query("is_flagged and scheme == ''")["reasons"].str.split(":").str[0]
    print(f"Unaltered stays flagged in a run:\n{(unaltered.value_counts() / len(runs)).round().to_string()}")


if __name__ == "__main__":
    main()
