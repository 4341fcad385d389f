"""Which rule says whether a return was planned."""

import pytest

from claimwatch.core.stays import stays
from tests.plan import admission, deliver, span

ICD9 = {"diagnosis_code_type": "icd-9-cm", "procedure_code_type": "icd-9-pcs"}
ICD10 = {"procedure_code_type": "icd-10-pcs"}
ELECTIVE = {"admit_type_code": "3"}
# The return's columns, and whether CMS's algorithm calls it planned.
RETURNS = {
    "chemotherapy": (ICD10 | {"diagnosis_code_1": "Z5111"}, True),
    "new knee": (ICD10 | {"diagnosis_code_1": "M1711", "procedure_code_1": "0SRC0J9"}, True),
    "new knee in sepsis": (ICD10 | {"diagnosis_code_1": "A419", "procedure_code_1": "0SRC0J9"}, False),
    "transplant in sepsis": (ICD10 | {"diagnosis_code_1": "A419", "procedure_code_1": "0TY00Z0"}, True),
    "elective pneumonia": (ICD10 | ELECTIVE | {"diagnosis_code_1": "J189"}, False),
    **{
        f"unknown {code} {len(how)}": (ICD10 | {"diagnosis_code_1": code, "procedure_code_1": "0SRC0J9"} | how, planned)
        for code, how, planned in [
            *((code, how, False) for code in ("I21B", "U071", "I7133", "A4154") for how in ({}, ELECTIVE)),
            ("I7143", {}, True),  # split from I71.4, an aneurysm without rupture
            ("M17A", ELECTIVE, True),
            ("M17B", {}, False),
        ]
    },
    "old chemotherapy": (ICD9 | {"diagnosis_code_1": "V5811"}, True),
    "old bypass": (ICD9 | {"diagnosis_code_1": "41401", "procedure_code_1": "3615"}, True),
    "old bypass in infarction": (ICD9 | {"diagnosis_code_1": "41071", "procedure_code_1": "3615"}, False),
    "old untyped": (ICD9 | {"diagnosis_code_1": "486", "admit_type_code": None}, False),
}


def labelled(site):
    """For each return: its rule, whether it was planned, and whether the stay before it was readmitted."""
    firsts = [admission(f"before {name}", name, "2024-01-01", "2024-01-03") for name in RETURNS]
    returns = [admission(name, name, "2024-01-10", **columns) for name, (columns, _) in RETURNS.items()]
    deliver(site, None, firsts + returns, [span(name) for name in RETURNS])
    with site.snapshot("claims") as snapshot:
        rows = stays(snapshot).set_index("stay_id")
    return {
        name: (*rows.loc[name, ["planned_rule", "is_planned"]], rows["readmitted"][f"before {name}"])
        for name in RETURNS
    }


def test_the_algorithm_decides_where_its_tables_are_loaded(site, data):
    for path in (data / "reference").glob("*/*"):
        site.put(f"reference/{'readmissions__' * path.name.startswith('acute')}{path.name}", path)
    assert labelled(site) == {name: ("CMS algorithm", planned, not planned) for name, (_, planned) in RETURNS.items()}


def test_without_tables_the_admission_type_decides_and_without_that_nothing_is_planned(site):
    found = labelled(site)
    assert found["elective pneumonia"] == ("admission type", True, False)
    assert found["chemotherapy"] == ("admission type", False, True)
    assert found["old untyped"] == ("none", False, True)


@pytest.mark.parametrize("missing", ["CCS_pr10_map.csv.gz", "acute_diagnosis_icd_10_cm.csv"])
def test_a_revision_that_lacks_a_table_does_not_use_the_rest(site, data, missing):
    for path in (data / "reference").glob("*/*"):
        if path.name != missing:
            site.put(f"reference/{path.name}", path)
    found = labelled(site)
    assert (found["new knee"][0], found["old bypass"][0]) == ("admission type", "CMS algorithm")


def test_the_published_tables_relabel_the_published_stays(site, data):
    site.put("reference", data / "reference")
    found = {}
    for source, folder in [("mimic3", "mimic3"), ("mimic4", "mimic4"), ("cms_synpuf", "cms_synpuf/sample_1")]:
        site.put(source, data / folder)
        with site.snapshot(source) as snapshot:
            rows = stays(snapshot)
        other_rule = rows["planned_rule"] != "CMS algorithm"
        assert rows.loc[other_rule, "principal_diagnosis"].isna().all()
        found[source] = (rows["returned"].sum(), rows["readmitted"].sum())
    assert found == {"mimic3": (11, 10), "mimic4": (52, 44), "cms_synpuf": (525, 440)}
    assert site.value("select sum(rows_rejected) from reporting.load_audit where source = 'reference'") == 0
