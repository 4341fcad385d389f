"""Features come from what was known on each stay's own prediction date."""

import pandas as pd
import pytest

from claimwatch.scorers.readmission import steps as readmission
from claimwatch.scorers.readmission.features import CHARLSON, EMERGENCIES, LENGTH, stay_features
from claimwatch.scorers.readmission.known import when_last_changed
from claimwatch.scorers.readmission.lace import points
from tests.plan import admission, deliver, line, span

MEMBERS = ["known", "late", "mended", "renamed", "back", "slow", "twin", "other twin", "moved", "left", "outside"]
MEMBERS += ["denied", "not acute"]


def june(member, **columns):
    return admission(f"{member} june", member, "2024-06-01", "2024-06-05", **columns)


def past(member):
    """A stay in April, and an emergency visit in May that brought two claims."""
    visit = {"member": member, "start": "2024-05-10", "hcpcs_code": "99284"}
    stay = admission(f"{member} april", member, "2024-04-01", "2024-04-04", diagnosis_code_1="I509")
    return [stay, line(f"{member} doctor", **visit), line(f"{member} room", **visit)]


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    spans = {member: span(member) for member in MEMBERS}
    spans |= {"left": span("left", end="2024-06-20"), "outside": span("outside", start="2024-09-01")}
    denied = [row | {"claim_status": "denied"} for row in past("denied")]
    nursing = admission("nursing", "not acute", "2024-04-01", "2024-04-20", bill_type_code="211")
    deliver(site, "2024-05-20", [*past("known"), *denied, nursing], spans.values())
    prompt = [june(member) for member in MEMBERS if member not in ("back", "slow")]
    deliver(site, "2024-06-07", prompt)
    mended = june("mended", diagnosis_code_1="A419")
    renamed = june("renamed", diagnosis_code_1="A419", claim_frequency_code="7", original_claim_id="renamed june")
    again = [admission(f"{member} again", member, "2024-06-10", "2024-06-12") for member in ("back", "twin", "outside")]
    moved = admission(
        "moved on", "moved", "2024-06-05", "2024-06-15", facility_npi="2000000002", diagnosis_code_1="N186"
    )
    deliver(site, "2024-06-20", [*past("late"), mended, renamed | {"claim_id": "new id"}, june("back"), moved, *again])
    deliver(site, "2024-07-20", [june("slow")])
    deliver(site, "2024-12-01", [line(f"december {day}", "known", f"2024-11-{day}") for day in range(10, 30)])
    return site


@pytest.fixture(scope="module")
def training(site):
    """The examples of June's first stays, by member."""
    with site.snapshot("claims") as snapshot:
        examples = readmission.examples(snapshot)
    rows = examples.features.assign(member=examples.member, outcome=examples.outcome)
    rows = rows[rows[LENGTH] >= 4].set_index("member")
    rows.attrs = examples.attrition
    return rows


def scoring(site, as_of):
    with site.snapshot("claims", as_of) as snapshot:
        rows = readmission.worklist(snapshot)
        return stay_features(when_last_changed(snapshot, rows)).set_axis(rows["stay_id"])


def test_earlier_care_counts_only_if_its_claims_had_come(training):
    columns = ["stays in the last 3 months", "days in hospital in the last year", EMERGENCIES, CHARLSON, "comorbidity"]
    assert training.loc[["known", "late"], columns].to_numpy().tolist() == [
        [1, 3, 1, 1, "heart failure"],
        [0, 0, 0, 0, ""],
    ]
    assert training.loc["known", ["days since the last stay", "age"]].tolist() == [58, 64]
    assert points(training.loc[["known", "late"]]).tolist() == [[4, 3, 1, 1], [4, 3, 0, 0]]


@pytest.mark.parametrize("member", ["mended", "renamed"])
def test_a_claim_that_was_later_replaced_trains_as_it_first_came(training, member):
    assert training.loc[member, "principal diagnosis"] == "Pneumonia"


def test_a_transfer_is_predicted_once_its_last_claim_has_come(training):
    columns = [LENGTH, "transfers within the stay", "diagnosis"]
    expected = [14, 1, "Chronic kidney disease|Pneumonia"]
    assert training.loc["moved", columns].tolist() == expected


def test_members_who_differ_only_afterwards_have_the_same_features(training):
    twins = training.loc[["twin", "other twin"]]
    assert twins["outcome"].tolist() == [1, 0]
    assert len(twins.drop(columns="outcome").drop_duplicates()) == 1


def test_denied_claims_and_other_settings_are_no_earlier_care(training):
    assert len(training.loc[["denied", "not acute", "other twin"]].drop_duplicates()) == 1


def test_each_stay_left_out_is_counted_with_its_reason(training):
    assert set(MEMBERS) - set(training.index) == {"left", "outside"}
    dropped = -pd.Series(training.attrs).diff().dropna()
    # The member outside enrolment came back, and is left out all the same.
    assert dropped[dropped > 0].to_dict() == {"stays": 1, "covered to the end of the window": 3}
    assert training.loc[["back", "slow"], "outcome"].tolist() == [1, 0]


def test_a_stay_is_scored_as_it_trains_until_its_own_claim_changes(site, training):
    first, later = scoring(site, "2024-06-07"), scoring(site, "2024-06-25")
    shared = training.columns.intersection(first.columns)
    for member in ("known", "late", "mended", "twin"):
        assert first.loc[f"{member} june", shared].dropna().to_dict() == training.loc[member, shared].dropna().to_dict()
    kept = ["known june", "late june", "twin june"]
    assert first.loc[kept].astype(str).equals(later.loc[kept].astype(str))
    assert later.loc["mended june", "principal diagnosis"] == "Septicemia (except in labor)"


def test_a_date_with_no_stays_has_no_rows(site):
    assert scoring(site, "2024-12-01").empty


def test_a_stay_uses_the_summary_of_the_year_before_and_no_window_passes_the_data(site, data):
    site.put("cms_synpuf", data / "cms_synpuf/sample_1")
    with site.snapshot("cms_synpuf") as snapshot:
        examples = readmission.examples(snapshot)
    assert examples.closes_on.max() <= pd.Timestamp("2010-12-31")
    cost, year = examples.features["last year's outpatient cost"], examples.predicted_on.dt.year
    assert cost[year == 2008].isna().all()
    summary = pd.read_csv(data / "cms_synpuf/sample_1/DE1_0_2008_Beneficiary_Summary_File_Sample_1.csv", index_col=0)
    assert cost[year == 2009].tolist() == summary.loc[examples.member[year == 2009], "MEDREIMB_OP"].tolist()


@pytest.mark.parametrize("last_id", ["interim", "last"])
def test_a_stay_billed_in_parts_waits_for_its_last_bill(new_site, last_id):
    site = new_site()
    deliver(site, "2024-01-01", [line("first", start="2023-12-20")], [span()])
    interim = admission("interim", start="2024-01-10", end="2024-01-31", discharge_disposition_code="30")
    deliver(site, "2024-02-03", [interim | {"discharge_date": None}])
    deliver(site, "2024-02-15", [admission(last_id, start="2024-01-10", end="2024-02-10")])
    deliver(site, "2024-08-01", [line("later", start="2024-07-20")])
    assert scoring(site, "2024-02-12").empty
    with site.snapshot("claims") as snapshot:
        trained_on = readmission.examples(snapshot).features
    for rows in (scoring(site, "2024-02-15"), trained_on):
        columns = [LENGTH, "discharged to", "transfers within the stay"]
        assert rows[columns].to_numpy().tolist() == [[31, "home", 0]]
