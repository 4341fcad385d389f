"""The report's pages, served live."""

from threading import Lock

from claimwatch.reporting.report import report_html
from claimwatch.web.visit import Visit

DEFAULT_TOP, MOST_TOP = 25, 1000
# These draw charts, and change only with what STATE reads.
DRAWN = ("models", "monitoring")
STATE = """
    select concat(
        (select md5(secret) from ledger.installation), (select max(publication_id) from scores.publication),
        (select max(pin_id) from models.pin), (select max(recorded_at) from models.training),
        (select md5(string_agg(cast(done as text), '' order by source, subject)) from scores.monitored as done)
    )
"""

# Matplotlib's style is global to the process, and requests run on threads.
_drawing = Lock()
_drawn: dict[str, tuple[object, str]] = {}


def report_page(visit: Visit, page: str, links: dict[str, str]) -> str:
    asked = visit.query.get("top", "")
    top = min(int(asked), MOST_TOP) if asked.isdecimal() and len(asked) < 10 and int(asked) else DEFAULT_TOP

    def html() -> str:
        with _drawing:
            return report_html(visit.db, [page.capitalize()], with_ids=visit.sees_members, top=top, links=links)

    if page not in DRAWN:
        return html()
    state, name = (visit.rows(STATE), links), f"{page} {visit.sees_members}"
    kept = _drawn.get(name)
    if not kept or kept[0] != state:
        kept = _drawn[name] = (state, html())
    return kept[1]
