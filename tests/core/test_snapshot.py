from datetime import date, timedelta

import pytest

from claimwatch.core.snapshot import last_service_date

END = date(2010, 12, 31)


def daily(days, claims):
    return [(END - timedelta(back), claims) for back in range(days)]


def after(*days):
    return [(END + timedelta(ahead), 1) for ahead in days]


@pytest.mark.parametrize(
    ("newest_first", "expected"),
    [
        ([], None),
        (daily(100, 5), END),
        (after(3000) + daily(100, 5), END),
        (after(3000, 40) + daily(100, 5), END),
        (after(42, 41, 40) + daily(100, 5), END + timedelta(42)),  # three claims are no longer strays
        (after(42, 41, 40) + daily(100, 5000), END),  # except among very many
        (after(40) + daily(2, 1), END + timedelta(40)),  # and among very few, none is
    ],
)
def test_strays_do_not_move_the_last_service_date(newest_first, expected):
    assert last_service_date(newest_first) == expected
