"""The detectors on frames of claims, without a warehouse."""

import os
import platform
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimwatch.scorers.claim_anomaly.model import REFERENCES, AnomalyModel
from claimwatch.scorers.claim_anomaly.providers import against_peers
from claimwatch.scorers.claim_anomaly.rarity import Rarity
from claimwatch.scorers.claim_anomaly.reference import References, training_part
from claimwatch.scorers.claim_anomaly.word_vectors import description_vectors, words
from claimwatch.scorers.claim_anomaly.worklist import worklist
from claimwatch.settings.claim_anomaly import ClaimAnomaly

CASES = pd.DataFrame(
    [
        ("10:J189", "194", None, 7000, 3),
        ("10:I214", "280", "10:027034Z", 20000, 4),
        ("10:M1711", "470", "10:0SRC0J9", 14000, 2),
        ("10:O80", "807", None, 5000, 2),
        ("10:A419", "871", None, 40000, 20),
    ],
    columns=["principal_diagnosis", "drg", "procedures", "paid_amount", "days"],
)
OUTPATIENT = {"claim_type": "outpatient", "care_setting": "outpatient"}
NURSING = {"claim_type": "outpatient", "care_setting": "nursing facility"}
TEXT = ["provider_id", "member_id", "services", "modifiers", "rules", "duplicate_of"]
NUMBERS = ["age_band", "stay_band", "payment_quintile", "service_date", "is_sent_on"]


def admissions(count, seed=0):
    random = np.random.default_rng(seed)
    rows = CASES.sample(count, replace=True, random_state=seed, ignore_index=True)
    rows = rows.assign(
        claim_id=[f"C{number}" for number in range(count)],
        claim_type="inpatient",
        care_setting="acute inpatient",
        draw=random.integers(65536, size=count),
        diagnoses=rows["principal_diagnosis"],
        paid_amount=(rows["paid_amount"] * random.lognormal(0, 0.15, count)).round(),
        days=(rows["days"] * random.lognormal(0, 0.2, count)).round(),
        units=random.integers(4, 7, count).astype(float),
        sex=np.where((random.random(count) < 0.5) | (rows["drg"] == "807"), "female", "male"),
        age=random.integers(20, 80, count).astype(float),
    )
    return rows.assign(**dict.fromkeys(NUMBERS, np.nan), **dict.fromkeys(TEXT)).astype(dict.fromkeys(TEXT, "str"))


def pneumonia(**changes):
    usual = {"principal_diagnosis": "10:J189", "drg": "194", "procedures": None, "paid_amount": 7000, "days": 3}
    values = usual | {"units": 5, "sex": "male"} | changes
    row = admissions(1)
    return row.assign(**values, diagnoses=values["principal_diagnosis"]).astype(row.dtypes)


def fitted(claims, **chosen):
    return AnomalyModel.fit(claims, {}, ClaimAnomaly(**chosen), 0)


def scored(model, claim):
    return worklist(model, claim, {}).iloc[0]


@pytest.fixture(scope="module")
def claims():
    return admissions(4000)


@pytest.fixture(scope="module")
def model(claims):
    return fitted(claims)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"paid_amount": 41000}, r"Payment: paid \$41,000 where about \$[67],\d00 is expected for pneumonia.*3 days"),
        ({"days": 20}, r"Stay: 20 days where about 3 would be expected for pneumonia"),
        ({"units": 40}, r"Units: 40 units where about 5 would be expected"),
        ({"drg": "470"}, r"Coding: .*DRG 470"),
        ({"principal_diagnosis": "10:O80", "drg": "807", "paid_amount": 5000}, r"Demographics: a male member"),
    ],
)
def test_a_value_that_is_common_elsewhere_is_flagged_with_its_reason(model, changes, reason):
    row = worklist(model, pneumonia(**changes), {})
    assert row["is_flagged"].item()
    assert row["reasons"].str.contains(reason).item(), row["reasons"].item()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"paid_amount": 700},
        {"paid_amount": -7000},
        {"paid_amount": None, "days": None, "units": None, "age": None, "sex": None},
        {"principal_diagnosis": "10:A419", "drg": "871", "paid_amount": 41000, "days": 20},
        {"principal_diagnosis": "10:J180"},
    ],
    ids=["usual", "cheap", "reversed", "blank", "dear for a reason", "an unseen code like a known one"],
)
def test_a_claim_that_its_codes_explain_is_not_flagged(model, changes):
    row = scored(model, pneumonia(**changes))
    assert (row["is_flagged"], row["reasons"]) == (False, "Nothing stands out")


def test_the_excess_is_what_was_paid_above_the_expected(model):
    row = scored(model, pneumonia(paid_amount=41000))
    assert row["expected_amount"] == pytest.approx(7000, rel=0.05)
    assert row["excess_amount"] == pytest.approx(41000 - row["expected_amount"])
    assert row["payment_percentile"] > 99.9 > row["units_percentile"]


def test_extra_units_are_dollars_at_stake_except_on_an_admission(model, claims):
    assert scored(model, pneumonia(units=40))["excess_amount"] < 700
    by_unit = fitted(claims.assign(**OUTPATIENT, paid_amount=claims["units"] * 100))
    assert scored(by_unit, pneumonia(**OUTPATIENT, units=40, paid_amount=4000))["excess_amount"] > 3400


def test_a_misfit_is_set_only_against_what_it_was_compared_with(model):
    reason = scored(model, pneumonia(procedures="10:0SRC0J9"))["reasons"]
    assert reason.startswith("Coding: DRG 194 does not fit replacement of right knee")
    assert "pneumonia" not in reason


def test_a_higher_payment_scores_higher_far_beyond_all_training(model):
    scores = [scored(model, pneumonia(paid_amount=paid))["score"] for paid in (1e4, 1e5, 1e6, 1e9)]
    assert np.all(np.diff(scores) > 0)


def test_about_one_percent_of_fitted_and_of_new_claims_is_flagged(model, claims):
    assert model.assess(claims)["is_outlier"].sum() == 40
    assert 20 <= model.assess(admissions(4000, seed=1))["is_outlier"].sum() <= 70


def test_a_members_own_claims_do_not_teach_the_model_that_they_are_normal(claims):
    repeated = pd.concat([pneumonia(principal_diagnosis="10:J181", paid_amount=41000)] * 30)
    model = fitted(pd.concat([claims, repeated], ignore_index=True))
    assert scored(model, repeated.head(1))["expected_amount"] < 10000


@settings(max_examples=10)
@given(st.lists(st.integers(0, 3999), min_size=1, max_size=20, unique=True))
def test_a_score_is_the_same_in_any_batch(model, claims, chosen):
    assert model.assess(claims.loc[chosen])["score"].equals(model.assess(claims)["score"][chosen])


def scores_with_many_codes():
    """Enough codes for the regressions to stop short of their answer, and for families to be clustered."""
    random, claims = np.random.default_rng(0), admissions(3000)
    code = (random.random(len(claims)) ** 3 * 600).astype(int)
    diagnosis = "9:" + pd.Series(1000 + code * 7).astype(str)
    drg = pd.Series(code // 4 + random.integers(8, size=len(claims))).astype(str)
    claims = claims.assign(principal_diagnosis=diagnosis, diagnoses=diagnosis, drg=drg)
    return fitted(claims).assess(claims)["score"].to_numpy()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 kernel")
def test_scores_do_not_depend_on_the_cpus_blas_kernel():
    script = f"from {__name__} import *; sys.stdout.buffer.write(scores_with_many_codes().tobytes())"
    oldest = os.environ | {"OPENBLAS_CORETYPE": "Nehalem", "PYTHONPATH": os.pathsep.join(sys.path)}
    elsewhere = subprocess.run([sys.executable, "-c", script], env=oldest, capture_output=True, check=True)
    assert np.frombuffer(elsewhere.stdout).tolist() == scores_with_many_codes().tolist()


def test_nothing_is_expected_in_a_care_setting_that_training_never_saw(model):
    claims = pd.concat([pneumonia(**NURSING, paid_amount=9000), pneumonia()], ignore_index=True)
    for batch in (claims, claims.head(1)):
        row = scored(model, batch)
        assert (row["score"], row["is_flagged"]) == (0, False)
        assert row[["expected_amount", "excess_amount"]].isna().all()
        assert row["reasons"] == "No peers: the model was trained on no nursing facility claim"
    dear = scored(model, pneumonia(**NURSING, paid_amount=250_000))
    assert (dear["score"], dear["is_flagged"], np.isnan(dear["expected_amount"])) == (3, True, True)
    assert dear["reasons"].endswith("so nothing vouches for paying $250,000")


@pytest.mark.parametrize("count", [1, 12, 400])
def test_a_nursing_facility_bill_is_judged_among_its_peers_by_its_days(count):
    random, bills = np.random.default_rng(0), admissions(count).assign(**NURSING)
    bills["days"] = random.integers(1, 30, count).astype(float)
    bills["paid_amount"] = (bills["days"] + 1) * 375 * random.lognormal(0, 0.05, count)
    model = fitted(pd.concat([admissions(400).assign(**OUTPATIENT, paid_amount=190.0), bills], ignore_index=True))
    long, short = (scored(model, pneumonia(**NURSING, days=days, paid_amount=9000)) for days in (23, 3))
    assert (long["is_flagged"], short["is_flagged"]) == (False, True)
    assert [long["expected_amount"], short["expected_amount"]] == pytest.approx([9000, 1500], rel=0.1)
    assert "days" in short["reasons"]
    assert count > 300 or short["score"] < 6


def test_where_a_facility_is_paid_by_the_stay_a_short_one_is_not_flagged():
    model = fitted(admissions(40).assign(**NURSING, paid_amount=np.linspace(19_000, 21_000, 40)))
    assert not scored(model, pneumonia(**NURSING, days=1, paid_amount=22_000))["is_flagged"]
    row = scored(model, pneumonia(**NURSING, paid_amount=90_000))
    assert row["reasons"] == "Payment: paid $90,000 where the median claim is $20,000"


@pytest.mark.parametrize("detector", ["expectation", "pca_mahalanobis", "lof"])
@pytest.mark.parametrize(
    "changes",
    [
        {"draw": 1},
        {"paid_amount": 0.0, "units": np.nan, "days": 0.0},
        dict.fromkeys(("principal_diagnosis", "diagnoses", "drg", "procedures", "sex")),
        {name: pneumonia()[name].item() for name in [*CASES, "diagnoses", "units", "sex", "age"]},
    ],
    ids=["one member", "nothing paid", "no codes", "all alike"],
)
def test_every_claim_of_a_degenerate_source_gets_a_score(detector, changes):
    usual = admissions(400)
    claims = usual.assign(**changes).astype(usual.dtypes)
    rows = worklist(fitted(claims, detector=detector), pd.concat([claims, pneumonia()], ignore_index=True), {})
    assert np.isfinite(rows["score"]).all()
    assert rows["is_flagged"].sum() <= 8


@pytest.mark.parametrize("detector", REFERENCES)
def test_a_reference_detector_flags_one_percent_of_its_training_part(detector):
    claims = admissions(1000)
    model = fitted(claims, detector=detector)
    assert model.assess(training_part(claims, 0))["is_outlier"].sum() == 7
    row = scored(model, pneumonia(paid_amount=900_000))
    assert row["is_flagged"]
    assert row[f"{detector}_percentile"] > 99
    assert row["reasons"].startswith("Rare claim: few are like pneumonia")
    assert row["expected_amount"] == pytest.approx(7000, rel=0.1)


def test_the_reference_features_are_five_numbers_and_two_word_vectors(claims):
    training = training_part(claims, 0)
    fifths = pd.qcut(claims["paid_amount"], 5)
    assert (fifths[training.index].value_counts() / fifths.value_counts()).tolist() == pytest.approx(
        [0.7] * 5, abs=0.002
    )
    assert References.fit(training, {"pca_mahalanobis"}, {}, ClaimAnomaly(), 0).pca.n_features_in_ == 5 + 2 * 72


def test_abbreviations_are_spelt_out():
    spelt = "tracheostomy with mechanical ventilation without major operating room procedure and wound"
    assert words("Trach w MV w/o maj O.R. proc & wound") == spelt.split()


def test_word_vectors_follow_the_seed():
    texts = ["Heart transplant", "Lung transplant", "?"]
    first, again, other = (description_vectors(texts, "diagnosis", seed) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@given(st.lists(st.floats(0, 1e6).map(round), max_size=300))
def test_rarity_never_falls_as_values_rise(values):
    rarities = Rarity.of(np.array(values, float))(np.sort([-1.0, *values, 1e7]))
    assert rarities[0] == 0
    assert np.all(np.diff(rarities) >= 0)


def test_neither_size_nor_a_handful_of_claims_puts_a_provider_on_top():
    rows = [("huge", "professional", 100_000, 1000), ("tiny", "professional", 1, 1), ("odd", "professional", 300, 30)]
    rows += [("hospital", "inpatient", 300, 30), ("other hospital", "inpatient", 300, 31)]
    totals = pd.DataFrame(rows, columns=["provider_id", "claim_type", "claims", "flagged"])
    scores = against_peers(totals.assign(paid_amount=0, excess_amount=0)).set_index("provider_id")["score"]
    assert scores.idxmax() == "odd"
    assert scores[["huge", "hospital"]].tolist() == pytest.approx([1, 1], abs=0.05)
