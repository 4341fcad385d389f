"""A plan just large enough to train on: a year of stays at first, then a few more with each delivery."""

from datetime import date, timedelta

from tests.plan import admission, deliver, line, span

MEMBERS = 30
FIRST = "2024-01-01"
HISTORY = ("claim_anomaly_history", "member_risk_history", "readmission_risk_history")
CURRENT = ("claim_anomaly", "claim_rule_hit", "provider_anomaly", "member_risk", "readmission_risk", "stay")


def stays(name, first_day, count, every):
    """Members take turns. Every fifth stay is followed by a return."""
    for n in range(count):
        start, member = first_day + timedelta(days=n * every), f"P{n % MEMBERS}"
        yield admission(f"{name}-{n}", member, start, start + timedelta(days=1 + n % 4), paid=9000 + 37 * n)
        yield line(f"{name}-{n}-visit", member, start, paid=80 + n % 23)
        if n % 5 == 0 and count > 5:
            yield admission(f"{name}-{n}-return", member, start + timedelta(days=9), start + timedelta(days=11))


def first_delivery(site):
    members = [span(f"P{n}", birth_date=f"19{40 + n}-05-17") for n in range(MEMBERS)]
    deliver(site, FIRST, stays("H", date(2022, 12, 20), 90, every=4), members)


def later_delivery(site, day):
    deliver(site, day, stays(day, date.fromisoformat(day) - timedelta(days=8), 4, every=1))


def published(site, views=CURRENT + HISTORY):
    """Every row that readers see, in one transaction."""
    installed = site.value("select array_agg(viewname::text) from pg_views where schemaname = 'reporting'")
    each = (f"select '{view}', row::text from reporting.{view} as row" for view in views if view in installed)
    return sorted(site.rows(" union all ".join(each)))
