"""The routes. Every address is relative, so the pages work under any prefix."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from claimwatch.errors import ClaimwatchError, UsageError
from claimwatch.pipeline import warehouse
from claimwatch.settings import Settings, load_settings
from claimwatch.web import actions, lists, subjects
from claimwatch.web.rendering import rendered
from claimwatch.web.reports import report_page
from claimwatch.web.visit import Refused, User, Visit

log = logging.getLogger(__name__)

LISTS = {"queue": lists.queue, "calls": lists.calls, "providers": lists.providers}
SUBJECTS: dict[str, Callable[..., dict[str, Any]]] = {
    "claim": subjects.claim,
    "member": subjects.member,
    "provider": subjects.provider,
}
ACTIONS: dict[str, Callable[..., str]] = {"decide": actions.decide, "contact": actions.contact}
REPORTS = ("worklists", "overview", "models", "monitoring")
WITHOUT_MEMBERS = REPORTS[1:]
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NO_RIGHT = "Your login may not {}. Whoever runs claimwatch can add it to the setting web.{}."


def build_app(user_of: Callable[..., Any], url_of: Callable[[Settings], str]) -> FastAPI:
    """`user_of` is a FastAPI dependency that gives the User, or turns the request away."""
    # Dependencies guard routes only, so there are no static files and no pages of API docs.
    app = FastAPI(openapi_url=None)
    LoggedIn = Annotated[User, Depends(user_of)]

    def answer(request: Request, user: User, respond: Callable[[Visit], Response]) -> Response:
        try:
            with visiting(user, _clean(request.query_params)) as visit:
                try:
                    response = respond(visit)
                except Refused as refusal:
                    response = _page(visit, "message", {"message": str(refusal)}, refusal.status)
        except ClaimwatchError as error:
            log.warning("A page cannot be shown. %s", error)
            response = Response(f"The page cannot be shown. {error}", 503, media_type="text/plain")
        response.headers.update(HEADERS)
        return response

    @contextmanager
    def visiting(user: User, query: Mapping[str, str]) -> Iterator[Visit]:
        settings = load_settings(debug=False)  # Airflow would keep whole errors, and their values, in its logs
        with warehouse(url_of(settings), settings, upgrade=False) as db:
            yield Visit(db, settings, user, query)

    @app.get("/")
    @app.get("/{page}")
    def show(request: Request, user: LoggedIn, page: str = "") -> Response:
        return answer(request, user, lambda visit: _show(visit, page))

    @app.post("/{action}")
    def act(request: Request, user: LoggedIn, action: str, form: Annotated[dict, Depends(_form)]) -> Response:
        is_foreign = request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
        return answer(request, user, lambda visit: _act(visit, action, form, is_foreign=is_foreign))

    return app


def _show(visit: Visit, page: str) -> Response:
    page = page or next(iter(_pages(visit)))
    if page not in (*LISTS, *SUBJECTS, *REPORTS):
        raise Refused(404, "There is no such page.")
    if page not in WITHOUT_MEMBERS:
        _require_sight(visit)
    if page in REPORTS:
        return HTMLResponse(report_page(visit, page, _links(visit)))
    if page in LISTS:
        return _page(visit, page, LISTS[page](visit))
    if (key := visit.unseal(page, visit.query.get("key", ""))) is None:
        raise Refused(404, "This link is cut short, or belongs to another warehouse.")
    return _subject(visit, page, key)


def _act(visit: Visit, action: str, form: Mapping[str, str], *, is_foreign: bool) -> Response:
    _require_sight(visit)
    if is_foreign:
        raise Refused(403, "This form came from another site.")
    if action == "find":  # posted, to keep the id out of the address
        return _page(visit, "found", {"found": visit.rows("web/find.sql", id=form.get("id", ""))})
    if action not in ACTIONS:
        raise Refused(404, "There is no such page.")
    if not visit.decides:
        raise Refused(403, NO_RIGHT.format("record decisions or contacts", "decide"))
    sealed = visit.untoken(action, form.get("token", ""))
    try:
        done = ACTIONS[action](visit, form, **sealed["about"])
    except UsageError as error:
        visit.db.rollback()
        return _subject(visit, sealed["page"], sealed["key"], 409, error=str(error), typed=form)
    return RedirectResponse(f"{sealed['then']}&done={visit.seal('done', text=done)}", 303)


def _subject(visit: Visit, page: str, key: dict[str, Any], status: int = 200, **more: Any) -> Response:
    own = {name: value for name, value in key.items() if name != "back"}
    return _page(visit, page, SUBJECTS[page](visit, **own) | {"key": key, "source": key["source"], **more}, status)


def _page(visit: Visit, name: str, shown: dict[str, Any], status: int = 200) -> Response:
    done = (visit.unseal("done", visit.query.get("done", "")) or {}).get("text")
    common = {"visit": visit, "name": name, "links": _links(visit), "done": done, "error": None, "typed": {}}
    return HTMLResponse(rendered(name, common | shown), status)


def _require_sight(visit: Visit) -> None:
    if not visit.sees_members:
        raise Refused(403, NO_RIGHT.format("see members or claims", "see_members"))


def _pages(visit: Visit) -> tuple[str, ...]:
    return (*LISTS, *REPORTS) if visit.sees_members else WITHOUT_MEMBERS


def _links(visit: Visit) -> dict[str, str]:
    kept = urlencode({name: visit.query[name] for name in ("source", "top") if name in visit.query})
    return {page.capitalize(): f"{page}?{kept}".removesuffix("?") for page in _pages(visit)}


async def _form(request: Request) -> dict[str, str]:
    return _clean(await request.form())


def _clean(fields: Mapping[str, Any]) -> dict[str, str]:
    return {name: value.replace("\0", "").strip() for name, value in fields.items() if isinstance(value, str)}
