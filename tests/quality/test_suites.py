from datetime import date

import numpy as np
import pandas as pd
import pytest

from claimwatch.errors import Blocked
from claimwatch.quality.features import feature_checks
from claimwatch.quality.suites import Check, require_passed, run_suite

PATIENTS = "subject_id,gender,dob\n7001,F,2100-01-01\n7001,F,2100-01-01\n"
ADMISSIONS = """subject_id,hadm_id,admittime,dischtime,deathtime,admission_type
7001,1,2150-01-01 14:00:00,2150-01-01 00:00:00,,EMERGENCY
7002,2,2150-01-01 14:00:00,2150-01-05 00:00:00,,EMERGENCY
"""
FAILED = "select subject, check_name, severity, observed from reporting.quality_check where not passed order by 1, 2"


def test_oddities_warn_and_the_source_goes_on(site):
    site.put("mimic3/PATIENTS.csv", PATIENTS)
    site.put("mimic3/ADMISSIONS.csv", ADMISSIONS)
    assert site.run("mimic3").status == "published"
    assert site.rows(FAILED) == [
        ("mimic3_admission", "ends before it starts", "warning", 1),
        ("mimic3_admission", "member_id not in mimic3_patient", "warning", 1),
        ("mimic3_patient", "repeated key", "warning", 1),
    ]


def test_a_missing_table_blocks_until_it_comes(site):
    site.put("mimic3/ADMISSIONS.csv", ADMISSIONS)
    with pytest.raises(Blocked, match="needs a file named like patients"):
        site.run("mimic3")
    assert site.rows("select * from reporting.stay") == []
    site.put("mimic3/PATIENTS.csv", PATIENTS)
    assert site.run("mimic3").status == "published"
    assert site.rows("select * from reporting.quality_check where severity = 'block' and not passed") == []


@pytest.mark.parametrize(
    ("observed", "severity", "blocks"), [(0, "block", False), (1, "warning", False), (1, "block", True)]
)
def test_only_a_failed_blocking_check_blocks(site, observed, severity, blocks):
    with site.connect() as db:
        run_suite(db, "hhp", "scores", date(2024, 1, 1), "x", [Check("sheet", "is odd", observed, 9, severity)])
        try:
            require_passed(db, "hhp", "scores", "x")
            blocked = False
        except Blocked:
            blocked = True
    assert blocked == blocks


def test_features_are_checked():
    features = pd.DataFrame({"age": [50, 300], "cost": [np.inf, np.nan], "race": ["a", "b"]})
    found = {check.check_name: check.observed for check in feature_checks("x", features, np.array([1, np.nan]))}
    assert list(found.values()) == [1, 1, 1, 1]
