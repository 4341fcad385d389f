import pytest

from tests.reporting.small_worklists import copy_of, publish_small_plan


@pytest.fixture(scope="package")
def published(new_site):
    """For tests that only read."""
    return publish_small_plan(new_site())


@pytest.fixture
def plan(published, new_site):
    return copy_of(published, new_site)
