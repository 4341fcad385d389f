import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, identifier, render

AWKWARD = st.sampled_from(["", "\\.", "\\N", "NULL", "NaN", '"', "a,b", "a\r\nb", "\n", " 042 ", "%s", ":name"])
TEXT = st.none() | AWKWARD | st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]))


@pytest.fixture(scope="module")
def db(new_site):
    with new_site().connect() as db:
        yield db


@given(st.lists(st.tuples(TEXT, st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False))))
def test_rows_come_back_as_they_went_in(db, rows):
    db.rollback()
    execute(db, "create temp table sample (place serial, a text, b bigint, c float8)")
    types = {"a": pa.string(), "b": pa.int64(), "c": pa.float64()}
    given_rows = [dict(zip(types, row, strict=True)) for row in rows]
    copy.write(db, "sample", pa.Table.from_pylist(given_rows, pa.schema(types)))
    assert copy.read_arrow(db, "select a, b, c from sample order by place").to_pylist() == given_rows


def test_a_lone_null_is_a_row(db):
    assert copy.read_arrow(db, "select unnest(array['a', null, '']) as a")["a"].to_pylist() == ["a", None, ""]


def test_batches_hold_the_same_rows_as_one_read(db):
    sql = "select n, repeat('x', 400) as padding from generate_series(1, :last) as n"
    batches = list(copy.read_batches(db, sql, last=50_000))
    assert len(batches) > 1
    pd.testing.assert_frame_equal(pd.concat(batches, ignore_index=True), copy.read(db, sql, last=50_000))
    assert list(copy.read_batches(db, sql, last=0)) == []


@given(TEXT.filter(bool))
def test_text_stays_text_in_a_rendered_statement(db, text):
    assert copy.read_arrow(db, "select cast(:text as text) as a", text=text)["a"].to_pylist() == [text]


def test_a_name_stays_a_name(db):
    assert render(db, "select :name", name=identifier('raw.a"; drop')) == 'select "raw"."a""; drop"'


def test_an_empty_first_chunk_adds_nothing():
    rows = pa.table({"a": ["x"]})
    assert copy.encode(pa.concat_tables([rows.slice(0, 0), rows])).to_pybytes() == b'"x"\n'
