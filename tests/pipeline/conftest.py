import pytest

from claimwatch import scorers
from tests.pipeline.small_plan import first_delivery


@pytest.fixture
def plan(site, monkeypatch):
    """A site with one delivery of claims and one scorer, which shows errors as users see them."""
    monkeypatch.setattr(scorers, "NAMES", ("readmission",))
    site.overrides["debug"] = False
    first_delivery(site)
    return site
