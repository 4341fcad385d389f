import pytest

from tests.reporting.small_worklists import publish_small_plan


@pytest.fixture(scope="package")
def published(new_site):
    """For tests that only read."""
    return publish_small_plan(new_site())


@pytest.fixture
def plan(published, copy_of):
    return copy_of(published, own_inbox=True)
