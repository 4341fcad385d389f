import pytest
from sqlalchemy.exc import DataError

from claimwatch.warehouse.overlap import meanwhile, one_ahead
from claimwatch.warehouse.statements import execute


@pytest.fixture
def db(site):
    with site.connect() as db:
        execute(db, "create table note (n integer)")
        db.commit()
        yield db


def write(db):
    return execute(db, "insert into note values (1) returning current_setting('timezone')").scalar()


def notes(db):
    return execute(db, "select count(*) from note").scalar()


def test_items_come_in_order():
    assert list(one_ahead(iter(range(5)))) == [0, 1, 2, 3, 4]


def test_work_done_meanwhile_has_the_same_session_settings_and_is_committed_after_the_block(db):
    with meanwhile(db, write) as done:
        assert done.result() == "UTC"
        assert notes(db) == 0
    assert notes(db) == 1


def test_it_is_undone_if_the_block_fails(db):
    with pytest.raises(KeyError), meanwhile(db, write) as done:
        raise KeyError(done.result())
    assert notes(db) == 0


def test_its_failure_is_the_failure_of_the_block(db):
    with pytest.raises(DataError), meanwhile(db, lambda other: (write(other), execute(other, "select 1 / 0"))):
        pass
    assert notes(db) == 0
