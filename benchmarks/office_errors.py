"""What the queue and the provider comparison find in made-up office claims, from files to views.

Six specialties differ in their diagnoses, services and usual visit levels. Honest practices differ in size, prices,
case mix and levels. Some lines are overpaid, and some practices bill two visits in five a level too high.
Seeds below 100 were used in tuning.

python -m benchmarks.office_errors [--seeds N] [--first-seed N] [--habits SD]
"""

import argparse
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.warehoused import published
from claimwatch.warehouse import copy

AS_OF = date(2025, 2, 1)
VISIT_PRICES = np.array([24, 57, 92, 130, 183])
COMMON = {"36415": 4, "80053": 13, "85025": 9, "90471": 21}
# Each one's mean visit level, its diagnoses, and its own services with their prices.
SPECIALTIES = {
    "family": (3.3, "I10 E119 J069 Z0000 E785", {"81002": 4, "87880": 17, "93000": 16, "69210": 48}),
    "skin": (2.8, "L570 L700 C44311 L400 D225", {"17000": 68, "11102": 103, "17311": 680, "88305": 72}),
    "heart": (3.9, "I2510 I480 I509 I10 R079", {"93000": 16, "93306": 205, "78452": 460, "93458": 1100}),
    "bones": (3.2, "M1711 M5450 M75101 S83241A", {"20610": 66, "73560": 35, "73721": 220, "29881": 560}),
    "cancer": (4.1, "C3490 C189 D649 C9000", {"96413": 135, "96375": 17, "J9271": 5200, "J2505": 2900}),
    "nerves": (3.7, "G43909 G40909 G629 R42", {"95886": 100, "95819": 440, "64615": 160, "70553": 340}),
}
OVERPAID_SHARE, UPCODERS, UPCODED_SHARE = 0.005, 0.06, 0.4
HABITS = 0.07
"""The standard deviation of honest practices' mean visit levels, within a specialty."""


def practice(number: int, upcodes: bool, habits: float, random: np.random.Generator) -> pd.DataFrame:
    level, diagnoses, own = list(SPECIALTIES.values())[number % len(SPECIALTIES)]
    visits, prices = int(np.clip(random.lognormal(5.6, 0.6), 60, 2000)), own | COMMON
    levels = random.normal(level + random.normal(0, habits), 0.65, visits).round().clip(1, 5).astype(int)
    levels = (levels + upcodes * (random.random(visits) < UPCODED_SHARE)).clip(max=5)
    mix = random.dirichlet(np.full(len(diagnoses.split()), 8))
    claims = pd.DataFrame(
        {
            "claim_id": [f"C{number}-{visit}" for visit in range(visits)],
            "person_id": [f"M{number}-{visit // 3}" for visit in range(visits)],
            "claim_start_date": np.datetime64("2024-01-01")
            + np.arange(visits) % 3 * 120
            + random.integers(120, size=visits),
            "diagnosis_code_1": random.choice(diagnoses.split(), visits, p=mix),
        }
    )
    lines = [claims.assign(hcpcs_code=[f"9921{each}" for each in levels], price=VISIT_PRICES[levels - 1])]
    for service, price in prices.items():
        share = (0.2 if price < 150 else 0.05) * random.lognormal(0, 0.3)
        lines.append(claims[random.random(visits) < share].assign(hcpcs_code=service, price=price))
    rows = pd.concat(lines, ignore_index=True)
    paid = rows.pop("price") * random.lognormal(0, 0.12) * random.lognormal(0, 0.15, len(rows))
    return rows.assign(paid_amount=paid.round(2), billing_npi=str(1_000_000_000 + number), upcodes=upcodes)


def office_lines(seed: int, practices: int = 240, habits: float = HABITS) -> pd.DataFrame:
    """With what was planted, in `upcodes` and `overpaid`."""
    random = np.random.default_rng(seed)
    upcoders = random.permutation(practices) < UPCODERS * practices
    lines = pd.concat([practice(*each, habits, random) for each in enumerate(upcoders)], ignore_index=True)
    more = np.where(random.random(len(lines)) < OVERPAID_SHARE, random.uniform(0.8, 3, len(lines)), 0)
    overpaid = (lines["paid_amount"] * more).round(2)
    return lines.assign(
        paid_amount=(lines["paid_amount"] + overpaid).round(2),
        overpaid=overpaid,
        claim_line_number=lines.groupby("claim_id").cumcount() + 1,
        claim_end_date=lines["claim_start_date"],
        claim_type="professional",
        service_unit_quantity=1,
    )


def measured(lines: pd.DataFrame) -> dict[str, float]:
    with published({"medical_claim": lines.drop(columns=["upcodes", "overpaid"])}, AS_OF) as db:
        first = copy.read(db, "select claim_id from reporting.claim_queue where position <= 100")["claim_id"]
        reasons = copy.read(db, "select provider_id, reasons from reporting.provider_anomaly")
        flagged = copy.read(db, "select avg(cast(is_flagged as integer)) from reporting.claim_anomaly").squeeze()
    overpaid = lines.groupby("claim_id")["overpaid"].sum()
    upcodes, told = lines.groupby("billing_npi")["upcodes"].any(), reasons.set_index("provider_id")["reasons"]
    return {
        "claims": len(overpaid),
        "share flagged": flagged,
        "the first 100's share of the best 100's dollars": overpaid[first].sum() / overpaid.nlargest(100).sum(),
        "upcoders": upcodes.sum(),
        "upcoders named for visit levels": told[upcodes].str.contains("Visit levels", na=False).mean(),
        "honest practices named for anything": told[~upcodes].notna().mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--habits", type=float, default=HABITS)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    found = pd.DataFrame({seed: measured(office_lines(seed, habits=options.habits)) for seed in seeds})
    print(found.assign(mean=found.mean(axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
