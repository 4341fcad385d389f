import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from claimwatch.errors import UsageError
from claimwatch.reporting.export import export
from claimwatch.reporting.review_file import entries_in
from claimwatch.reporting.reviews import Entry, record
from claimwatch.reporting.worklists import Selection
from tests.plan import admission, deliver, line
from tests.reporting.small_worklists import FORMULA, LONG_ID
from tests.site import run_as_admin


def decide(site, subject, subject_id, decision, note=None, by="analyst"):
    with site.connect() as db:
        return dict(record(db, [Entry("here", subject, subject_id, decision, note=note)], by))


def decided(site, view="claim_anomaly", key="claim_id"):
    return sorted(set(site.rows(f"select {key}, decision from reporting.{view} where decision is not null")))


def exported(site, name="edited.xlsx", worklists=()):
    with site.connect() as db:
        export(db, worklists, Selection(), site.folder / name, None)
    return site.folder / name


def edit(path, sheet, key, wanted, **cells):
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book[sheet][1]]
    row = next(row for row in book[sheet].iter_rows(min_row=2) if row[header.index(key)].value == wanted)
    for name, value in cells.items():
        row[header.index(name)].value = value
    book.save(path)


def read_back(site, path):
    with site.connect() as db:
        return dict(record(db, entries_in(path), "importer"))


def test_the_command_records_who_when_and_why(plan):
    done = plan.cli("review", "Confirmed", "--claim", LONG_ID, "--note", "billed twice", "--who", "analyst")
    assert (done.returncode, done.stdout) == (0, "Decisions recorded: 1. Unchanged: 0.\n")
    shown = "select claim_id, decided_by, decision_note, decided_at <= now() from reporting.claim_anomaly"
    assert plan.rows(f"{shown} where decision = 'confirmed'") == [(LONG_ID, "analyst", "billed twice", True)]
    wrong = plan.cli("review", "confirmed", "--member", "SECRET-ID")
    assert wrong.returncode == 2 and "no worklist has this member" in wrong.stderr and "SECRET" not in wrong.stderr


def test_the_last_decision_holds_and_every_one_is_kept(plan):
    assert decide(plan, "claim", "REPEAT", "reopened") == {"unchanged": 1}
    decide(plan, "claim", "REPEAT", "confirmed")
    assert decide(plan, "claim", "REPEAT", "confirmed") == {"unchanged": 1}
    decide(plan, "claim", "REPEAT", "dismissed")
    assert decided(plan) == [("REPEAT", "dismissed")]
    decide(plan, "claim", "REPEAT", "reopened")
    assert decided(plan) == []
    log = plan.rows("select decision, is_superseded from reporting.review order by review_id")
    assert log == [("confirmed", True), ("dismissed", True), ("reopened", False)]


def test_decisions_outlive_retraining_and_backfills_until_the_claim_is_replaced(plan):
    decide(plan, "claim", LONG_ID, "confirmed")
    decide(plan, "claim", "REPEAT", "dismissed")
    decide(plan, "provider", FORMULA, "contacted")
    decide(plan, "member", "P4", "contacted")
    assert decided(plan, "readmission_risk", "stay_id") == [("LAST-STAY", "contacted")]
    stale = exported(plan)
    edit(stale, "claim_anomaly", "claim_id", LONG_ID, decision="dismissed")

    replaced = line(LONG_ID, "P1", "2023-12-01", paid=45_000)
    resent = line("REPEAT", "P2", "2023-12-02", paid=90, billing_npi=FORMULA)
    deliver(plan, "2024-02-01", [replaced, resent, admission("NEXT-STAY", "P4", "2024-01-20", "2024-01-22")])
    plan.run("claims", "2024-02-01")
    plan.run("claims", "2024-01-15")

    assert decided(plan) == [("REPEAT", "dismissed")]
    assert decided(plan, "provider_anomaly", "provider_id") == [(FORMULA, "contacted")]
    assert decided(plan, "member_risk", "member_id") == [("P4", "contacted")]
    assert plan.value("select decision from reporting.readmission_risk where stay_id = 'NEXT-STAY'") is None
    assert (LONG_ID, "confirmed") in decided(plan, "claim_anomaly_history")
    assert read_back(plan, stale)["outdated"] == 1
    assert decided(plan) == [("REPEAT", "dismissed")]


def test_hit_rates_count_reviewed_flags_by_rule_and_reason(plan):
    ordinary = plan.value("select min(claim_id) from reporting.claim_anomaly where not is_flagged")
    for claim, decision in [("REPEAT", "confirmed"), (LONG_ID, "dismissed"), (ordinary, "confirmed")]:
        decide(plan, "claim", claim, decision)
    assert plan.rows("select kind, name, reviewed, hit_rate from reporting.review_hit_rate order by 1, 2") == [
        ("all", "all flags", 2, 0.5),
        ("reason", "Duplicate", 1, 1),
        ("reason", "Payment", 1, 0),
        ("rule", "duplicate", 1, 1),
    ]


def test_an_edited_workbook_is_read_back_once(plan):
    path = exported(plan)
    edit(path, "claim_anomaly", "claim_id", LONG_ID, decision=" Confirmed ", decision_note="seen", decided_by="unit")
    edit(path, "provider_anomaly", "provider_id", FORMULA, decision="dismissed")
    edit(path, "readmission_risk", "stay_id", "LAST-STAY", decision="contacted")
    assert read_back(plan, path) == {"recorded": 3}
    assert read_back(plan, path) == {"unchanged": 3}
    assert plan.rows("select subject_id, decision, decided_by, note from reporting.review order by review_id") == [
        (LONG_ID, "confirmed", "unit", "seen"),
        (FORMULA, "dismissed", "importer", None),
        ("LAST-STAY", "contacted", "importer", None),
    ]


def test_importing_a_file_again_undoes_no_decision_and_closes_no_new_discharge(plan):
    decide(plan, "claim", "ORIGINAL", "confirmed", note="seen")
    path = exported(plan)
    edit(path, "claim_anomaly", "claim_id", "ORIGINAL", decision_note=None)
    edit(path, "claim_anomaly", "claim_id", "REPEAT", decision="dismissed")
    edit(path, "member_risk", "member_id", "P4", decision="contacted")
    assert read_back(plan, path)["recorded"] == 2
    decide(plan, "claim", "REPEAT", "reopened")
    decide(plan, "claim", "ORIGINAL", "dismissed")
    deliver(plan, "2024-01-25", [admission("NEXT-STAY", "P4", "2024-01-20", "2024-01-22")])
    plan.run("claims", "2024-01-25")
    assert set(read_back(plan, path)) == {"unchanged"}
    assert decided(plan) == [("ORIGINAL", "dismissed")]
    assert plan.value("select decision from reporting.readmission_risk where stay_id = 'NEXT-STAY'") is None

    edit(path, "claim_anomaly", "claim_id", "REPEAT", decision="confirmed")
    assert read_back(plan, path)["recorded"] == 1
    decide(plan, "claim", "REPEAT", "reopened")
    fresh = exported(plan, "fresh.xlsx")
    edit(fresh, "claim_anomaly", "claim_id", "REPEAT", decision="dismissed")
    assert read_back(plan, fresh)["recorded"] == 1


def test_a_second_copy_of_an_export_does_not_reverse_the_first(plan):
    first = exported(plan, "first.xlsx", ["claim_anomaly"])
    second = Path(shutil.copy(first, plan.folder / "second.xlsx"))
    edit(first, "claim_anomaly", "claim_id", "REPEAT", decision="confirmed")
    edit(second, "claim_anomaly", "claim_id", "REPEAT", decision="dismissed")
    edit(second, "claim_anomaly", "claim_id", LONG_ID, decision="dismissed")
    edit(second, "claim_anomaly", "claim_id", "ORIGINAL", decision_note="look at this later")
    assert read_back(plan, first) == {"recorded": 1}
    done = plan.cli("review", "--file", second)
    assert "Decisions recorded: 1." in done.stdout and "Conflicts: 1." in done.stdout
    assert re.search(r"row \d+: not applied, as it conflicts with what importer decided", done.stdout)
    assert re.search(r"row \d+: not recorded, as it has a note or an amount but no decision", done.stdout)
    assert read_back(plan, second) == {"conflicting": 1, "undecided": 1, "unchanged": 1}
    assert decided(plan) == [(LONG_ID, "dismissed"), ("REPEAT", "confirmed")]


def test_a_second_copy_does_not_overwrite_an_amount(plan):
    decide(plan, "claim", "REPEAT", "confirmed")
    copies = [exported(plan, f"{name}.xlsx", ["claim_anomaly"]) for name in ("first", "second")]
    for path, amount in zip(copies, (50, 80), strict=True):
        edit(path, "claim_anomaly", "claim_id", "REPEAT", decision_amount=amount)
    assert [read_back(plan, path) for path in copies] == [{"recorded": 1}, {"conflicting": 1}]


def test_someone_who_changes_their_own_decision_keeps_the_credit(plan):
    who = "select decision, decided_by from reporting.claim_anomaly where claim_id = 'REPEAT'"
    path = exported(plan, "own.xlsx", ["claim_anomaly"])
    for decision in ("confirmed", "dismissed"):
        edit(path, "claim_anomaly", "claim_id", "REPEAT", decision=decision, decided_by="ana")
        assert read_back(plan, path) == {"recorded": 1} and plan.rows(who) == [(decision, "ana")]
    for name, decision, options in (("ana", "confirmed", {}), ("ben", "dismissed", {"is_named": True})):
        later = exported(plan, f"{name}.xlsx", ["claim_anomaly"])
        edit(later, "claim_anomaly", "claim_id", "REPEAT", decision=decision)
        with plan.connect() as db:
            record(db, entries_in(later), "ben", **options)
        assert plan.rows(who) == [(decision, name)]


@pytest.mark.slow
def test_a_workbook_that_libreoffice_has_saved(plan):
    decide(plan, "claim", "ORIGINAL", "confirmed", note="=1+1\nsecond line")
    path = exported(plan)
    edit(path, "claim_queue", "claim_id", LONG_ID, decision="confirmed", decision_amount=1250.5)
    edit(path, "provider_anomaly", "provider_id", FORMULA, decision="dismissed")
    profile = f"-env:UserInstallation={(plan.folder / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path]
    subprocess.run(convert, cwd=plan.folder, check=True)
    assert read_back(plan, plan.folder / "saved" / path.name) == {"recorded": 2, "unchanged": 1}
    assert plan.value("select identified_amount from reporting.recovery where claim_id = :id", id=LONG_ID) == 1250.5


def test_dismissing_one_risk_dismisses_no_other(plan):
    risks = "select scorer from reporting.member_risk where member_id = :id and decision = 'dismissed'"
    listed = "select why from reporting.care_list where member_id = :id"
    member = plan.value("select member_id from reporting.member_risk where (scorer, rank) = ('hospital_days', 1)")
    path = exported(plan, "risks.xlsx", ["member_risk"])
    book = openpyxl.load_workbook(path)
    decision = [cell.value for cell in book.active[1]].index("decision")
    for row in book.active.iter_rows(min_row=2):
        if (row[1].value, row[3].value) in {("hospital_days", member), ("cost", "P4")}:
            row[decision].value = "dismissed"
    book.save(path)
    assert "hospital days" in plan.value(listed, id=member)
    assert read_back(plan, path) == {"recorded": 2}
    assert ("hospital_days",) in plan.rows(risks, id=member) and ("heart_attack",) not in plan.rows(risks, id=member)
    assert "hospital days" not in str(plan.rows(listed, id=member))
    assert "Discharged" in plan.value(listed, id="P4") and decided(plan, "readmission_risk", "stay_id") == []

    decide(plan, "member", "P4", "contacted")
    assert plan.rows(risks, id="P4") == [] == plan.rows(listed, id="P4")
    assert plan.rows("select outcome, next_contact_on - as_of from reporting.contact") == [("reached", 30)]
    decide(plan, "member", "P4", "reopened")
    assert "Discharged" in plan.value(listed, id="P4")


def test_a_contact_on_a_later_day_is_another_contact(plan):
    decide(plan, "member", "P1", "contacted")
    run_as_admin(plan.url, "update scores.review set decided_at = decided_at - interval '1 day'")
    assert decide(plan, "member", "P1", "contacted") == {"unchanged": 1}
    outputs = [plan.cli("review", "contacted", "--member", "P1").stdout for _ in range(2)]
    assert outputs == ["Decisions recorded: 1. Unchanged: 0.\n", "Decisions recorded: 0. Unchanged: 1.\n"]


def test_an_export_replaces_a_csv_file_unless_it_has_edits_to_import(plan):
    decide(plan, "claim", "REPEAT", "confirmed")
    (plan.folder / "own.csv").touch()
    path = exported(plan, "own.csv", ["claim_anomaly"])
    exported(plan, "own.csv", ["claim_anomaly"])
    path.write_text(path.read_text().replace('"confirmed"', '"dismissed"'))
    with pytest.raises(UsageError, match="has been edited"):
        exported(plan, "own.csv", ["claim_anomaly"])
    assert read_back(plan, path) == {"recorded": 1}
    exported(plan, "own.csv", ["claim_anomaly"])


@pytest.mark.parametrize(("name", "worklists"), [("old.xlsx", ()), ("old.csv", ["claim_anomaly"])])
def test_an_untouched_row_does_not_undo_a_later_decision(plan, name, worklists):
    decide(plan, "claim", "REPEAT", "confirmed", note='-1, "so"\nsecond line')
    path = exported(plan, name, worklists)
    decide(plan, "claim", "REPEAT", "dismissed")
    assert read_back(plan, path) == {"unchanged": 1}
    assert decided(plan) == [("REPEAT", "dismissed")]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"decision": "maybe"}, "must be one of"),
        ({"decision": "confirmed", "claim_id": 1.96201e17}, "not the one exported"),
        ({"decision": "confirmed", "claim_id": "ORIGINAL"}, "not the one exported"),
        ({"decision": "confirmed", "claim_id": 196201, "review_key": None}, "is a number"),
        ({"decision": "confirmed", "claim_id": "SECRET", "review_key": None}, "no worklist of that source"),
        ({"decision": "dismissed", "claim_id": "REPEAT", "review_key": None}, "says otherwise"),
    ],
)
def test_one_bad_row_records_nothing(published, tmp_path, cells, cause):
    path = exported(published, tmp_path / "bad.xlsx", ["claim_anomaly"])
    edit(path, "claim_anomaly", "claim_id", "REPEAT", decision="confirmed")
    edit(path, "claim_anomaly", "claim_id", LONG_ID, **cells)
    with pytest.raises(UsageError, match=rf"sheet claim_anomaly, row \d+: .*{cause}") as error:
        read_back(published, path)
    assert "SECRET" not in str(error.value) and decided(published) == []


@pytest.mark.parametrize(
    "text",
    [
        "claim_id,decision,note\n007,confirmed,ok\n",
        "\ufeffClaim ID;Decision;Notes\r\n007;CONFIRMED;ok\r\n;;\r\n",
        "Decisions, week 3\n\nnote\tclaim_id\tdecision\nok\t007\tconfirmed\n\t008\t\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (path := tmp_path / "own.csv").write_text(text, newline="")
    assert [(each.subject, each.subject_id, each.decision, each.note) for each in entries_in(path)] == [
        ("claim", "007", "confirmed", "ok")
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"claim_id,verdict\n1,confirmed\n", "no column decision"),
        ("a.csv", b"claim_id,decision,decision\n1,confirmed,dismissed\n", "twice"),
        ("a.csv", b"claim_id,decision,note\n1,confirmed,caf\xe9\n", "not UTF-8"),
        ("a.xlsx", b"claim_id,decision\n", "damaged"),
        ("a.xls", b"", "neither"),
    ],
)
def test_unreadable_files_name_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        entries_in(tmp_path / name)


def test_a_claim_can_be_decided_while_core_is_ahead_of_the_lists(plan):
    run_as_admin(plan.url, "update core.claim set member_id = 'another' where claim_id = 'REPEAT'")
    decide(plan, "claim", "REPEAT", "confirmed")
    assert plan.value("select decision from reporting.claim_anomaly where claim_id = 'REPEAT'") == "confirmed"
