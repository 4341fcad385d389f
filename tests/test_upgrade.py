"""A warehouse that release 0.1 wrote, with three published dates, three decisions and a pin for each scorer."""

import shutil
import tarfile
from contextlib import closing
from datetime import date
from pathlib import Path

import psycopg2
import pytest

from claimwatch.ingest import ledger
from claimwatch.pipeline import Step, pins
from claimwatch.pipeline.fitting import TrainingFailed
from claimwatch.pipeline.retention import prune
from tests.cli.test_operating import typed, words
from tests.published import CURRENT_VIEWS, HISTORY_VIEWS, everything, rows_of
from tests.site import Site, run_as_admin

NEXT_DAY = "2024-02-21"
TRAINED_ON = "claims/2024-01-01/medical_claim.csv"
RECORDS = (*HISTORY_VIEWS, "review", "model_pin", "model_metric", "model_file", "model_training", "publication")
# The newest date is another, and days left now count from the as-of date.
MAY_MOVE = ("is_current", "days_left")
DECIDED = """
    select claim_id, decision from reporting.claim_anomaly where decision is not null
    union select member_id, decision from reporting.member_risk where decision is not null
    union select stay_id, decision from reporting.readmission_risk where decision is not null
    order by 1
"""
REFITS = "select scorer, model_id, refitted_as from reporting.model where is_pinned order by 1"


@pytest.fixture(scope="module")
def release(postgres, tmp_path_factory):
    """Never opened by today's code, which would upgrade it."""
    site = Site(postgres.url("release"), tmp_path_factory.mktemp("release"))
    with tarfile.open(Path(__file__).with_name("releases") / "0.1.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
        archive.extractall(site.folder)
    run_as_admin(site.url, (site.folder / "warehouse.sql").read_text())
    return site


@pytest.fixture(scope="module")
def upgraded(release, copy_of):
    site = copy_of(release, own_inbox=True)
    site.notes = site.run("claims", NEXT_DAY).notes
    return site


def read(site, sql):
    with closing(psycopg2.connect(site.url)) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return [column.name for column in cursor.description], cursor.fetchall()


def assert_kept(release, site, *tables):
    """Every row that the release had is there, alike in the columns that it had."""
    for table in tables:
        columns = [name for name in read(release, f"select * from {table}")[0] if name not in MAY_MOVE]
        before, after = (
            read(each, f"select row({', '.join(columns)})::text from {table}")[1] for each in (release, site)
        )
        assert before and set(before) <= set(after), table


def assert_whole(release, site):
    assert_kept(release, site, *(f"reporting.{view}" for view in RECORDS))
    assert read(site, DECIDED) == read(release, DECIDED)
    cards = "select model_id, card::text, md5(artifact) from models.model"
    assert set(read(release, cards)[1]) < set(read(site, cards)[1])


def overwrite(site):
    """As if the payer had sent the history again, without its last claims."""
    file = site.inbox / TRAINED_ON
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-3]))


def test_the_views_show_the_same_rows_before_the_first_run(release, copy_of):
    site = copy_of(release)
    site.rows("select 1")
    assert_kept(release, site, *(f"reporting.{view}" for view in (*RECORDS, *CURRENT_VIEWS, "model")))


def test_status_reads_it_as_it_is(release, copy_of):
    site = copy_of(release)
    assert "Models in use" in words(typed(site, "status"))
    assert read(site, "table ledger.alembic_version")[1] == [("0001",)]


def test_history_decisions_and_pins_are_whole_after_a_run(release, upgraded):
    assert len(read(release, DECIDED)[1]) == 3
    assert_whole(release, upgraded)
    counts = "select (select count(*) from reporting.stay), count(*), sum(paid_amount) from reporting.claim_anomaly"
    assert read(upgraded, counts) == read(release, counts)


def test_each_pinned_model_is_refitted_once_and_the_note_says_so(upgraded, copy_of):
    site, refits = copy_of(upgraded, own_inbox=True), upgraded.rows(REFITS)
    in_use = dict(site.rows("select scorer, model_id from reporting.model where is_current"))
    assert len(refits) == 4
    for scorer, pinned, refit in refits:
        assert in_use[scorer] == refit != pinned
        assert f"refitted from {pinned} of release 0.1" in upgraded.notes[scorer]
        files = "select file, sha256 from reporting.model_file where model_id = :id order by 1"
        assert site.rows(files, id=refit) == site.rows(files, id=pinned)
    of_pinned = "select * from reporting.model_training where scorer in (select scorer from reporting.model_pin)"
    trainings = site.rows(of_pinned)
    overwrite(site)
    site.run("claims", "2024-03-02")
    assert (site.rows(REFITS), site.rows(of_pinned)) == (refits, trainings)


def leave_inbox(site):
    shutil.rmtree(site.inbox / "claims")
    (site.inbox / "claims").mkdir()


def withdraw(site):
    with site.connect() as db:
        ledger.withdraw(db, "claims", "2024-01-01/eligibility.csv")


@pytest.mark.parametrize("change", [leave_inbox, overwrite, withdraw])
def test_the_refit_is_of_the_files_as_they_were_in_training(release, upgraded, copy_of, change):
    change(site := copy_of(release, own_inbox=True))
    site.run("claims", NEXT_DAY, through=Step.AGGREGATE)
    files = rows_of(site, "load_audit")
    site.run("claims", NEXT_DAY)
    assert site.rows(REFITS) == upgraded.rows(REFITS)
    assert rows_of(site, "load_audit") == files
    if change is leave_inbox:
        assert_whole(release, site)
        assert everything(site) == everything(upgraded)


def test_a_pinned_model_whose_rows_were_deleted_stops_the_run_until_it_is_unpinned(release, copy_of):
    overwrite(site := copy_of(release, own_inbox=True))
    site.overrides = site.overrides | {"operations": {"keep_unused_rows_days": 1}}
    site.run("claims", NEXT_DAY, through=Step.AGGREGATE)
    with site.connect() as db:
        assert prune(db, site.settings, "claims", date.max)["raw rows"]
    before = everything(site)
    with pytest.raises(TrainingFailed, match=f"cannot run.*rows of {TRAINED_ON}.*deleted. The last scores stay"):
        site.run("claims", NEXT_DAY)
    assert everything(site) == before
    with site.connect() as db:
        for _, pinned, _ in site.rows(REFITS):
            pins.unpin(db, pinned, date.fromisoformat(NEXT_DAY), "operator", "it cannot run")
    assert site.run("claims", NEXT_DAY).status == "published"
