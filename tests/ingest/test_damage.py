"""A damaged file never crashes a run or loses a row uncounted."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimwatch.errors import Blocked
from claimwatch.ingest import parts
from claimwatch.pipeline import Step
from tests.ingest.files import grid, parquet, read_file, workbook, zipped
from tests.plan import as_csv, line

ROWS = [line(f"C{n // 2}", f"P{n}", paid=f"{n},000.50", number=n % 2 + 1, remark="a b") for n in range(2, 14)]
CLEAN = as_csv(ROWS).encode()
BODY = CLEAN.index(b"\n") + 1
JUNK = st.sampled_from([b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"\\", b"'", b" ", b"-", b".", b"e9", b""])
FORMATS = {
    "csv": CLEAN,
    "csv.gz": gzip.compress(CLEAN, mtime=0),
    "zip": zipped({"medical_claim.csv": CLEAN}),
    "parquet": parquet(ROWS),
    "xlsx": workbook(A=grid(ROWS)),
}


@st.composite
def damaged(draw, content, start=0):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(start, len(content)))
        patch = draw(JUNK | st.binary(max_size=3))
        content = content[:at] + patch + content[at + draw(st.sampled_from([0, 1, len(patch), 30])) :]
    return content


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damage")


@settings(max_examples=300)
@given(content=damaged(CLEAN, BODY), block_bytes=st.sampled_from([256, 1 << 22]))
def test_every_untouched_line_is_loaded_and_every_record_counted(folder, content, block_bytes):
    with pytest.MonkeyPatch.context() as patched, suppress(Blocked):
        patched.setattr(parts, "BLOCK_BYTES", block_bytes)
        found = read_file(folder, content)
        records = sorted(row["record"] for row in found.good + found.rejected)
        assert records == list(range(1, len(records) + 1))
        lines = content.splitlines()
        untouched = {row["person_id"] for row, text in zip(ROWS, CLEAN.splitlines()[1:], strict=True) if text in lines}
        assert untouched <= set(found.column("member_id"))
        assert len(records) <= len(lines) - 1


@pytest.mark.parametrize("suffix", FORMATS)
@given(data=st.data())
def test_any_format_is_read_whole_or_blocked(folder, suffix, data):
    content = data.draw(damaged(FORMATS[suffix]))
    with suppress(Blocked):
        found = read_file(folder, content, f"claims/medical_claim.{suffix}")
        assert suffix == "csv" or len(found.good) + len(found.rejected) == len(ROWS)


@settings(max_examples=150)
@given(
    header=st.sampled_from([*ROWS[0], "paid_date", "procedure_code_1"]),
    cell=st.text(max_size=12) | st.text("0123456789.,-/:eE+$() ", max_size=20),
)
def test_any_cell_is_loaded_or_rejected(folder, header, cell):
    with suppress(Blocked):
        found = read_file(folder, as_csv([ROWS[0] | {header: cell}, ROWS[1]]).replace("\r", " "))
        assert len(found.good) + len(found.rejected) == 2


@pytest.fixture(scope="module")
def shared(new_site):
    return new_site(ingest={"settle_seconds": 0})


@settings(max_examples=20)
@given(content=damaged(CLEAN, BODY))
def test_the_ledger_accounts_for_every_row_of_a_damaged_file(shared, content):
    site = shared
    site.put("claims/medical_claim.csv", content)
    with suppress(Blocked):
        site.run("claims", through=Step.AGGREGATE)
    sql = """
        select
            rows_loaded = (select count(*) from raw.medical_claim where file_id = file.file_id),
            status != 'loaded'
            or rows_rejected = (select count(*) from ledger.rejected_row where file_id = file.file_id)
        from ledger.file as file
    """
    assert set(site.rows(sql)) == {(True, True)}
