"""A whole life on a managed Postgres, as an owner with no other power: runs, a pin, a review, backup and restore."""

import stat
from dataclasses import replace
from datetime import date

import pytest

from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.pipeline import pins
from claimwatch.services import backups
from tests.pipeline.small_plan import first_delivery, later_delivery
from tests.published import everything, rows_of
from tests.site import Site, run_as_admin

PASSWORD = "p@ss/word"


@pytest.fixture(scope="module")
def managed(postgres):
    """Makes the URL of an empty database, whose owner is no superuser and can create no database or role."""
    admin = postgres.url("postgres")

    def make(name):
        role = f"create role {name} login nosuperuser nocreatedb nocreaterole password '{PASSWORD}'"
        run_as_admin(admin, role, f"create database {name} owner {name}")
        return f"postgresql://{name}:p%40ss%2Fword@{admin.partition('@')[2].partition('/')[0]}/{name}"

    return make


@pytest.fixture(scope="module")
def site(managed, tmp_path_factory):
    site = Site(managed("original"), tmp_path_factory.mktemp("managed"))
    first_delivery(site)
    site.run("claims", "2024-01-02")
    with site.connect() as db:
        model_id = site.value("select model_id from reporting.model where scorer = 'readmission'")
        pins.pin(db, model_id, date(2024, 1, 3), "operator", "the audit")
    assert site.cli("review", "dismissed", "--claim", "H-1", "--who", "operator").returncode == 0
    return site


@pytest.fixture(scope="module")
def dump(site):
    backups.backup(site.url, site.settings, site.folder / "dump")
    return site.folder / "dump"


def test_an_owner_with_no_other_power_publishes_and_no_server_is_started(site):
    assert site.value("select rolsuper or rolcreatedb or rolcreaterole from pg_roles where rolname = user") is False
    assert rows_of(site, "readmission_risk")
    assert not site.settings.home.exists()


def test_a_backup_is_private_and_covers_every_schema(site, dump):
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600
    owned = site.rows("select nspname from pg_namespace where nspowner = cast(user as regrole)")
    assert {name for (name,) in owned} == set(backups.SCHEMAS)


@pytest.mark.parametrize("state", ["empty", "migrated"])
def test_a_restored_warehouse_carries_on_where_the_backup_was_taken(site, dump, managed, state):
    restored = replace(site, url=managed(f"restored_{state}"))
    if state == "migrated":
        restored.rows("select 1")
    backups.restore(restored.url, restored.settings, dump)
    assert everything(restored) == everything(site)
    assert rows_of(restored, "model_pin") == rows_of(site, "model_pin") != []
    assert restored.rows("select subject_id, decision from scores.review") == [("H-1", "dismissed")]
    assert restored.run("claims", "2024-01-02").status == "unchanged"
    later_delivery(restored, "2024-01-20")
    assert "Pinned since 2024-01-03" in restored.run("claims", "2024-01-20").notes["readmission"]


def test_nothing_is_lost_to_a_slip(site, dump, new_site, tmp_path):
    whole, empty = dump.read_bytes(), new_site()
    with pytest.raises(UsageError, match="holds data"):
        backups.restore(site.url, site.settings, dump)
    with pytest.raises(UsageError, match="nothing to back up"):
        backups.backup(empty.url, empty.settings, dump)
    assert dump.read_bytes() == whole
    (tmp_path / "cut off").write_bytes(whole[: len(whole) * 9 // 10])
    before = empty.row_versions()
    with pytest.raises(ClaimwatchError, match="pg_restore: error"):
        backups.restore(empty.url, empty.settings, tmp_path / "cut off")
    assert empty.row_versions() == before


def test_a_warehouse_that_a_later_release_set_up_is_refused_with_advice(dump, new_site):
    later = new_site()
    later.rows("select 1")
    run_as_admin(later.url, "create table scores.newer ()")
    with pytest.raises(UsageError, match="that the backup lacks"):
        backups.restore(later.url, later.settings, dump)
