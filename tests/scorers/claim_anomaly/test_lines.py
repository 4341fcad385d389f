"""Prices, units and dollars line by line, on frames of claims."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimwatch.scorers.claim_anomaly.worklist import worklist
from tests.scorers.claim_anomaly.test_detection import admissions, fitted, pneumonia, scored

VISIT, TEST, SCAN, CONTRAST = ("99213", 1, 90), ("80053", 1, 14), ("74177", 1, 300), ("Q9967", 100, 12)
# What each provider is paid, as a multiple of the usual.
PROVIDERS = {f"N{number}": 0.9 + number / 100 for number in range(20)} | {"dear": 1.2, "habitual": 3}


def office(claims, providers, rules=None):
    """Claims from lists of lines, each a service, its units and its payment."""
    return admissions(len(claims)).assign(
        claim_type="professional",
        care_setting="professional",
        provider_id=providers,
        days=0.0,
        **dict.fromkeys(["drg", "procedures"], pd.Series(dtype="str")),
        lines=[";".join(f"{n}|{s}||{u}|{p:.2f}" for n, (s, u, p) in enumerate(lines, 1)) for lines in claims],
        services=[" ".join(service for service, _, _ in lines) for lines in claims],
        units=[float(sum(units for _, units, _ in lines)) for lines in claims],
        paid_amount=[round(sum(round(paid, 2) for _, _, paid in lines), 2) for lines in claims],
        rules=pd.Series([rules] * len(claims), dtype="str"),
    )


def office_claims(count, seed=0):
    random, kinds = np.random.default_rng(seed), [[VISIT], [VISIT, TEST], [SCAN], [VISIT, SCAN, CONTRAST]]
    providers = random.choice(list(PROVIDERS), count)
    claims = [
        [(s, units, paid * PROVIDERS[provider] * random.lognormal(0, 0.08)) for s, units, paid in kinds[kind]]
        for provider, kind in zip(providers, random.integers(4, size=count), strict=True)
    ]
    return office(claims, providers)


@pytest.fixture(scope="module")
def model():
    return fitted(office_claims(3000))


def judged(model, *lines, provider="N10", rules=None):
    return scored(model, office([lines], provider, rules))


def test_the_overpaid_line_is_named_and_alone_holds_the_excess(model):
    row = judged(model, ("99213", 1, 270), SCAN, CONTRAST)
    assert row["is_flagged"]
    assert row["reasons"].startswith("Payment: line 1, service 99213, paid $270 where about $")
    assert [float(each) for each in row["line_excess"].split()] == pytest.approx([180, 0, 0], abs=5)


def test_many_units_of_contrast_beside_a_scan_are_nothing(model):
    row = judged(model, SCAN, CONTRAST)
    assert (row["is_flagged"], row["excess_amount"], row["reasons"]) == (False, 0, "Nothing stands out")


def test_padded_units_put_all_but_the_usual_ones_at_stake(model):
    row = judged(model, VISIT, ("80053", 10, 140))
    assert row["reasons"] == "Units: line 2, service 80053, has 10 units where about 1 would be expected"
    assert row["excess_amount"] == pytest.approx(126, abs=2)


def test_a_providers_own_price_counts_but_a_habit_does_not_excuse_itself(model):
    assert judged(model, SCAN, provider="dear")["expected_amount"] == pytest.approx(360, rel=0.04)
    row = judged(model, ("74177", 1, 900), provider="habitual")
    assert row["is_flagged"] and row["excess_amount"] > 450


def test_a_line_that_breaks_two_rules_and_is_overpaid_counts_once(model):
    rules = "duplicate_line\t2\t900\tDuplicate line: x\nunbundled\t2\t900\tUnbundled: y"
    row = judged(model, VISIT, ("74177", 1, 900), rules=rules)
    assert (row["excess_amount"], row["line_excess"]) == (900, "0 900")


def test_a_claims_total_on_its_first_line_is_not_that_lines_price():
    kinds = [[VISIT]] * 40 + [[("99213", 1, 390), ("74177", 1, 0)]] * 10
    claims = office(kinds * 12, "N1")
    row = judged(fitted(claims.assign(paid_amount=claims["paid_amount"] + claims.index % 9)), *kinds[-1], provider="N1")
    assert (row["is_flagged"], row["excess_amount"] < 20) == (False, True)


def test_a_large_excess_is_flagged_with_its_reason_however_much_payments_vary():
    claims = admissions(2000)
    noisy = claims.assign(paid_amount=(12_867 * np.random.default_rng(0).lognormal(0, 1.4, 2000)).round())
    row = scored(fitted(noisy), pneumonia(paid_amount=136_819))
    assert row["score"] < 2 and row["is_flagged"]
    assert row["reasons"].startswith("Payment: paid $136,819 where about")


def test_so_is_a_large_excess_on_a_line():
    paid = 12_867 * np.random.default_rng(0).lognormal(0, 1.4, 400)
    row = judged(fitted(office([[("J9271", 1, each)] for each in paid], "N10")), ("J9271", 1, 136_819))
    assert row["is_flagged"] and row["excess_amount"] > 100_000
    assert row["reasons"].startswith("Payment: line 1, service J9271, paid $136,819")


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from(["99213", "74177", "00000", ""]), st.integers(0, 9), st.integers(-200, 5000)),
            min_size=2,
            max_size=5,
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from([None, "after_death\t\t50\tAfter death: x", "unbundled\t1\t10\tUnbundled: y"]),
)
def test_lines_add_up_to_their_claim_and_no_more_is_at_stake_than_was_paid(model, claims, rules):
    for row in worklist(model, office(claims, "N3", rules), {}).itertuples():
        assert sum(float(each) for each in row.line_excess.split()) == pytest.approx(row.excess_amount)
        assert 0 <= row.excess_amount <= max(row.paid_amount, 0)
        assert row.reasons != "Nothing stands out" or not row.is_flagged
