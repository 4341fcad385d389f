"""The story that generated `claims` tell from one delivery to the next."""

from datetime import date

import pandas as pd
import pytest
from pytest import approx

from claimwatch import synthetic
from claimwatch.errors import UsageError

SCALE = 0.02


@pytest.fixture(scope="module")
def inbox(tmp_path_factory):
    """Three years on 1 May, 20 nights, a larger night on 1 June and a full resend on 2 June."""
    folder = tmp_path_factory.mktemp("deliveries")
    synthetic.generate(folder, "claims", SCALE, end=date(2024, 5, 21), nights=20)
    assert synthetic.add_night(folder) == date(2024, 6, 1)
    assert synthetic.add_full_resend(folder) == date(2024, 6, 2)
    return folder


def read(inbox, name):
    files = sorted(inbox.glob(f"claims/*/{name}.csv"))
    tables = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    return pd.concat(tables, keys=[file.parent.name for file in files], names=["delivery"]).reset_index("delivery")


@pytest.fixture(scope="module")
def lines(inbox):
    return read(inbox, "medical_claim")


def test_scale_1_is_three_million_lines_and_a_night_adds_a_hundredth(lines):
    sizes = lines.delivery.value_counts()
    assert sizes["2024-05-01"] / SCALE == approx(3_000_000, rel=0.06)
    assert sizes["2024-06-01"] / sizes["2024-05-01"] == approx(0.01, rel=0.2)


def test_no_delivery_knows_the_future(inbox, lines):
    spans = read(inbox, "eligibility").replace("9999-12-31", "")
    assert ((lines.claim_end_date < lines.paid_date) & (lines.paid_date <= lines.delivery)).all()
    for column in ("death_date", "enrollment_start_date", "enrollment_end_date"):
        assert (spans[column] <= spans.delivery).all()


def test_nights_bring_late_replaced_and_voided_claims(lines):
    nights = lines[lines.delivery.between("2024-05-02", "2024-06-01")]
    assert (nights.claim_end_date < "2024-03-01").any()
    assert set(nights.claim_frequency_code) == {"1", "7", "8"}
    assert set(nights[nights.claim_frequency_code == "7"].original_claim_id == "") == {True, False}
    assert set(lines.diagnosis_code_type) == {"icd-9-cm", "icd-10-cm"}


def test_a_full_resend_is_exactly_what_the_earlier_deliveries_left_live(inbox, lines):
    earlier, resent = lines[lines.delivery < "2024-06-02"], lines[lines.delivery == "2024-06-02"]
    live = earlier[earlier.delivery == earlier.groupby("claim_id").delivery.transform("max")]
    live = live[(live.claim_frequency_code != "8") & ~live.claim_id.isin(earlier.original_claim_id)]
    assert (inbox / "claims/2024-06-02/FULL").exists()
    assert sorted(live.drop(columns="delivery").values.tolist()) == sorted(
        resent.drop(columns="delivery").values.tolist()
    )


def test_labels_name_each_delivered_planted_claim_once(inbox, lines):
    labels = pd.read_csv(synthetic.labels_file(inbox, "claims"), dtype=str)
    live = set(lines.claim_id[lines.delivery == "2024-06-02"])
    assert labels.claim_id.is_unique
    assert set(labels.claim_id) | set(labels.related_claim_id.dropna()) <= live
    assert set(labels.scheme) == {"payment", "stay", "units", "codes", "duplicate", "after_death", "not_enrolled"}
    assert len(labels) / len(live) == approx(0.0095, abs=0.002)


def test_deliveries_are_added_only_to_generated_claims(tmp_path):
    with pytest.raises(UsageError, match="no generated claims"):
        synthetic.add_night(tmp_path)
