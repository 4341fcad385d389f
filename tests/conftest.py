import os
import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from claimwatch.services.postgres import LocalPostgres
from tests.site import Site, run_as_admin

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

MEMORY = Path("/dev/shm")
DATA = os.environ.get("CLAIMWATCH_TEST_DATA")
for name in [name for name in os.environ if name.startswith("CLAIMWATCH_") and name != "CLAIMWATCH_TEST_DATA"]:
    del os.environ[name]  # a developer's own warehouse must never be a test's
# Test processes run side by side, and spinning thread pools would starve each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def data():
    """The folder of published test data."""
    if not DATA:
        pytest.skip("CLAIMWATCH_TEST_DATA is not set")
    return Path(DATA).absolute()


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """A throwaway server, with a migrated database to copy."""
    # Making and deleting hundreds of databases takes minutes on a disk, so use memory where there is plenty.
    in_memory = MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > 8 << 30
    home = Path(tempfile.mkdtemp(prefix="claimwatch-", dir=MEMORY if in_memory else tmp_path_factory.getbasetemp()))
    home.chmod(0o755)
    server = LocalPostgres(home)
    url = server.url("migrated")
    settings = ("fsync = off", "full_page_writes = off", "max_wal_size = '256MB'")
    run_as_admin(url, *(f"alter system set {setting}" for setting in settings), "select pg_reload_conf()")
    Site(url, server.home).rows("select 1")
    yield server
    server.stop(mode="immediate")
    shutil.rmtree(server.folder.resolve())
    shutil.rmtree(home)


@pytest.fixture(scope="session")
def new_site(postgres, tmp_path_factory):
    """Makes an empty warehouse with an empty inbox."""
    numbers = count()

    def make(**overrides):
        name = f"site_{next(numbers)}"
        run_as_admin(postgres.url("postgres"), f"create database {name} template migrated")
        return Site(postgres.url(name), tmp_path_factory.mktemp(name), overrides)

    return make


@pytest.fixture(scope="session")
def copy_of(postgres, tmp_path_factory):
    """Makes a site with a copy of another's warehouse, which saves training again."""
    numbers = count()

    def make(site, own_inbox=False):
        name = f"copy_{next(numbers)}"
        run_as_admin(postgres.url("postgres"), f"create database {name} template {site.url.rpartition('/')[2]}")
        other = replace(
            site, url=postgres.url(name), folder=tmp_path_factory.mktemp(name) if own_inbox else site.folder
        )
        if own_inbox:
            shutil.copytree(site.inbox, other.inbox)
        return other

    return make


@pytest.fixture
def site(new_site, postgres):
    site = new_site()
    name = site.url.rpartition("/")[2]
    yield site
    run_as_admin(postgres.url("postgres"), f"drop database {name} (force)")
