import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from openpyxl.xml.constants import SHEET_MAIN_NS

from claimwatch.errors import Blocked
from claimwatch.ingest.sheets import sheets_in
from tests.ingest.files import workbook, zipped

VALUES = st.sampled_from(
    [None, " a<b ", "007", -3, 2.5e-9, True, date(2024, 2, 29), datetime(1950, 1, 2, 3, 4), time(5), timedelta(2)]
)


def rows_of(xml):
    with zipfile.ZipFile(io.BytesIO(workbook(A=[["x"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>{xml}</sheetData></worksheet>'
    [sheet] = sheets_in(io.BytesIO(zipped(parts)))
    return list(sheet.rows())


@settings(max_examples=15)
@given(st.lists(st.lists(VALUES, max_size=6), min_size=1, max_size=5), st.booleans(), st.booleans())
def test_cells_are_those_that_openpyxl_reads(rows, is_from_1904, has_iso_dates):
    book, saved = openpyxl.Workbook(iso_dates=has_iso_dates), io.BytesIO()
    book.epoch = CALENDAR_MAC_1904 if is_from_1904 else CALENDAR_WINDOWS_1900
    for row in rows:
        book.active.append(row)
    book.save(saved)

    def cells(rows):
        return [(y, x, repr(value)) for y, row in enumerate(rows) for x, value in enumerate(row) if value is not None]

    assert cells(sheets_in(saved)[0].rows()) == cells(openpyxl.load_workbook(saved).active.values)


def test_cells_as_other_programs_write_them():
    xml = """
        <row r="2"> <c> <v>1</v> </c> <c r="C2" t="str"><f>A1</f><v>made</v></c> <c t="e"><v>#N/A</v></c> </row>
        <row><c t="inlineStr"><is><r><rPr/><t>a</t></r><r><t>b</t></r><rPh><t>c</t></rPh></is></c><c r="XFD3"/></row>
    """
    assert rows_of(xml) == [[], [1, None, "made", "#N/A"], ["ab"]]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [("<row><c><v>x</v></c></row>", "damaged"), ("<row>", "damaged"), ('<row r="9999999999"/>', "more rows than")],
)
def test_a_damaged_sheet_is_refused(xml, cause):
    with pytest.raises(Blocked, match=cause):
        rows_of(xml)
