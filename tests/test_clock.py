from datetime import UTC, date, datetime, timedelta

import pytest

from claimwatch.clock import as_of_date
from claimwatch.errors import UsageError
from claimwatch.settings import Settings


@pytest.mark.parametrize(
    ("wanted", "zone", "expected"),
    [
        (date(2024, 3, 5), "Pacific/Auckland", date(2024, 3, 5)),
        (datetime(2024, 3, 5, 0, tzinfo=UTC), "UTC", date(2024, 3, 5)),
        (datetime(2024, 3, 5, 4, 59, tzinfo=UTC), "America/New_York", date(2024, 3, 4)),
        (datetime(2024, 3, 5, 5, tzinfo=UTC), "America/New_York", date(2024, 3, 5)),
        (datetime(2024, 3, 4, 11, tzinfo=UTC), "Pacific/Auckland", date(2024, 3, 5)),
    ],
)
def test_a_logical_date_is_read_in_the_configured_zone(wanted, zone, expected):
    assert as_of_date(wanted, Settings(time_zone=zone)) == expected


def test_the_future_is_wrong_usage():
    with pytest.raises(UsageError, match="in the future"):
        as_of_date(as_of_date(None, Settings()) + timedelta(days=2), Settings())
