"""The inbox rules: what is loaded, skipped, superseded, blocked and ignored."""

import gzip
import os
from contextlib import suppress
from datetime import date

import pytest
from fsspec.implementations.local import LocalFileSystem

from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest import ledger, loading, parts
from claimwatch.sources import declared
from tests.ingest.files import zipped
from tests.plan import as_csv, deliver, line, span

A, B = as_csv([line("A")]), as_csv([line("B"), line("B", number=2)])
FILE = "claims/medical_claim.csv"


def ingest(site, source="claims", as_of="2024-12-31"):
    with site.connect() as db:
        ledger.ingest(db, declared(source, site.settings), site.settings)
        ledger.require_unblocked(db, source, date.fromisoformat(as_of))


def withdraw(site, path):
    with site.connect() as db:
        rows = ledger.withdraw(db, "claims", path)
        db.commit()
    return rows


def audit(site, columns="file, status"):
    return site.rows(f"select {columns} from reporting.load_audit order by file_id")


def live(site):
    sql = "select claim_id from raw.medical_claim join ledger.live_file using (file_id) order by 1"
    return "".join(claim for (claim,) in site.rows(sql))


def test_changed_from_a_to_b_and_back(site):
    for content, claims in [(A, "A"), (B, "BB"), (A, "A")]:
        site.put(FILE, content)
        ingest(site)
        assert live(site) == claims
    assert audit(site, "status, rows_loaded") == [("superseded", 1), ("superseded", 2), ("loaded", 1)]


def test_an_unchanged_file_is_not_opened_and_a_touched_one_not_loaded(site, monkeypatch):
    path = site.put(FILE, A)
    site.put("claims/README.txt", "About these files")
    ingest(site)
    before = site.row_versions()
    with monkeypatch.context() as patched:
        patched.delattr(parts.Part, "open")
        ingest(site)
    assert site.row_versions() == before
    os.utime(path, (0, 0))
    monkeypatch.delattr(loading, "load")
    ingest(site)
    assert audit(site) == [("README.txt", "ignored"), ("medical_claim.csv", "loaded")]


def test_a_copy_is_skipped_until_its_original_changes(site):
    site.put(FILE, A)
    site.put("claims/a/medical_claim.csv.gz", gzip.compress(A.encode()))
    site.put("claims/2024-02-01/medical_claim.csv", A)
    ingest(site)
    assert [status for _, status in audit(site)] == ["loaded", "loaded", "skipped"]
    site.put("claims/a/medical_claim.csv.gz", gzip.compress(B.encode()))
    ingest(site)
    assert live(site) == "AABB"


def test_a_renamed_file_that_then_changes_is_live_once(site):
    path = site.put(FILE, A)
    ingest(site)
    renamed = path.rename(path.with_name("medical_claim_1.csv"))
    ingest(site)
    assert live(site) == "A"
    renamed.write_text(B)
    ingest(site)
    assert live(site) == "BB"


def test_a_file_stays_loaded_until_it_is_withdrawn_with_its_copies(site):
    path = site.put(FILE, B)
    site.put("claims/medical_claim_copy.csv", B)
    ingest(site)
    path.unlink()
    ingest(site)
    assert live(site) == "BB"
    assert withdraw(site, "medical_claim_copy.csv") == 2
    os.utime(path.with_name("medical_claim_copy.csv"), (0, 0))
    ingest(site)
    assert live(site) == ""
    with pytest.raises(UsageError, match="No file"):
        withdraw(site, "medical_claim.csv")


@pytest.mark.parametrize(
    ("name", "part", "whole"),
    [
        ("csv", B.splitlines()[0] + "\n", B),
        ("csv", B[:-20], B),
        ("csv.gz", gzip.compress(B.encode())[:-12], gzip.compress(B.encode())),
        ("zip", zipped({"medical_claim.csv": B})[:-12], zipped({"medical_claim.csv": B})),
    ],
    ids=["header only", "cut-off line", "cut-off gzip", "cut-off zip"],
)
def test_part_of_a_file_blocks_from_its_delivery_on_and_loads_once_whole(new_site, name, part, whole):
    site = new_site(ingest={"settle_seconds": 0})
    site.put(FILE, A)
    site.put(f"claims/2024-02-01/medical_claim.{name}", part)
    ingest(site, as_of="2024-01-31")
    with pytest.raises(Blocked, match=f"claims/2024-02-01/medical_claim.{name} is blocked"):
        ingest(site, as_of="2024-02-01")
    assert site.value("select count(*) from raw.medical_claim") == 1
    site.put(f"claims/2024-02-01/medical_claim.{name}", whole)
    ingest(site)
    assert live(site) == "ABB"


def test_a_file_that_grows_while_its_last_line_is_watched(site, monkeypatch):
    path = site.put(FILE, A[:-2])
    monkeypatch.setattr("time.sleep", lambda _: path.write_text(A))
    with pytest.raises(Blocked, match="still being written"):
        ingest(site)
    ingest(site)
    assert site.rows("select diagnoses from raw.medical_claim") == [("I10",)]


def test_removing_a_blocked_version_leaves_the_last_good_one(site):
    site.put(FILE, A)
    ingest(site)
    path = site.put(FILE, "nonsense\n")
    with pytest.raises(Blocked):
        ingest(site)
    path.unlink()
    ingest(site)
    assert (audit(site, "status"), live(site)) == ([("loaded",), ("removed",)], "A")


@pytest.mark.parametrize(
    ("rows", "bad", "status"),
    [(20, 5, "loaded"), (20, 6, "blocked"), (3, 2, "blocked"), (1000, 10, "loaded"), (1000, 11, "blocked")],
)
def test_too_many_bad_rows_block_and_every_row_is_counted(site, rows, bad, status, caplog):
    deliver(site, None, [line(f"C{n}", start="P-SECRET" if n < bad else "2024-01-10") for n in range(rows)])
    with suppress(Blocked):
        ingest(site)
    loaded = rows - bad if status == "loaded" else 0
    assert audit(site, "status, rows_read, rows_loaded, dollars_read") == [(status, rows, loaded, rows * 100)]
    assert site.value("select count(*) from raw.medical_claim") == loaded
    [(message,)] = audit(site, "message")
    assert f"claim_start_date: not a date, in {bad} rows from record 1" in message
    assert "SECRET" not in message + caplog.text


def test_a_rejected_line_takes_its_claim_from_every_file_of_the_delivery_until_it_is_mended(site):
    figures = "file, rows_loaded, rows_rejected, dollars_loaded, dollars_rejected"
    deliver(site, "2024-01-31", [line("X")])
    deliver(site, "2024-02-01", [line("X"), line("A")], suffix="_1")
    deliver(site, "2024-02-01", [line("X", number=2, start="x", paid=5), line("B"), line("X", number=3)], suffix="_2")
    deliver(site, "2024-02-01", [line("X", number=4), line("C")], suffix="_3")
    ingest(site)
    assert [row[1:] for row in audit(site, figures)] == [
        (1, 0, 100, 0),
        (1, 1, 100, 100),
        (1, 2, 100, 105),
        (1, 1, 100, 100),
    ]
    assert live(site) == "ABCX"
    deliver(site, "2024-02-01", [line("X", number=2), line("B")], suffix="_2")
    ingest(site)
    assert live(site) == "ABCXXXX"
    assert site.value("select sum(rows_rejected) from reporting.load_audit where status = 'loaded'") == 0


def test_a_rejected_span_does_not_leave_its_member_with_the_others(site):
    deliver(site, None, spans=[span(end="2020-12-31"), span(start="never"), span("P2"), span("P3")])
    ingest(site)
    assert site.rows("select member_id from raw.eligibility order by 1") == [("P2",), ("P3",)]


def test_a_file_read_twice_for_its_dates_is_loaded_once(site):
    deliver(site, None, [line("A", start="01/02/2024"), line("B", start="25/02/2024"), line("C", start="x")])
    ingest(site)
    assert site.rows("select from_date::text from raw.medical_claim order by 1") == [("2024-02-01",), ("2024-02-25",)]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("medcal_claim.csv", B, "has the columns of medical_claim, but not a name like"),
        ("medical_claim_new_layout.csv", B, "has the columns of medical_claim, but the name of a document"),
        ("medical_claim.xls", "old", "files of its kind are not read"),
        ("more.zip", zipped({"inner.zip": zipped({"medical_claim.csv": B})}), "none inside another"),
        ("2024-02-30/medical_claim.csv", B, "looks like a delivery"),
        ("20240201/medical_claim.csv", B, "looks like a delivery"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_data_that_would_be_missed_blocks_unless_it_is_set_aside(site, path, content, cause):
    site.put(FILE, A)
    site.put(f"claims/{path}", content)
    with pytest.raises(Blocked, match=cause):
        ingest(site)
    site.overrides["ingest"] = {"ignore": [path]}
    ingest(site)
    assert live(site) == "A"


def test_other_files_are_listed_as_ignored(site):
    for name, content in [("notes.csv", "a,b\n1,2\n"), ("medical_claim.csv.md5", "1"), ("FULL", ""), (".hidden", "")]:
        site.put(f"Claims/{name}", content)
    ingest(site)
    assert audit(site) == [("FULL", "ignored"), ("medical_claim.csv.md5", "ignored"), ("notes.csv", "ignored")]


def test_paperwork_never_blocks(site):
    paperwork = [
        "medical_claim_dictionary.csv",
        "eligibility README.txt",
        "Eligibility_Layout.xlsx",
        "medical_claim.schema.json",
        "vendor_docs.tar.gz",
        "20240201 letters/cover.pdf",
    ]
    site.put(FILE, A)
    for name in paperwork:
        site.put(f"claims/{name}", "column,meaning\nclaim_id,The claim\n")
    ingest(site)
    assert sorted(status for _, status in audit(site)) == ["ignored"] * len(paperwork) + ["loaded"]


def test_an_entry_for_the_prize_is_not_taken_for_its_target_file(site):
    site.put("hhp/example_entry.csv", "MemberID,ClaimsTruncated,DaysInHospital\n1,0,0.2\n")
    assert site.run("hhp").status == "no files"


def test_a_changed_mapping_reads_again_and_a_lost_one_unloads_nothing(site):
    site.put("claims/export.csv", A.replace("claim_id", "icn"))
    mapping = {"table": "medical_claim", "files": ["export*"], "columns": {"claim_id": "icn"}}
    for values, claims in [({}, "A"), ({"claim_id": {"A": "Z"}}, "Z")]:
        site.overrides["ingest"] = {"mappings": [mapping | {"values": values}]}
        ingest(site)
        assert live(site) == claims
    site.overrides.clear()
    with pytest.raises(Blocked, match="a mapping that the settings no longer have"):
        ingest(site)
    assert live(site) == "Z"


@pytest.mark.parametrize("method", ["ls", "_open"])
def test_what_cannot_be_read_blocks_its_own_source_until_it_can(site, monkeypatch, method):
    site.put("claims/locked/medical_claim.csv", A)
    site.put("hhp/Members.csv", "MemberID,AgeAtFirstClaim,Sex\n1,0-9,F\n")
    real = getattr(LocalFileSystem, method)

    def refusing(store, path, *arguments, **options):  # file modes do not stop root
        if "locked" in path:
            raise PermissionError(13, "Permission denied")
        return real(store, path, *arguments, **options)

    with monkeypatch.context() as patched:
        patched.setattr(LocalFileSystem, method, refusing)
        with pytest.raises(Blocked, match=r"claims/locked.* cannot be read \(Permission denied\)"):
            ingest(site)
        ingest(site, "hhp")
    ingest(site)
    assert live(site) == "A"


@pytest.mark.parametrize(("target", "cause"), [("gone", "cannot be read"), ("claims", "link back")])
def test_a_broken_link_blocks(site, target, cause):
    site.put(FILE, A)
    site.put("claims/more", site.inbox / target)
    with pytest.raises(Blocked, match=f"claims/more is blocked: .*{cause}"):
        ingest(site)
    assert len(audit(site)) == 2
