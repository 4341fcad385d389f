"""The lists, with filters and paging. Each function gives what its template shows."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import Row

from claimwatch.sources import NAMES
from claimwatch.web.visit import Visit

PAGE_ROWS = 25
NOBODY = "(nobody)"


def queue(visit: Visit) -> dict[str, Any]:
    listing = _Listing(visit, "queue", "claim_anomaly", ("kind", "setting", "provider", "least"))
    chosen = listing.chosen | {"least": _whole(listing.chosen["least"])}
    found = visit.rows("web/queue.sql", source=listing.source, **chosen, rows=PAGE_ROWS, page=listing.page)
    [choices] = visit.rows("web/queue_choices.sql", source=listing.source)
    return listing.shown(found, found[0].matches if found else 0) | {
        "choices": choices,
        "money": visit.row("web/recovered.sql", source=listing.source),
        "recent": visit.rows("web/recent_decisions.sql", source=listing.source),
    }


def calls(visit: Visit) -> dict[str, Any]:
    """The list is no longer than the team's capacity, so it is read whole."""
    listing = _Listing(visit, "calls", "stay", ("kind", "assignee", "plan", "group"))
    every = visit.rows("select * from reporting.care_list where source = :s order by position", s=listing.source)
    values: dict[str, Callable[[Row[Any]], Iterable[str]]] = {
        "kind": lambda row: [row.kind],
        "assignee": lambda row: [row.assignee or NOBODY],
        "plan": lambda row: filter(None, [row.plan]),
        "group": lambda row: attributes(row.attributes),
    }
    # Passed-through columns can hold anything, so they are sealed like ids.
    chosen = listing.chosen | {"group": (visit.unseal("group", listing.chosen["group"] or "") or {}).get("text")}
    found = [row for row in every if all(chosen[name] in (None, *of(row)) for name, of in values.items())]
    choices = {name: sorted({value for row in every for value in of(row)}) for name, of in values.items()}
    return listing.shown(found[(listing.page - 1) * PAGE_ROWS :][:PAGE_ROWS], len(found)) | {
        "choices": choices,
        "groups": {visit.seal("group", text=text): text for text in choices["group"]},
        "counts": Counter(row.kind for row in every),
        "recent": visit.rows("web/recent_contacts.sql", source=listing.source),
    }


def providers(visit: Visit) -> dict[str, Any]:
    listing = _Listing(visit, "providers", "claim_anomaly", ("specialty",))
    found = visit.rows("web/providers.sql", source=listing.source, **listing.chosen, rows=PAGE_ROWS, page=listing.page)
    sql = "select distinct specialty from reporting.provider_anomaly where source = :s and specialty is not null"
    specialties = sorted(row.specialty for row in visit.rows(sql, s=listing.source))
    return listing.shown(found, found[0].matches if found else 0) | {"specialties": specialties}


def attributes(as_json: str | None) -> list[str]:
    return [f"{name.replace('_', ' ')}: {value}" for name, value in json.loads(as_json or "{}").items()]


class _Listing:
    """The source, filters and page that an address asks for."""

    def __init__(self, visit: Visit, name: str, sheet: str, filters: Sequence[str]) -> None:
        published = {row.source: row for row in visit.rows("web/sources.sql", sheet=sheet)}
        self.name = name
        self.sources = [each for each in sorted(NAMES, key=lambda each: each != "claims") if each in published]
        asked = visit.query.get("source")
        self.source = asked if asked in self.sources else next(iter(self.sources), None)
        self.state = published.get(self.source)
        self.chosen = {each: visit.query.get(each, "").strip() or None for each in filters}
        self.page = _whole(visit.query.get("page")) or 1

    def address(self, page: int) -> str:
        given = {"source": self.source, **self.chosen, "page": page if page > 1 else None}
        return f"{self.name}?{urlencode({name: value for name, value in given.items() if value})}"

    def shown(self, rows: Sequence[Row[Any]], matches: int) -> dict[str, Any]:
        first = (self.page - 1) * PAGE_ROWS
        return vars(self) | {
            "rows": rows,
            "matches": matches,
            "first": first + 1,
            "here": self.address(self.page),
            "earlier": self.address(self.page - 1 if rows else 1) if self.page > 1 else None,
            "later": self.address(self.page + 1) if first + PAGE_ROWS < matches else None,
        }


def _whole(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
