import csv
from datetime import UTC, date, datetime
from getpass import getuser

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from claimwatch.errors import UsageError
from claimwatch.reporting.export import export
from claimwatch.reporting.spreadsheets import read_sheets, write_csv
from claimwatch.reporting.workbook import write_workbook
from claimwatch.reporting.worklists import WORKLISTS, Selection
from claimwatch.warehouse.copy import Spool
from tests.reporting.small_worklists import FORMULA, LONG_ID


def run(site, out, names=(), kind=None, **selection):
    with site.connect() as db:
        return export(db, names, Selection(**selection), out, kind)


def test_the_command_writes_every_worklist_whole_and_private(published, tmp_path):
    assert published.cli("export", "--out", tmp_path).returncode == 0
    for name in WORKLISTS:
        path = tmp_path / f"{name}.csv"
        rows = list(csv.DictReader(path.read_text().splitlines()))
        assert len(rows) == published.value(f"select count(*) from reporting.{name}") > 0
        assert path.stat().st_mode & 0o077 == 0
    assert f'"\'{FORMULA}"' in (tmp_path / "provider_anomaly.csv").read_text()
    logged = "select subject, row_count > 0, who from reporting.audit_log where action = 'export' and path like :folder"
    assert set(published.rows(logged, folder=f"{tmp_path}%")) == {(name, True, getuser()) for name in WORKLISTS}


def test_the_call_list_is_exported_by_name(published, tmp_path):
    assert run(published, tmp_path / "calls.csv", ["care_list"], top=2) == {tmp_path / "calls.csv": 2}


def test_parquet_keeps_types_and_text_as_they_are(published, tmp_path):
    run(published, tmp_path, kind="parquet")
    claims = parquet.read_table(tmp_path / "claim_anomaly.parquet")
    assert claims["rank"].to_pylist() == list(range(1, len(claims) + 1))
    assert LONG_ID in claims["claim_id"].to_pylist() and FORMULA in claims["provider_id"].to_pylist()
    assert claims["as_of"][0].as_py() == date(2024, 1, 1)
    assert claims.schema.field("decided_at").type == pa.timestamp("us", "UTC")


def test_a_workbook_holds_text_and_no_formula_and_is_never_overwritten(published, tmp_path):
    run(published, tmp_path / "a.xlsx")
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx") for row in sheet for cell in row]
    assert {(cell.data_type, cell.number_format) for cell in cells if cell.value in (LONG_ID, FORMULA)} == {("s", "@")}
    with pytest.raises(UsageError, match="may hold decisions"):
        run(published, tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("selection", "condition"),
    [({"top": 3}, "rank <= 3"), ({"flagged": True}, "is_flagged"), ({"as_of": date(2024, 1, 1)}, "true")],
)
def test_selections(published, tmp_path, selection, condition):
    [rows] = run(published, tmp_path / "a.csv", ["claim_anomaly"], **selection).values()
    assert rows == published.value(f"select count(*) from reporting.claim_anomaly where {condition}") > 0


@pytest.mark.parametrize(
    ("file", "arguments", "cause"),
    [
        ("", {"as_of": date(2023, 1, 1)}, "Nothing is published as of"),
        ("", {"source": "hhp"}, "Nothing is published for hhp"),
        ("", {"names": ["hhp_entry"]}, "Nothing is published for hhp"),
        ("", {"names": ["claims"]}, "no worklist"),
        ("", {"kind": "json"}, "no format"),
        ("a.csv", {}, "holds one worklist"),
    ],
)
def test_wrong_usage(published, tmp_path, file, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        run(published, tmp_path / file, **arguments)
    assert not list(tmp_path.iterdir())


@given(st.lists(st.text("=+-@'\t\r\n a,\";é\u2028", min_size=1), min_size=1))
def test_csv_text_is_inert_and_comes_back_whole(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "texts.csv"
    write_csv(pa.table({"text": texts, "decision": [-1] * len(texts)}), path)
    with path.open(newline="") as file:
        assert not any(text.lstrip(" \t\r\n").startswith(tuple("=+-@")) for text, _ in csv.reader(file))
    [rows] = [list(rows) for _, rows in read_sheets(path)]
    assert rows[1:] == [[text, "-1"] for text in texts]


def through_a_workbook(path, rows):
    write_workbook(
        {"rows": Spool(len(rows), rows.to_reader(max_chunksize=2)), "none": Spool(0, rows[:0].to_reader())}, path
    )
    (header, *found), empty = (list(sheet.values) for sheet in openpyxl.load_workbook(path))
    assert [header] == empty == [tuple(rows.column_names)]
    return found


@settings(max_examples=15)
@example(["</t></is></c><c><f>1+1</f>", "&amp; \r\n", "\0\uffff"])
@given(st.lists(st.text("=<>&\"'\t\r\n a;é😀\x01", min_size=1), min_size=1, max_size=5))
def test_workbook_text_comes_back_whole_but_for_what_xml_forbids(tmp_path_factory, texts):
    rows = pa.table({"text": pa.array(texts, pa.large_string())})
    found = through_a_workbook(tmp_path_factory.getbasetemp() / "texts.xlsx", rows)
    assert found == [(text.translate({0: " ", 1: " ", 0xFFFF: " "}),) for text in texts]


def test_a_workbook_keeps_types_blanks_and_every_digit_of_a_key(tmp_path):
    columns = {
        "day": [date(2024, 2, 29), None, None],
        "moment": [datetime(2024, 3, 1, 13, 5, 9, 120, UTC), None, None],
        "yes": [True, None, False],
        "number": [-1.25, float("inf"), 1e-20],
        "claim_key": [-1607602515032197362, None, 1],
    }
    assert through_a_workbook(tmp_path / "a.xlsx", pa.table(columns)) == [
        (datetime(2024, 2, 29), datetime(2024, 3, 1, 13, 5, 9), True, -1.25, "-1607602515032197362"),
        (None,) * 5,
        (None, None, False, 1e-20, "1"),
    ]
    with pytest.raises(UsageError, match="more than a sheet holds"):
        write_workbook({"rows": Spool(1_048_576, pa.table(columns).to_reader())}, tmp_path / "b.xlsx")
