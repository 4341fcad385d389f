"""Providers against their specialty, from a plan's files."""

from datetime import date, timedelta

import numpy as np
import pytest

from tests.plan import admission, deliver, line

LAST = date(2024, 12, 31)
# Each one's usual visit level and its diagnoses.
SPECIALTIES = {"skin": (2.7, ["L570", "L700"]), "heart": (3.7, ["I2510", "I480"])}
PRICES = {1: 24, 2: 57, 3: 92, 4: 130, 5: 183}
ODD = {
    "skin upcoding": "Visit levels",
    "skin with 25": "Modifier 25",
    "skin with 59": "Modifier 59",
    "heart padding": "Units",
    "heart dear": "Price",
    "heart surging": "Sudden change",
    "heart tireless": "Hours",
    "hospital 0": "MCC share",
}


def practice(name, visits, random):
    (level, diagnoses), habit = SPECIALTIES[name.split()[0]], name.partition(" ")[2]
    days = [*random.integers(364, size=visits), *random.integers(91, size=2 * visits * (habit == "surging"))]
    for number, day in enumerate(days):
        own = int(np.clip(round(random.normal(level, 0.55)) + (habit == "upcoding" and random.random() < 0.6), 1, 5))
        claim = {"claim_id": f"{name} {number}", "member": f"{name} {number}", "start": LAST - timedelta(int(day))}
        claim |= {"billing_npi": name, "rendering_npi": name, "diagnosis_code_1": random.choice(diagnoses)}
        price, units = 2 if habit == "dear" else 1, 4 if habit == "padding" else 1
        modifiers = [{"hcpcs_modifier_1": code if habit == f"with {code}" else None} for code in ("25", "59")]
        yield line(**claim, **modifiers[0], hcpcs_code=f"9921{own}", paid=PRICES[own] * price)
        units = 150 if habit == "tireless" and number < 3 else units
        yield line(
            **claim, **modifiers[1], number=2, hcpcs_code="97110", service_unit_quantity=units, paid=30 * units * price
        )


def hospital(number):
    for stay in range(24):
        is_major, name = stay < (20 if number == 0 else 5 + number % 3), f"hospital {number}"
        coded = {"drg_code": "193", "paid": 15_000, "diagnosis_code_2": "J9601"} if is_major else {"drg_code": "195"}
        yield admission(f"{name} {stay}", f"{name} {stay}", "2024-03-01", facility_npi=name, **coded)


@pytest.fixture(scope="module")
def providers(new_site):
    site, random = new_site(), np.random.default_rng(0)
    sizes = {f"{name} {number}": 60 for name in SPECIALTIES for number in range(7)} | {
        "skin large": 500,
        "skin tiny": 3,
    }
    sizes |= {name: 100 for name in ODD if name != "hospital 0"} | {f"heart {number}": 120 for number in range(7)}
    lines = [row for name, visits in sizes.items() for row in practice(name, visits, random)]
    deliver(site, None, lines + [row for number in range(7) for row in hospital(number)])
    site.put("reference/provider_specialty.csv", "npi,specialty\nskin tiny,Dermatology\n")
    site.run("claims", "2025-01-15")
    return site.frame("select * from reporting.provider_anomaly").set_index("provider_id")


def test_a_specialty_is_given_or_inferred_from_what_is_billed(providers):
    assert providers["specialty"].value_counts().to_dict() == {
        "inferred: skin": 11,
        "inferred: circulatory": 11,
        "acute inpatient": 7,
        "Dermatology": 1,
    }


def test_only_odd_providers_are_named_each_for_its_own_habit(providers):
    assert providers["reasons"].dropna().str.findall(r"(?:^|; )([^:]+):").to_dict() == {
        name: [kind] for name, kind in ODD.items()
    }


def test_a_reason_has_an_interval_the_peers_figure_and_the_dollars(providers):
    assert providers.loc["hospital 0", "reasons"] == (
        "MCC share: an MCC in 83% (95% interval 66% to 100%) of 24 stays whose DRG has such a tier,"
        " against 25% for 6 peers, about $70,000 more"
    )
    dear = providers.loc["heart dear"]
    assert dear["amount_at_stake"] == pytest.approx(dear["paid_amount"] / 2, rel=0.02)
