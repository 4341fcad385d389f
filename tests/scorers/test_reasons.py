"""Reasons name conditions and events, each once."""

import numpy as np
import pandas as pd
import pytest

from claimwatch.learning.encoder import Encoder
from claimwatch.learning.forms import Linear
from claimwatch.learning.reasons import explained
from claimwatch.scorers.members import wording as members
from claimwatch.scorers.members.features import FIRST_ADMITTED, features
from claimwatch.scorers.members.records import read_enrolment, read_records
from claimwatch.scorers.members.worklist import worklist
from claimwatch.scorers.readmission import steps
from claimwatch.scorers.readmission import wording as stays
from claimwatch.scorers.readmission.features import stay_features
from claimwatch.scorers.readmission.known import when_last_changed
from claimwatch.scorers.wording import condition
from tests.plan import admission, deliver, line, span


@pytest.fixture(scope="module")
def tables(new_site):
    """The features of an ill member and of two well ones, and of their last stays. The ill one is first."""
    site, codes = new_site(), {"diagnosis_code_1": "I5022", "diagnosis_code_2": "E1122"}
    lines = [admission(f"{n}", "ill", f"2023-{n:02}-10", f"2023-{n:02}-14", **codes) for n in (6, 9, 12)]
    lines += [line("visit", "ill", "2023-12-28", diagnosis_code_1="C50911", hcpcs_code="99284")]
    lines += [admission(member, member, "2023-12-20", admit_type_code="3", paid=5) for member in ("well", "well too")]
    deliver(site, None, lines, [span("ill", birth_date="1940-01-01"), span("well"), span("well too")])
    with site.snapshot("claims", "2023-12-31") as snapshot:
        records = read_records(snapshot, read_enrolment(snapshot), "2020-01-01")
        of_members = features(records, worklist(snapshot, snapshot.data_date).now)
        of_stays = stay_features(when_last_changed(snapshot, steps.worklist(snapshot)))
    return {members: of_members, stays: of_stays}


def told(table, wording, weighs):
    """Each row's reasons from a model that gives a weight of 1 to the columns that the function picks."""
    encoder = Encoder(min_rows=1).fit(table.drop(columns=FIRST_ADMITTED, errors="ignore"))
    weights = np.array([weighs(f"{name}: {token}".lower()) for name, token in encoder.sources()], float)
    return explained(encoder, Linear(weights, 0), table, wording=wording.phrase)[1]


@pytest.mark.parametrize(
    ("wording", "weighed", "expected"),
    [
        (members, ["heart failure", "admissions"], "heart failure; 3 admissions since June 2023, 12 days in all"),
        (members, ["cancer"], "cancer of breast"),
        (members, ["charlson", "hcc score", "diabetes"], "diabetes with complications; cancer"),
        (members, ["age: none"], "woman aged 83"),
        (members, ["dollars paid", "providers"], "4 claims and $30,100 paid in the last year"),
        (members, ["circulatory claims", "data: "], "nothing stands out"),
        (stays, ["heart failure", "charlson"], "admitted for heart failure; diabetes with complications"),
        (stays, ["stays in"], "2 other stays in a year, the last ending 87 days before this one"),
        (stays, ["unplanned", "type: emergency"], "emergency admission"),
    ],
)
def test_related_features_make_one_reason(tables, wording, weighed, expected):
    ill, well, _ = told(tables[wording], wording, lambda name: any(part in name for part in weighed))
    assert (ill, well) == (expected, "nothing stands out")


def test_a_count_of_chronic_conditions_names_some():
    rows = pd.DataFrame({"chronic condition": ["heart failure|COPD|diabetes", "COPD|diabetes"]})
    assert list(members.phrase("chronic conditions in the last full year", None).words(rows)) == [
        "3 conditions, among them heart failure and chronic lung disease",
        "chronic lung disease; diabetes",
    ]


@pytest.mark.parametrize("wording", [members, stays])
def test_every_feature_has_words_for_any_row_or_none(tables, wording):
    table = tables[wording]
    for name in table.select_dtypes(["number", "bool"]):
        if callable(words := wording.phrase(name, None).words):
            texts = pd.Series(words(table[table[name] > 0]), dtype="str")
            assert not texts.str.contains(r"nan|NaT|index|:").any()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Pancreatic disorders (not diabetes)", "pancreatic disorders"),
        ("Major Depression, Moderate or Severe, without Psychosis", "depression or bipolar disorder"),
        ("Sexually transmitted infections (not HIV or hepatitis)", "sexually transmitted infections"),
        ("Diabetes mellitus without complication", "diabetes"),
        ("Residual codes, unclassified", ""),
    ],
)
def test_small_print_names_no_condition(name, words):
    assert condition(name).words == words
