"""History through a real view: any rows, published for any dates in any order, read back whole and ranked."""

from datetime import date, timedelta
from uuid import uuid4

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.history.publishing import publish
from claimwatch.history.table import ScoreTable
from claimwatch.history.versions import ScoreWriter
from claimwatch.warehouse.statements import execute

TABLE = ScoreTable("toy", "toy", ("id",), is_ranked=True, faults={"is below zero": "score < 0"})
SCORES = st.dictionaries(st.sampled_from(["10", "9", "B", "a", "c"]), st.sampled_from([None, 0.1, 0.2, 0.3]))
TOY = 'create table toy (like scores.sheet_row, id text collate "C", score float8)'
HISTORY = """
    select toy.id, nullif(place.ranks[toy.slot % 256 + 1], 0) from scores.published as edition
    join toy on toy.series_id = edition.series_id and scores.is_in(edition.edition_id, added_in, removed_in)
    join scores.rank_block as place on place.edition_id = edition.edition_id and place.block = toy.slot / 256
    where as_of = :as_of and not is_superseded
"""
CURRENT = "select toy.id, rank from scores.current join scores.current_rank using (series_id) natural join toy"


@pytest.fixture(scope="module")
def connection(new_site):
    with new_site().connect() as db:
        execute(db, TOY)
        db.commit()
        yield db


@pytest.fixture
def db(connection):
    connection.rollback()
    return connection


def draft(db, scores):
    writer = ScoreWriter(db, "toy")
    rows = pd.DataFrame({"id": pd.Series(scores.keys(), dtype="str"), "score": pd.Series(scores.values(), dtype=float)})
    writer.put_rows(TABLE, None, rows)
    ids = [writer.close(TABLE, None).edition_id]
    blank = {"inputs": str(uuid4()), "file_ids": [], "data_date": None, "notes": "{}"}
    return execute(db, "history/add_draft.sql", source="toy", edition_ids=ids, **blank).one(), writer.checks()


def put(db, scores, as_of):
    made, checks = draft(db, scores)
    return publish(db, made, as_of), checks


def ranks(scores):
    order = sorted((key for key in scores if scores[key] is not None), key=lambda key: (-scores[key], key))
    return {key: order.index(key) + 1 if key in order else None for key in scores}


@given(st.lists(st.tuples(st.integers(0, 3), SCORES), min_size=1, max_size=6))
def test_each_date_shows_what_was_last_published_for_it(db, runs):
    db.rollback()
    expected = {}
    for days, scores in runs:
        as_of = date(2024, 1, 1) + timedelta(days)
        assert put(db, scores, as_of)[0] == (expected.get(as_of) != scores)
        expected[as_of] = scores
    for as_of, scores in expected.items():
        assert dict(execute(db, HISTORY, as_of=as_of).all()) == ranks(scores)
    assert dict(execute(db, CURRENT).all()) == ranks(expected[max(expected)])


def test_a_night_stores_only_what_changed(db, monkeypatch):
    monkeypatch.setattr("claimwatch.history.ranks.SLOTS_AT_ONCE", 512)
    scores = {f"{n:04}": n / 1000 for n in range(600)}
    put(db, scores, date(2024, 1, 1))
    put(db, scores | {"0000": 0.9}, date(2024, 1, 2))
    assert execute(db, "select count(*) from toy").scalar() == 601
    assert dict(execute(db, HISTORY, as_of="2024-01-01").all()) == ranks(scores)
    assert dict(execute(db, CURRENT).all()) == ranks(scores | {"0000": 0.9})


def test_a_superseded_publication_is_kept(db):
    put(db, {"a": 0.1}, date(2024, 1, 1))
    put(db, {"b": 0.1}, date(2024, 1, 1))
    assert execute(db, HISTORY.replace("not is_superseded", "is_superseded"), as_of="2024-01-01").all() == [("a", 1)]


def test_faulty_rows_are_counted_for_the_checks(db):
    _, checks = put(db, {"a": -1.0, "b": 0.1}, date(2024, 1, 1))
    assert {check.check_name: check.observed for check in checks if check.observed} == {"is below zero": 1}
