"""Streams the rows of an .xlsx workbook's sheets.

openpyxl reads the workbook's texts and styles. Its own reader of rows is three times as slow, and builds a row of any
width before it can be measured.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import SHEET_MAIN_NS

from claimwatch.errors import Blocked
from claimwatch.ingest import limits

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
ROW, CELL, VALUE, TEXT, SPELLING_AID = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "c", "v", "t", "rPh"))
# It warns of styles and cell values, neither of which belongs in a log.
warnings.filterwarnings("ignore", module="openpyxl")


@dataclass(frozen=True)
class Sheet:
    title: str
    path: str
    book: ExcelReader

    def rows(self) -> Iterator[list[Any]]:
        """Every row from the first to the last with a value, each up to its last value. A formula gives its result."""
        row: list[Any] = []
        done = given = column = cells = values = 0
        with readable(), self.book.archive.open(self.path) as xml:
            for _, element in iterparse(xml):
                if element.tag == CELL:
                    place = element.get("r")
                    column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
                    cells += 1
                    if len(element) and (value := self._value(element)) is not None:
                        row += [None] * (column - len(row))
                        row[column - 1] = value
                        values += 1
                    if values > limits.COLUMNS or cells > SHEET_COLUMNS:
                        raise Blocked(limits.MANY_COLUMNS)
                elif element.tag == ROW:
                    number = max(int(float(element.get("r", 0))), done + 1)
                    if number > SHEET_ROWS:
                        raise Blocked("its sheet has more rows than Excel allows. Export it as CSV")
                    if row:  # LibreOffice can end a sheet on an empty row that is the last one possible
                        yield from repeat([], number - given - 1)
                        yield row
                        given = number
                    row, done, column, cells, values = [], number, 0, 0, 0
                    element.clear()

    def _value(self, cell: Element) -> Any:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            parts = (part for inline in cell for part in inline if part.tag != SPELLING_AID)
            return "".join([text.text or "" for part in parts for text in part.iter(TEXT)])
        if not (text := cell.findtext(VALUE)):
            return None
        match kind:
            case "s":
                return self.book.shared_strings[int(text)]
            case "n":
                return self._number(text, int(cell.get("s") or 0))
            case "b":
                return bool(int(text))
            case "d":
                return from_ISO8601(text)
        return text

    def _number(self, text: str, style: int) -> Any:
        number, book = int(text) if text.removeprefix("-").isdigit() else float(text), self.book.wb
        if style not in book._date_formats:
            return number
        try:
            return from_excel(number, book.epoch, timedelta=style in book._timedelta_formats)
        except (OverflowError, ValueError):
            return "#VALUE!"


def sheets_in(stream: IO[bytes]) -> list[Sheet]:
    with readable():
        book = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
        book.read_manifest()
        book.read_strings()
        book.read_workbook()
        apply_stylesheet(book.archive, book.wb)
        found = ((sheet, link) for sheet, link in book.parser.find_sheets() if link.target in book.valid_files)
        return [Sheet(sheet.name, link.target, book) for sheet, link in found if link.Type.endswith("/worksheet")]


@contextmanager
def readable() -> Iterator[None]:
    try:
        yield
    except Blocked:
        raise
    except Exception:  # whatever the parsers raise
        raise Blocked("it is not an .xlsx workbook, or is locked, cut off or damaged") from None
