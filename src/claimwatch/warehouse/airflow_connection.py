"""The warehouse's URL from an Airflow connection. Airflow's own `get_uri` writes extras in ways that libpq refuses."""

from typing import Any
from urllib.parse import quote, urlencode

from psycopg2 import ProgrammingError
from psycopg2.extensions import make_dsn

from claimwatch.errors import UsageError

# Extras that only Airflow's Postgres hook reads, so that one connection can serve it too.
FOR_THE_HOOK = ("cursor", "sqlalchemy_query", "sqlalchemy_scheme", "dialect", "placeholder")


def url_of(connection: Any) -> str:
    fields = {
        "host": connection.host,
        "port": connection.port,
        "user": connection.login,
        "password": connection.password,
        "dbname": connection.schema,
    }
    options = {
        name: int(value) if isinstance(value, bool) else value
        for name, value in (fields | connection.extra_dejson).items()
        if value not in (None, "") and name not in FOR_THE_HOOK
    }
    for name in options:
        try:
            make_dsn(**{name: "1"})
        except ProgrammingError:
            raise UsageError(
                f"The connection {connection.conn_id} has the extra {name}, which is no libpq parameter."
            ) from None
    return f"postgresql:///?{urlencode(options, quote_via=quote)}"
