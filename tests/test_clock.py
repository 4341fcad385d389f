from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.clock import as_of_date, first_date_picked, last_date_picked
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


STATES = ("America/New_York", "America/Chicago", "America/Phoenix", "America/Los_Angeles", "Pacific/Honolulu")
BROWSERS = ("UTC", *STATES, "America/Puerto_Rico", "America/Adak", "Pacific/Guam", "Pacific/Pago_Pago", "Asia/Kolkata")


@given(st.dates(date(2008, 1, 1), date(2035, 1, 1)), st.sampled_from([time(23, 59), time(23, 59, 59, 999000)]))
def test_a_date_picked_in_any_browser_is_that_date_whatever_the_setting(day, end_of_day):
    pairs = [(browser, setting) for browser in BROWSERS for setting in BROWSERS] + [("Pacific/Auckland",) * 2]
    for browser, setting in pairs:
        start, end = (datetime.combine(day, at, ZoneInfo(browser)).astimezone(UTC) for at in (time(), end_of_day))
        assert (first_date_picked(start, ZoneInfo(setting)), last_date_picked(end, ZoneInfo(setting))) == (day, day)


@pytest.mark.parametrize("setting", ["UTC", *STATES])
@pytest.mark.parametrize("time_sent", ["00:00Z", "06:00Z", "00:00-06:00", "22:00-06:00", "00:00+13:00", "18:30Z"])
def test_a_range_that_a_program_sends_ends_on_the_date_written(setting, time_sent):
    assert last_date_picked(datetime.fromisoformat(f"2024-01-14T{time_sent}"), ZoneInfo(setting)) == date(2024, 1, 14)
