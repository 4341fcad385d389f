import os
from pathlib import Path

from claimwatch.reporting.dictionary import data_dictionary

PAGE = Path(__file__).parents[2] / "docs" / "data-dictionary.md"


def test_every_view_and_column_is_described_and_plain(site):
    columns = site.rows("report/columns.sql")
    assert len(columns) > 100
    assert [(view, name) for view, grain, name, _, meaning in columns if not (grain and meaning)] == []
    assert [(view, name) for view, _, name, kind, _ in columns if kind.endswith(("[]", "json", "jsonb", "range"))] == []


def test_the_dictionary_page_is_true(site):
    with site.connect() as db:
        expected = data_dictionary(db)
    if os.environ.get("WRITE_DOCS"):
        PAGE.write_text(expected)
    assert PAGE.read_text() == expected, "run `make docs`"
