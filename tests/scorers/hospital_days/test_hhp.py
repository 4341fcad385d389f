"""HHP from generated files to features, scores and a competition entry."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.speed.hhp_features import with_pandas
from claimwatch.reporting.worklists import HHP_ENTRY, Selection, read_worklist
from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.scorers.hospital_days.hhp import tables
from claimwatch.scorers.hospital_days.hhp.candidates import TOP_CODES, RateEncoder, is_top_coded, named
from claimwatch.scorers.hospital_days.hhp.features import CARER_IDS, features, member_years
from claimwatch.scorers.hospital_days.hhp.steps import by_year
from claimwatch.synthetic import generate

CLAIMS = "MemberID,ProviderID,Vendor,PCP,Year,Specialty,PlaceSvc,PayDelay,LengthOfStay,DSFS,PrimaryConditionGroup,CharlsonIndex,ProcedureGroup,SupLOS\n"  # noqa: E501


def all_features(snapshot):
    each = (tables.read_tables(snapshot, part) for part in range(tables.parts(snapshot)))
    asked = ((read, member_years(read)) for read in each)
    keyed = (features(read, rows).set_index([rows["member_id"], rows["year"]]) for read, rows in asked)
    return pd.concat(keyed).sort_index()


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    generate(site.inbox, "hhp", 0.02)
    site.notes = site.run("hhp").notes
    return site


@pytest.fixture(scope="module")
def examples(site):
    with site.snapshot("hhp") as snapshot:
        return hospital_days.examples(snapshot)


@pytest.mark.parametrize("members_a_part", [150_000, 1_000])
def test_features_match_plain_pandas(site, monkeypatch, members_a_part):
    monkeypatch.setattr(tables, "MEMBERS_A_PART", members_a_part)
    with site.snapshot("hhp") as snapshot:
        ours = all_features(snapshot)
    plain = with_pandas(site.url).sort_index()
    assert sorted(ours) == sorted(plain)
    assert ours.index.tolist() == plain.index.tolist()
    numbers = list(ours.select_dtypes("number"))
    np.testing.assert_array_equal(ours[numbers].to_numpy(float), plain[numbers].to_numpy(float))
    for name in ours.columns.drop(numbers):
        assert [sorted(cell.split("|")) for cell in ours[name]] == [sorted(cell.split("|")) for cell in plain[name]]


def test_the_entry_has_the_layout_and_order_of_target(site):
    target = pd.read_csv(next(site.inbox.rglob("Target.csv")), dtype={"MemberID": str})
    with site.connect() as db, read_worklist(db, HHP_ENTRY, Selection()) as rows:
        found = rows.batches.read_pandas()
    assert list(found) == list(target)
    assert found.iloc[:, :2].to_numpy().tolist() == target.iloc[:, :2].to_numpy().tolist()
    assert found["DaysInHospital"].between(0, 15).all()


def test_y1_trains_y2_validates_and_the_choice_beats_a_constant(site, examples):
    parts, first_year = by_year(examples, 0), site.value("select count(*) from raw.hhp_days where year = 2")
    assert parts.folds[0].fit.tolist() == [row < first_year for row in range(len(examples.outcome))]
    assert "Y2 to Y3" in site.notes["hospital_days"]
    sql = "select candidate, is_chosen, value from reporting.model_metric where metric = 'rmsle'"
    errors = site.frame(sql).set_index("candidate")
    assert {"age and sex", "xgboost", "xgboost with pay delay"} < set(errors.index)
    assert errors.query("is_chosen")["value"].item() < errors.at["constant", "value"]


def test_the_recipe_trains_without_top_coded_members(examples):
    top = is_top_coded(examples.features, TOP_CODES)
    fitted = named(["reference"])["reference"](0).set_params(boostedregressor__rounds=5)
    fitted.fit(examples.features, np.where(top, 100.0, 1.0))
    assert 0 < top.mean() < 1
    assert fitted.predict(examples.features) == pytest.approx(1)


def test_a_provider_rate_carries_signal_but_never_the_row_s_own_outcome():
    draw = np.random.default_rng(0)
    provider, vendor = draw.integers(0, 20, 4000), draw.integers(0, 500, 4000)
    outcome = (draw.random(4000) < 0.05 + 0.3 * (provider < 10)).astype(float)
    rows = pd.DataFrame(dict(zip(CARER_IDS, (provider, vendor, vendor), strict=True))).astype("str").assign(age=1.0)
    rates = RateEncoder().fit_transform(rows, outcome).toarray()[:, -3:]
    assert np.corrcoef(rates[:, 0], provider < 10)[0, 1] > 0.9
    assert abs(np.corrcoef(rates[:, 1], outcome)[0, 1]) < 0.06


def test_a_later_delivery_of_a_table_replaces_the_earlier_one(new_site):
    site, claim = new_site(), "1,7,8,9,Y1,Internal,Office,{},,0- 1 month,CHF,1-2,EM,0\n".format
    site.put("hhp/Members.csv", "MemberID,AgeAtFirstClaim,Sex\n1,80+,\n2,,F\n")
    site.put("hhp/Claims.csv", CLAIMS + claim("162+") * 2)
    site.put("hhp/DaysInHospital_Y2.csv", "MemberID,ClaimsTruncated,DaysInHospital\n1,0,3\n")
    site.put("hhp/2025-01-01/DaysInHospital_Y3.csv", "MemberID,ClaimsTruncated,DaysInHospital\n1,1,0\n")
    site.put("hhp/2025-02-01/Claims.csv", CLAIMS + claim(10))
    site.put("hhp/2025-03-01/a/Claims.csv", CLAIMS + claim(20))
    site.put("hhp/2025-03-01/b/Claims.csv", CLAIMS + claim(30))
    for as_of, claims, delay in [("2025-01-15", 2, 324), ("2025-02-15", 1, 10), ("2025-03-15", 1, 30)]:
        with site.snapshot("hhp", as_of) as snapshot:
            found = all_features(snapshot).loc["1"]
        assert found.loc[0, ["claims", "total pay delay", "age", "sex"]].tolist() == [claims, delay, 85, "unknown"]
        assert found.loc[1, ["claims", "claims the year before", "days in hospital this year"]].tolist() == [
            0,
            claims,
            3,
        ]
    assert "nothing published" in site.run("hhp").notes["hospital_days"]
