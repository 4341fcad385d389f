"""What counts as a day in hospital or a heart attack, and whose outcome is known."""

from datetime import date, timedelta

import pandas as pd
import pytest

from claimwatch.core.timeline import Cutoffs
from claimwatch.scorers.heart_attack import steps as heart_attack
from claimwatch.scorers.hospital_days import label
from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.scorers.members.features import features
from claimwatch.scorers.members.records import read_enrolment, read_records
from tests.plan import admission, deliver, line, span

DAYS = {
    "three nights": ([("2023-03-01", "2023-03-04")], 3),
    "same day": ([("2023-03-01", "2023-03-01")], 1),
    "overlapping": ([("2023-03-01", "2023-03-05"), ("2023-03-03", "2023-03-08")], 7),
    "into the window": ([("2022-12-29", "2023-01-03")], 2),
    "out on its first day": ([("2022-12-29", "2023-01-01")], 0),
    "out of the window": ([("2023-12-30", "2024-01-05")], 2),
    "two stays": ([("2023-03-01", "2023-03-11"), ("2023-06-01", "2023-06-11")], 20),
    "at home": ([], 0),
}
INFARCTIONS = {
    "410.01": 1,
    "410.70": 1,
    "410.72": 0,
    "412": 0,
    "I21.4": 1,
    "I21.A1": 1,
    "I22.0": 1,
    "I25.2": 0,
}


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    lines = [admission(f"{name} {stay}", name, *stay) for name, (stays, _) in DAYS.items() for stay in stays]
    for code in INFARCTIONS:
        system = "icd-10-cm" if code[0] == "I" else "icd-9-cm"
        lines.append(
            admission(code, code, "2023-03-31", "2023-04-02", diagnosis_code_1=code, diagnosis_code_type=system)
        )
    lines += [
        admission("A", "secondary", "2023-02-01", diagnosis_code_2="I214"),
        admission("B", "too late", "2023-04-01", diagnosis_code_1="I214"),
        line("C", "not admitted", "2023-02-01", diagnosis_code_1="I214"),
        admission("F", "billed when dead", "2023-02-02", "2023-02-05", diagnosis_code_1="I214"),
        admission("G", "died on arrival", "2023-02-01", diagnosis_code_1="I214"),
        admission("D", "left after a stay", "2023-02-01", "2023-02-03"),
        *(line(f"E{n}", "at home", date(2024, 3, 1) - timedelta(days=n)) for n in range(5)),
    ]
    spans = [span(member) for member in (*DAYS, *INFARCTIONS, "secondary", "too late", "not admitted")]
    spans += [
        span("left", end="2023-12-30"),
        span("left after a stay", end="2023-06-30"),
        span("left at the end", end="2023-12-31"),
        span("died", death_date="2023-05-01"),
        span("billed when dead", death_date="2023-02-01"),
        span("died on arrival", death_date="2023-02-01"),
        span("died after leaving", end="2023-02-28", death_date="2023-05-01"),
        span("came back", end="2023-03-31"),
        span("came back", "2023-06-01"),
    ]
    deliver(site, None, lines, spans)
    return site


def outcomes(site, scorer, as_of="2024-06-01"):
    with site.snapshot("claims", as_of) as snapshot:
        return scorer.outcomes(snapshot, date(2022, 12, 31)).set_index("member_id")["outcome"]


def observed(site, scorer):
    with site.snapshot("claims", "2024-06-01") as snapshot:
        found = scorer.STEPS.observed(snapshot, read_enrolment(snapshot), pd.Timestamp("2023-01-01"))
    return found.set_index("member_id")


def test_days_are_the_nights_inside_the_window(site):
    assert outcomes(site, hospital_days)[list(DAYS)].to_dict() == {name: days for name, (_, days) in DAYS.items()}


def test_a_heart_attack_is_an_admission_for_a_new_infarction(site):
    expected = INFARCTIONS | {"secondary": 0, "too late": 0, "not admitted": 0}
    assert outcomes(site, heart_attack)[list(expected)].to_dict() == expected


@pytest.mark.parametrize("scorer", [hospital_days, heart_attack])
def test_an_admission_after_death_is_no_outcome(site, scorer):
    assert observed(site, scorer).loc[["billed when dead", "died on arrival"], "outcome"].tolist() == [0, 1]


def test_those_who_lose_coverage_are_not_judged_whatever_befell_them(site):
    found = outcomes(site, hospital_days)
    assert found[["left at the end", "died"]].tolist() == [0, 0]
    assert not {"left", "left after a stay", "died after leaving", "came back"} & set(found.index)


def test_they_still_train_with_the_share_that_was_observed(site):
    rows = observed(site, hospital_days).loc[["left after a stay", "came back"]]
    assert rows.to_numpy().tolist() == [[2, 181 / 365], [0, 304 / 365]]


@pytest.mark.parametrize(("as_of", "is_closed"), [("2024-02-28", False), ("2024-02-29", True)])
def test_a_window_closes_after_its_run_out(site, as_of, is_closed):
    assert outcomes(site, hospital_days, as_of).empty != is_closed


@pytest.fixture(scope="module")
def sample_1(new_site, data):
    site = new_site()
    site.put("cms_synpuf", data / "cms_synpuf/sample_1")
    with site.snapshot("cms_synpuf") as snapshot:
        yield snapshot


def test_the_right_answers_for_2009(sample_1):
    year = pd.Timestamp("2009-01-01"), pd.Timestamp("2010-01-01")
    days = label.hospital_days(sample_1, *year)
    assert (len(days), days.clip(upper=15).sum(), len(heart_attack.heart_attacks(sample_1, *year))) == (1652, 10781, 58)


def test_no_outcome_window_passes_the_end_of_the_data(sample_1):
    for scorer in (hospital_days, heart_attack):
        examples = scorer.examples(sample_1)
        assert examples.closes_on.max() == pd.Timestamp("2010-12-31")
        assert examples.predicted_on.dt.is_quarter_start.all()
        assert examples.predicted_on.nunique() <= 8


def test_a_summary_serves_only_once_its_year_is_over(sample_1, data):
    enrolment = read_enrolment(sample_1)
    records = read_records(sample_1, enrolment, date(2008, 1, 1))
    for day, year in {"2009-01-01": 2008, "2009-12-31": 2008, "2010-01-01": 2009}.items():
        summary = pd.read_csv(data / f"cms_synpuf/sample_1/DE1_0_{year}_Beneficiary_Summary_File_Sample_1.csv")
        found = features(records, Cutoffs.alike(len(enrolment.ids), pd.Timestamp(day))).set_axis(enrolment.ids)
        dollars = found.loc[summary["DESYNPUF_ID"], "inpatient dollars in the last full year"]
        assert dollars.tolist() == summary["MEDREIMB_IP"].tolist()
