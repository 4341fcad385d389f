"""Serves claimwatch's lists and report inside Airflow's UI, behind its login."""

from typing import Annotated, Any

from airflow.plugins_manager import AirflowPlugin

PREFIX = "/claimwatch"
NIGHTLY = "claimwatch_nightly"


def mounted_app() -> Any:
    from airflow.api_fastapi.app import get_auth_manager
    from airflow.api_fastapi.core_api.security import bearer_scheme, get_user, requires_access_dag
    from fastapi import Depends, HTTPException, Request

    from claimwatch.web.app import build_app
    from claimwatch.web.visit import User

    async def logged_in(request: Request, bearer: Annotated[Any, Depends(bearer_scheme)]) -> Any:
        try:
            return await get_user(request, None, bearer)
        except HTTPException:
            if bearer or request.method != "GET":
                raise
            login = get_auth_manager().get_url_login(next_url=f"{request.url.path}?{request.url.query}")
            raise HTTPException(303, headers={"Location": login}) from None

    def user_of(request: Request, user: Annotated[Any, Depends(logged_in)]) -> User:
        requires_access_dag("GET", param_dag_id=NIGHTLY)(request, user)
        # The simple auth manager gives a user one role, and the FAB auth manager several.
        roles = [getattr(role, "name", role) for role in getattr(user, "roles", [getattr(user, "role", None)])]
        return User(getattr(user, "username", None) or user.get_name(), list(filter(None, roles)))

    return build_app(user_of, warehouse_url)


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
        return [{"app": mounted_app(), "url_prefix": PREFIX, "name": "claimwatch report"}]
