"""Files as people save them give the rows of a clean file, or a message with the cause."""

import csv
import gzip
import io
import uuid
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest import limits, parts
from tests.ingest.files import CLAIMS, grid, parquet, read_file, workbook, zipped
from tests.plan import as_csv, line, span

ROWS = [
    line(f"C{n}", f"00{n}", start=f"2024-01-{n * 6:02}", paid=n * 600.25, diagnosis_code_1="0389") for n in (1, 2, 3)
]
CLEAN = as_csv(ROWS)
HEADER, *LINES = CLEAN.splitlines()
TYPED = [
    row | {"claim_start_date": date(2024, 1, n * 6), "claim_end_date": datetime(2024, 1, n * 6)}
    for n, row in enumerate(ROWS, 1)
]
NOTES = "row_id,subject_id,hadm_id,chartdate,category,text\n"


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def joined(*lines):
    return "\n".join(lines) + "\n"


SAME = {
    "byte-order mark": "\ufeff" + written(grid(ROWS), quoting=csv.QUOTE_ALL),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "DOS end mark": CLEAN + "\x1a",
    "semicolons": written(grid(ROWS), delimiter=";"),
    "tabs": written(grid(ROWS), delimiter="\t", quoting=csv.QUOTE_NONNUMERIC),
    "pipes": written(grid(ROWS), delimiter="|", quoting=csv.QUOTE_NONNUMERIC),
    "padded quotes": written(grid(ROWS), quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "headers as words": joined(HEADER.replace("_", " ").title(), *LINES),
    "headers with hyphens": joined(HEADER.replace("_", "-").upper(), *LINES),
    "reversed columns": written(row[::-1] for row in grid(ROWS)),
    "an extra column over two lines": as_csv([{"remark": 'a, "b"\nc'} | row for row in ROWS]),
    "an inch mark in an extra column": joined(f"size,{HEADER}", *(f'5",{text}' for text in LINES)),
    "another encoding in an extra column": as_csv([row | {"town": "Besançon"} for row in ROWS]).encode("cp1252"),
    "blank rows": joined(HEADER, "", LINES[0], "   ", LINES[1], "," * 11, LINES[2], " , , "),
    "a title": joined("sep=,", 'Paid claims, "January', "", HEADER, *LINES),
    "a separator after each row": joined(HEADER, *(f"{text}," for text in LINES)),
    "a separator after the header": joined(f"{HEADER},", *LINES),
}
PACKED = {
    "Medical Claim 2024.CSV.GZ": gzip.compress(CLEAN.encode()),
    "export.zip": zipped({"../../in/medical_claim.txt": CLEAN, "__MACOSX/._medical_claim.txt": "\0"}),
    "medical_claim.parquet": parquet(TYPED),
    "medical_claim.zip": zipped({"medical_claim.parquet": parquet(TYPED, row_group_size=2)}),
    "medical_claim_styled_to_the_end.xlsx": workbook(Lines=grid(TYPED), last_row=1_048_576),
    "medical_claim.xlsx": workbook(About=[["Paid claims"]], Lines=[["January"], [], *grid(TYPED), [None, " "]]),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = read_file(tmp_path_factory.mktemp("clean"), CLEAN)
    assert found.column("paid_amount") == [Decimal("600.25"), Decimal("1200.50"), Decimal("1800.75")]
    return found


@pytest.mark.parametrize("name", SAME)
def test_other_ways_of_saving(tmp_path, clean, name):
    assert read_file(tmp_path, SAME[name]) == clean


@pytest.mark.parametrize("name", PACKED)
def test_other_formats(tmp_path, clean, name):
    assert read_file(tmp_path, PACKED[name], f"claims/{name}") == clean
    assert [path.name for path in tmp_path.rglob("*")] == ["claims", name]


def test_another_encoding_is_a_setting(tmp_path, clean):
    assert read_file(tmp_path, CLEAN.encode("utf-16"), encoding="utf-16") == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("csv", "", "it is empty"),
        ("csv", HEADER + "\n", "a header and no rows"),
        ("csv", CLEAN.replace("paid_amount", "paid"), "lacks paid_amount"),
        ("csv", CLEAN.replace("billing_npi", "Paid Amount"), "paid_amount more than once"),
        ("csv", joined(*LINES), "none of its first 30 rows is a header"),
        ("csv", CLEAN.encode("utf-16"), "ingest.encoding"),
        ("csv", CLEAN.replace("C1", "Ç1").encode("cp1252"), "ingest.encoding"),
        ("csv", CLEAN[:-30], "cut off in its last line"),
        ("csv.gz", gzip.compress(CLEAN.encode())[:-9], "cut off or damaged"),
        ("zip", zipped({"medical_claim.csv": CLEAN})[:-30], "cut off or damaged"),
        ("zip", zipped({"medical_claim.csv": CLEAN}, zipfile.ZIP_BZIP2), "other than deflate"),
        ("parquet", parquet(ROWS)[:-9], "cut off or damaged"),
        ("parquet", parquet([line("C1", hcpcs_code=["1"])]), "hcpcs_code holds lists"),
        ("xlsx", CLEAN, "not an .xlsx workbook"),
        ("xlsx", workbook(A=grid(ROWS), B=grid(ROWS)), "several of its sheets"),
        ("xlsx", workbook(A=grid([line("C1", diagnosis_code_1=410.1)])), "diagnosis_code_1 holds codes stored as num"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_blocked_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(Blocked, match=cause):
        read_file(tmp_path, content, f"claims/medical_claim.{name}")


@pytest.mark.parametrize("closing", ["", '"'], ids=["never closed", "closed rows later"])
def test_a_stray_quote_swallows_no_rows(tmp_path, closing):
    rows = [f'{LINES[0]},"open', f"{LINES[1]},plain", f"{LINES[2]},end{closing}"]
    found = read_file(tmp_path, joined(f"{HEADER},remark", *rows))
    assert found.causes == [(1, None, "a quote that is not closed")]
    assert [(row["record"], row["claim_id"]) for row in found.good] == [(2, "C2"), (3, "C3")]


def test_a_torn_row_is_traced_to_its_claim_and_keeps_no_cell(tmp_path):
    rows = [f"a,b,{LINES[0]}", f"a,{LINES[1]}", "a,b", f"a,{LINES[2]}"]
    found = read_file(tmp_path, joined(f"remark,{HEADER}", *rows))
    assert [(row["record"], row["cause"], row["unit"], row["cells"]) for row in found.rejected] == [
        (1, "more cells than the header", "C1", None),
        (3, "fewer cells than the header", None, None),
    ]


@pytest.mark.parametrize("block_bytes", [64, 101, 4096])
def test_notes_keep_their_lines_quotes_and_backslashes_across_blocks(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(parts, "BLOCK_BYTES", block_bytes)
    texts = [f'Line {n}, a, b, c, d, e, f\n\\.\n"said" a, b, c, d, e, f\r\n' * (n % 4 + 1) for n in range(20)]
    rows = [(n, 1, 2, "2150-01-01", "Discharge summary" if n else "Nursing", text) for n, text in enumerate(texts)]
    found = read_file(tmp_path, NOTES + written(rows), "mimic3/NOTEEVENTS.csv")
    assert (found.column("text"), found.column("record")) == (texts[1:], list(range(2, 21)))


def test_notes_cut_off_at_a_line_end(tmp_path):
    with pytest.raises(Blocked, match="cut off inside a quoted cell"):
        read_file(tmp_path, NOTES + '1,1,2,2150-01-01,Discharge summary,"One\ntwo\n', "mimic3/NOTEEVENTS.csv")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("csv", lambda: joined(HEADER + ",x" * limits.COLUMNS, *LINES), "more than 2,000 columns"),
        ("xlsx", lambda: workbook(claims=[*grid([line("C1")] * 40), [1] * 2001]), "more than 2,000 columns"),
        ("csv", lambda: CLEAN.replace("C1", "C" * 2 * limits.MB), "cell of more than 1 MB, the limit, in claim_id"),
        ("csv", lambda: CLEAN + "x" * 13 * limits.MB, "line of more than 4 MB"),
        ("csv", lambda: CLEAN + "x\n" * 300_000, "more than 250,000 of its rows have fewer cells"),
        ("csv", lambda: CLEAN + f"C{',' * 11}\n" * 300_000, "reading stopped when"),
        ("parquet", lambda: parquet([line("C" * 2 * limits.MB)]), "cell of more than 1 MB"),
        ("csv.gz", lambda: gzip.compress(CLEAN.encode()) + gzip.compress(b"\n" * limits.MB) * 5000, "200 times"),
        ("zip", lambda: zipped({"medical_claim.csv": b"0" * 65 * limits.MB}), "200 times"),
        ("xlsx", lambda: zipped({"xl/sharedStrings.xml": b"0" * 65 * limits.MB}), "200 times"),
    ],
)
def test_limits(tmp_path, name, content, cause):
    with pytest.raises(Blocked, match=cause):
        read_file(tmp_path, content(), f"claims/medical_claim.{name}", max_rejected_share=0.01)


def test_the_limit_on_size_is_a_setting(tmp_path):
    with pytest.raises(Blocked, match=r"ingest\.max_unpacked_gb"):
        read_file(tmp_path, CLEAN, max_unpacked_gb=1e-7)


def test_member_id_stands_in_for_person_id(tmp_path):
    found = read_file(tmp_path, CLEAN.replace("person_id", "member_id"))
    assert found.column("member_id") == found.column("plan_member_id") == ["001", "002", "003"]


def test_identities_are_neither_loaded_nor_quarantined(tmp_path):
    who = {"last_name": "Surname", "social_security_number": "000-00-0000"}
    text = as_csv([span(**who), span("P2", birth_date="Surname", **who)]) + "Surname,000-00-0000\n"
    found = read_file(tmp_path, text, "claims/eligibility.csv")
    assert (len(found.good), len(found.rejected)) == (1, 2)
    assert "Surname" not in repr(found) and "000-00" not in repr(found)


OWN = "ICN|Member|DOS|Net Paid|Form\nC1|7|01022024|12,50|UB\n"
MAPPING = {
    "table": "medical_claim",
    "files": ["clm_*.out"],
    "date_format": "%d%m%Y",
    "columns": {
        "claim_id": "ICN",
        "member_id": "Member",
        "claim_start_date": "DOS",
        "claim_end_date": "DOS",
        "paid_amount": "net paid",
        "claim_type": "Form",
    },
    "values": {"claim_type": {"ub": "institutional"}},
    "constants": {"claim_line_number": "1"},
}


def test_a_mapping_reads_a_layout_of_ones_own(tmp_path):
    [row] = read_file(tmp_path, OWN, "claims/2024-03-01/CLM_0301.OUT", mappings=[MAPPING]).good
    day = date(2024, 2, 1)
    assert list(row.values()) == [1, "C1", 1, "7", "7", "institutional", day, day, Decimal("12.50")]


def test_a_mapped_column_must_be_in_the_file(tmp_path):
    with pytest.raises(Blocked, match="lacks Form"):
        read_file(tmp_path, OWN.replace("Form", "Kind"), "claims/clm_1.out", mappings=[MAPPING])


def test_a_mapping_names_the_sheet(tmp_path, clean):
    book = workbook(Old=grid(ROWS[:1]), New=grid(ROWS))
    mapping = {"table": "medical_claim", "sheet": "New"}
    assert read_file(tmp_path, book, "claims/medical_claim.xlsx", mappings=[mapping]) == clean


@pytest.mark.parametrize(
    ("wrong", "nearest"), [({"table": "medical_claims"}, "medical_claim"), ({"columns": {"paid": "x"}}, "paid_date")]
)
def test_a_misspelt_mapping_is_wrong_usage(tmp_path, wrong, nearest):
    with pytest.raises(UsageError, match=f"The nearest is {nearest}"):
        read_file(tmp_path, CLEAN, CLAIMS, mappings=[MAPPING | wrong])


ID = uuid.UUID("0a1b2c3d-0000-4000-8000-00000000000f")


@pytest.mark.parametrize("with_arrow_schema", [True, False])
@pytest.mark.parametrize(
    ("name", "cells", "read"),
    [
        ("original_claim_id", pa.array([ID.bytes, None], pa.uuid()), str(ID)),
        ("original_claim_id", pa.array([b"C7", None], pa.binary(2)), "C7"),
        ("original_claim_id", pa.array(["C7", None], pa.string_view()), "C7"),
        ("original_claim_id", pa.array(["C7", None], pa.large_string()), "C7"),
        ("original_claim_id", pa.array([Decimal(10**17 + 1), None], pa.decimal64(18, 0)), str(10**17 + 1)),
        ("paid_amount", pa.array([Decimal("12.50"), None], pa.decimal32(9, 2)), Decimal("12.5")),
        ("paid_amount", pa.array([Decimal("12.500"), None], pa.decimal64(18, 3)), Decimal("12.5")),
        ("paid_amount", pa.array([Decimal("12.5"), None], pa.decimal256(50, 9)), Decimal("12.5")),
        ("paid_amount", pa.array([12.5, None], pa.float16()), Decimal("12.5")),
        ("paid_date", pa.array([datetime(2024, 2, 1, 9), None], pa.timestamp("ns", "UTC")), date(2024, 2, 1)),
        ("paid_date", pa.nulls(2), None),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_the_types_of_parquet(tmp_path, name, cells, read, with_arrow_schema):
    rows, saved = pa.Table.from_pylist([line("A"), line("B")]), io.BytesIO()
    rows = pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | {name: cells})
    pq.write_table(rows, saved, store_schema=with_arrow_schema)
    assert read_file(tmp_path, saved.getvalue(), "claims/medical_claim.parquet").column(name) == [read, None]


def test_wide_rows_that_end_with_a_separator(tmp_path):
    header, *rows = as_csv([line(f"C{number}", remark="x" * 3000) for number in range(40)]).splitlines()
    found = read_file(tmp_path, header + "\n" + "".join(f"{row},\n" for row in rows))
    assert (len(found.good), found.rejected) == (40, [])
