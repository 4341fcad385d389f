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
        ({"decision_note": "a note alone"}, "must be one of"),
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
