"""Suites that a user brings, saved by Great Expectations itself."""

import json
import logging

import pytest

from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest.acceptance import accept
from claimwatch.pipeline import Step
from claimwatch.quality.expectations import _context
from claimwatch.quality.own_suites import own_suites
from claimwatch.quality.table_suites import suite_of
from claimwatch.settings import Settings
from claimwatch.sources.claims import CLAIM_LINE
from tests.cli.test_operating import typed
from tests.plan import deliver, line, span

MEMBER = "MEMBER-4711"
OURS = "select check_name, severity, passed, observed from reporting.quality_check where suite = 'medical_claim.ours'"
SMALL = {"type": "expect_column_values_to_be_between", "kwargs": {"column": "paid_amount", "max_value": 500}}


def save(site, *expectations, name="medical_claim.ours"):
    folder = site.folder / "expectations"
    folder.mkdir(exist_ok=True)
    (folder / "ours.json").write_text(json.dumps({"name": name, "expectations": list(expectations)}))
    site.overrides["quality"] = {"suites": folder}


def check(site, through=Step.CHECK):
    return site.run("claims", "2024-06-01", through).status


def accepted(site, path):
    with site.connect() as db:
        accept(db, "claims", path, "operator", None)
        db.commit()


def test_a_suite_as_great_expectations_saves_it_warns_and_keeps_no_cell(site, caplog):
    _context()
    import great_expectations as gx
    import great_expectations.expectations as gxe
    from great_expectations.expectations.row_conditions import Column

    professional = Column("claim_type") == "professional"
    suite = gx.ExpectationSuite(
        "medical_claim.ours",
        [
            gxe.ExpectColumnValuesToMatchRegex(
                column="person_id", regex=r"^P\d$", description="odd id", severity="info"
            ),
            gxe.ExpectColumnValuesToBeBetween(column="claim_start_date", min_value="2024-01-01", description="old"),
            gxe.ExpectColumnMaxToBeBetween(column="paid_amount", max_value=100, severity="warning"),
            gxe.ExpectColumnValuesToNotBeNull(column="service", row_condition=professional, description="no service"),
            gxe.ExpectColumnMeanToBeBetween(column="member_id", max_value=1, description="mean", severity="warning"),
        ],
    )
    save(site, *_context().suites.add_or_update(suite).to_json_dict()["expectations"])
    lines = [line("C1", MEMBER, paid=987654), line("C2", MEMBER, hcpcs_code=None, claim_type="dental"), line("C3")]
    deliver(site, "2024-02-01", lines, [span(), span(MEMBER)])
    with caplog.at_level(logging.DEBUG):
        assert check(site) == "done"
    assert sorted(site.rows(OURS)) == [
        ("expect_column_max_to_be_between paid_amount", "warning", False, 1),
        ("mean (it cannot be run on a column of this type, or without a database)", "warning", False, 0),
        ("no service", "block", True, 0),
        ("odd id", "warning", False, 2),
        ("old", "block", True, 0),
    ]
    kept = str(site.rows("select * from ledger.check_result")) + caplog.text
    assert MEMBER not in kept and "987654" not in kept


@pytest.mark.parametrize("remedy", ["accept it", "change the suite", "remove it"])
def test_a_new_suite_leaves_what_has_passed_and_blocks_what_is_new(site, remedy):
    deliver(site, "2024-02-01", [line("C1", paid=900)], [span()])
    check(site)
    save(site, SMALL | {"description": "is paid over $500"})
    assert (check(site), site.rows(OURS)) == ("done", [])
    deliver(site, "2024-03-01", [line("C2", paid=900), line("C3")])
    cause = r"over \$500 \(found 1\)\. The delivery of 2024-03-01 fails medical_claim.ours.*accept claims/2024-03-01"
    with pytest.raises(Blocked, match=cause):
        check(site)
    if remedy == "accept it":
        accepted(site, "2024-03-01")
    elif remedy == "change the suite":
        save(site, SMALL | {"severity": "warning"})
    else:
        (site.inbox / "claims/2024-03-01/medical_claim.csv").unlink()
    assert check(site) == "done"


def test_accepting_a_failed_suite_does_not_get_past_the_guard_unseen(site):
    deliver(site, "2024-02-01", [line(f"C{n}") for n in range(30)], [span()])
    check(site, Step.AGGREGATE)
    save(site, SMALL)
    deliver(site, "2024-03-01", [line("C1", paid=900)], full=True)
    for cause in ("fails medical_claim.ours", "would take the claims in its range from 30 to 1"):
        with pytest.raises(Blocked, match=cause):
            check(site, Step.AGGREGATE)
        accepted(site, "2024-03-01")
    assert check(site, Step.AGGREGATE) == "done"


def test_a_suite_that_cannot_run_is_an_error_that_names_the_fault(site):
    deliver(site, "2024-02-01", [line("C1")], [span()])
    for expectation, name, cause in [
        (SMALL, "claims", "must start with its table's"),
        (
            SMALL | {"type": "expect_miracles"},
            "medical_claim",
            "Expectation 1 in .*ours.json is not valid: check its type",
        ),
        (SMALL | {"kwargs": {"column": "units", "mostly": MEMBER}}, "medical_claim", "not valid: check its mostly"),
        (SMALL | {"severity": "block"}, "medical_claim", "not valid: check .*severity"),
        (SMALL | {"kwargs": {"column": "paid_amt", "min_value": 0}}, "medical_claim", "The nearest is paid_amount"),
    ]:
        save(site, expectation, name=name)
        with pytest.raises(UsageError, match=cause):
            check(site)
    (site.folder / "expectations/ours.json").write_text('{"name": "medical_claim",\n}')
    with pytest.raises(UsageError, match=r"ours.json is no suite \(line 2\)"):
        check(site)
    site.overrides["quality"] = {"suites": site.folder / "nowhere"}
    with pytest.raises(UsageError, match="nowhere, which is not a folder"):
        check(site)


def test_a_tables_printed_suite_can_be_the_start_of_ones_own(site):
    printed = json.loads(typed(site, "suite", "medical_claim").stdout)
    assert printed["name"] == "claimwatch.medical_claim"
    save(site, *printed["expectations"])
    deliver(site, "2024-02-01", [line("C1", end="2024-01-01"), line("C2", "P2")], [span()])
    check(site)
    assert len(site.rows(OURS)) == len(suite_of(CLAIM_LINE).expectations)
    failed = sorted(name for name, _, passed, _ in site.rows(OURS) if not passed)
    assert failed == ["ends before it starts", "member_id not in eligibility"]


def test_a_copy_in_a_hidden_folder_is_no_suite_and_a_broken_link_is_named(tmp_path):
    settings = Settings(quality={"suites": tmp_path})
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name in ("ours.json", ".ipynb_checkpoints/ours-checkpoint.json"):
        (tmp_path / name).write_text(json.dumps({"name": "medical_claim.ours", "expectations": []}))
    assert len(own_suites(settings)) == 1
    (tmp_path / "moved.json").symlink_to(tmp_path / "nowhere")
    with pytest.raises(UsageError, match=r"moved\.json cannot be read"):
        own_suites(settings)
