from pathlib import Path

from claimwatch.reporting.dictionary import data_dictionary

PAGE = Path(__file__).parents[2] / "docs" / "data-dictionary.md"


def test_every_view_and_column_is_described_and_plain(site):
    columns = site.rows("report/columns.sql")
    assert len(columns) > 100
    assert [(view, name) for view, grain, name, _, meaning in columns if not (grain and meaning)] == []
    assert [(view, name) for view, _, name, kind, _ in columns if kind.endswith(("[]", "json", "jsonb", "range"))] == []


def test_the_page_is_what_postgres_says(site):
    with site.connect() as db:
        assert PAGE.read_text() == data_dictionary(db), "run: claimwatch db dictionary > docs/data-dictionary.md"
