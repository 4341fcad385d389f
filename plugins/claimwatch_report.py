"""Shows claimwatch's report, worklists and ids included, inside Airflow's UI and behind its login."""

import logging
from threading import Lock
from typing import Annotated, Any

from airflow.plugins_manager import AirflowPlugin

PREFIX = "/claimwatch"
NIGHTLY = "claimwatch_nightly"
PAGES = ("overview", "worklists", "models", "monitoring")
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}

log = logging.getLogger(__name__)
# Matplotlib's style is global to the process, and requests run on threads.
drawing = Lock()


def build_app() -> Any:
    from airflow.api_fastapi.core_api.security import requires_access_dag
    from fastapi import Depends, FastAPI, HTTPException, Query
    from fastapi.responses import HTMLResponse, PlainTextResponse, Response

    from claimwatch.errors import ClaimwatchError

    # Dependencies guard routes only, so there are no static files and no pages of API docs.
    app = FastAPI(openapi_url=None, dependencies=[Depends(requires_access_dag("GET", param_dag_id=NIGHTLY))])

    @app.get("/")
    @app.get("/{page}")
    def show(page: str = PAGES[0], top: Annotated[int, Query(ge=1, le=1000)] = 25) -> Response:
        if page not in PAGES:
            raise HTTPException(404)
        try:
            return HTMLResponse(page_html(page, top), headers=HEADERS)
        except ClaimwatchError as error:
            log.warning("The report cannot be shown. %s", error)
            return PlainTextResponse(f"The report cannot be shown. {error}", 503, headers=HEADERS)

    return app


def page_html(page: str, top: int) -> str:
    from claimwatch.pipeline import warehouse
    from claimwatch.reporting.report import report_html
    from claimwatch.settings import load_settings

    settings = load_settings(debug=False)  # Airflow would keep whole errors, and their values, in its logs
    with drawing, warehouse(warehouse_url(settings), settings, upgrade=False) as db:
        links = {name.capitalize(): name for name in PAGES}
        return report_html(db, [page.capitalize()], with_ids=True, top=top, links=links)


def warehouse_url(settings: Any) -> str:
    from airflow.exceptions import AirflowNotFoundException
    from airflow.models import Connection

    from claimwatch.errors import UsageError
    from claimwatch.warehouse.airflow_connection import url_of

    if settings.database_url:
        return settings.database_url.get_secret_value()
    name = settings.operations.connection_id
    try:
        return url_of(Connection.get_connection_from_secrets(name))
    except AirflowNotFoundException:
        raise UsageError(f"Set CLAIMWATCH_DATABASE_URL, or add a Postgres connection named {name}.") from None


class ClaimwatchReport(AirflowPlugin):
    name = "claimwatch"
    external_views = [  # noqa: RUF012
        {"name": "claimwatch", "href": f"{PREFIX[1:]}/", "destination": "nav", "url_route": "claimwatch"}
    ]

    @property
    def fastapi_apps(self) -> list[Any]:  # type: ignore[override]
        """Built on request: every task loads the plugins, and only the API server needs the web libraries."""
        return [{"app": build_app(), "url_prefix": PREFIX, "name": "claimwatch report"}]
