from dataclasses import replace
from itertools import count

import pytest

from claimwatch import scorers
from tests.pipeline.small_plan import first_delivery
from tests.site import run_as_admin


@pytest.fixture(scope="session")
def copy_of(postgres):
    """Makes a site with a copy of another's warehouse, and the same inbox."""
    numbers = count()

    def make(site):
        name = f"copy_{next(numbers)}"
        run_as_admin(postgres.url("postgres"), f"create database {name} template {site.url.rpartition('/')[2]}")
        return replace(site, url=postgres.url(name))

    return make


@pytest.fixture
def plan(site, monkeypatch):
    """A site with one delivery of claims and one scorer, which shows errors as users see them."""
    monkeypatch.setattr(scorers, "SOURCES", {"readmission": ("claims",)})
    site.overrides["debug"] = False
    first_delivery(site)
    return site
