"""The rules that join admissions into stays and label them. Days are days of January 2024, unless written out."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.stays import STILL_IN, label, stitch

DAY_ZERO = pd.Timestamp("2023-12-31")
TIMES = ["admitted_at", "discharged_at", "died_at", "death_date", "last_alive_on", "covered_until", "known_on"]


def admission(claim_id, start, end, **columns):
    usual = {"member_id": "P1", "provider_id": "A", "principal_diagnosis": claim_id, "covered_until": 999}
    return {"claim_id": claim_id, "admitted_at": start, "discharged_at": end, "has_enrolment": True} | usual | columns


def stays(*admissions, data_date=date(2025, 1, 1), run_out_days=0):
    rows = pd.DataFrame(admissions)
    rows = rows.assign(**{name: None for name in [*TIMES, "admission_type", "discharged_to"] if name not in rows})
    for name in TIMES:
        rows[name] = DAY_ZERO + pd.to_timedelta(rows[name].astype(float), "D")
    rows = rows.assign(trainable_on=rows["known_on"], is_planned=rows["admission_type"] == "elective")
    return label(stitch(rows), data_date, run_out_days)


def shown(rows, *columns):
    table = rows[["stay_id", *columns]].astype(object)
    return list(table.where(table.notna(), None).itertuples(index=False, name=None))


def test_overlapping_admissions_are_one_stay():
    rows = stays(admission("1", 1, 5), admission("2", 3, 8), admission("3", 20, 21))
    assert shown(rows, "admissions", "days_to_return", "return_stay_id") == [("1", 2, 12, "3"), ("3", 1, None, None)]
    assert rows["discharged_at"][0] == pd.Timestamp("2024-01-08")


def test_a_short_admission_inside_a_long_one_does_not_end_the_stay():
    rows = stays(admission("1", 1, 20), admission("2", 3, 4), admission("3", 10, 12), admission("4", 25, 26))
    assert shown(rows, "admissions", "days_to_return") == [("1", 3, 5), ("4", 1, None)]


@pytest.mark.parametrize(
    ("first", "start", "second", "count"),
    [
        ({}, 5, {"provider_id": "B"}, 1),
        ({}, 6, {"provider_id": "B"}, 1),
        ({}, 7, {"provider_id": "B"}, 2),
        ({"discharged_to": "transfer"}, 6, {}, 1),
        ({"discharged_to": "transfer"}, 7, {}, 2),
        ({"discharged_to": STILL_IN}, 6, {"provider_id": "B"}, 1),
        ({"discharged_to": STILL_IN}, 8, {}, 1),
        ({"discharged_to": STILL_IN}, 8, {"provider_id": "B"}, 2),
        ({}, 5, {"principal_diagnosis": "1"}, 1),
        ({}, 6, {"principal_diagnosis": "1"}, 2),
        ({}, 5, {}, 2),
        ({}, 5, {"provider_id": None}, 2),
        ({}, 3, {"member_id": "P2"}, 2),
    ],
)
def test_what_joins_a_stay_that_ends_on_the_fifth(first, start, second, count):
    assert len(stays(admission("1", 1, 5, **first), admission("2", start, 9, **second))) == count


def test_the_window_runs_from_the_last_discharge_of_a_transfer():
    rows = stays(admission("1", 1, 5), admission("2", 5, 15, provider_id="B"), admission("3", 44, 45))
    assert shown(rows, "days_to_return") == [("1", 29), ("3", None)]


@pytest.mark.parametrize(("back", "days"), [(41, 0), (51, 10), (71.9, 30), (72, None)])
def test_days_are_calendar_days_from_discharge_whatever_the_ids(back, days):
    rows = stays(admission("9", 1, 41), admission("2", back, 80))
    assert shown(rows, "days_to_return", "readmitted") == [("9", days, days is not None), ("2", None, False)]


def test_an_interim_bill_is_no_discharge_and_the_next_bill_no_return():
    interim = admission("9", 1, 31, discharged_to=STILL_IN)
    assert shown(stays(interim), "exclusion", "returned") == [("9", STILL_IN, None)]
    elsewhere = admission("2", 40, 41, provider_id="B")
    assert shown(stays(interim, elsewhere), "returned", "days_to_return") == [("9", None, None), ("2", False, None)]
    for start, end in [(1, 31), (1, 40), (32, 40), (61, 70)]:
        rows = stays(interim, admission("2", start, end, discharged_to="home"))
        assert rows[["exclusion", "transfers", "returned"]].fillna("").to_numpy().tolist() == [["", 0, False]]


def test_a_return_that_ends_in_death_is_a_readmission():
    rows = stays(admission("1", 1, 5), admission("2", 10, 12, discharged_to="died"))
    assert shown(rows, "exclusion", "readmitted") == [("1", None, True), ("2", "ends in death", False)]


def test_an_admission_after_death_is_no_return():
    ten, a_minute_past = 5 + 10 / 24, 5 + 601 / 1440
    rows = stays(admission("1", 1, ten, died_at=ten), admission("2", a_minute_past, 6, died_at=ten))
    assert shown(rows, "exclusion", "returned") == [("1", "ends in death", False), ("2", "starts after death", False)]


def test_a_stay_that_ends_before_it_starts_is_excluded_but_is_still_a_return():
    rows = stays(admission("1", 1, 5), admission("2", 10 + 14 / 24, 10))
    assert shown(rows, "exclusion", "readmitted") == [("1", None, True), ("2", "ends before it starts", False)]
    assert not stays(admission("1", 1, 15), admission("2", 10 + 14 / 24, 10))["returned"].any()


def test_only_the_first_return_counts_and_a_planned_one_is_no_readmission():
    rows = stays(admission("1", 1, 2), admission("2", 7, 8, admission_type="elective"), admission("3", 22, 23))
    assert shown(rows, "returned", "readmitted") == [("1", True, False), ("2", True, True), ("3", False, False)]


@pytest.mark.parametrize(
    ("columns", "data_date", "run_out_days", "readmitted"),
    [
        ({}, date(2024, 1, 15), 0, None),
        ({}, date(2024, 2, 3), 0, None),
        ({}, date(2024, 2, 4), 0, False),
        ({}, date(2024, 4, 3), 60, None),
        ({}, date(2024, 4, 4), 60, False),
        ({}, None, 0, False),
        ({"covered_until": 34}, date(2025, 1, 1), 0, None),
        ({"covered_until": 20, "death_date": 20}, date(2025, 1, 1), 0, False),
        ({"covered_until": None, "has_enrolment": False}, date(2025, 1, 1), 0, False),
    ],
)
def test_no_return_is_a_label_only_once_the_whole_window_was_seen(columns, data_date, run_out_days, readmitted):
    rows = stays(admission("1", 1, 5, **columns), data_date=data_date, run_out_days=run_out_days)
    assert shown(rows, "readmitted") == [("1", readmitted)]


@given(st.lists(st.tuples(*map(st.sampled_from, ("PQ", range(60), range(9), "AB"))), min_size=1), st.randoms())
def test_stays_never_overlap_and_lose_no_admission_in_any_order(drawn, random):
    admissions = [
        admission(str(number), start, start + days, member_id=member, provider_id=provider)
        for number, (member, start, days, provider) in enumerate(drawn)
    ]
    rows = stays(*admissions)
    assert rows["admissions"].sum() == len(admissions)
    assert not (rows["admitted_at"] < rows.groupby("member_id")["discharged_at"].shift()).any()
    assert stays(*random.sample(admissions, len(admissions))).equals(rows)
