import re
import shutil
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from psycopg2.errors import InsufficientPrivilege, ObjectNotInPrerequisiteState

from claimwatch.services.postgres import LocalPostgres
from claimwatch.warehouse.connection import libpq_options
from claimwatch.warehouse.reader import _with_login, reader_url
from tests.site import Site, run_as_admin

MANUAL = Path(__file__).parents[2] / "docs" / "reporting.md"


def reader_of(site, **options):
    with site.connect() as db:
        return reader_url(db, site.url, **options)


def as_reader(url, *statements):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_the_reader_sees_every_row_of_every_view(published):
    url = reader_of(published)
    for (view,) in published.rows("select viewname from pg_views where schemaname = 'reporting'"):
        whole = f"select count(row::text) from reporting.{view} as row"
        assert as_reader(url, whole) == published.rows(whole), view


def test_the_manuals_queries_run_for_the_reader(published):
    queries = re.findall(r"```sql\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    url = reader_of(published)
    assert len(queries) >= 5 and all(as_reader(url, query) is not None for query in queries)


def test_the_reader_has_no_right_to_any_table_outside_reporting(published):
    role = libpq_options(reader_of(published))["user"]
    allowed = """
        select distinct relnamespace::regnamespace::text, privilege
        from pg_class, unnest(array['select', 'insert', 'update', 'delete', 'truncate']) as privilege
        where oid >= 16384 and relkind in ('r', 'v', 'p') and has_table_privilege(:role, oid, privilege)
    """
    assert published.rows(allowed, role=role) == [("reporting", "select")]


@pytest.mark.parametrize(
    "statement",
    [
        "select * from core.member",
        "select * from ledger.rejected_row",
        "select * from ledger.reader",
        "select * from core.claims('claims', current_date)",
        "delete from reporting.review",
        "update reporting.load_audit set status = 'loaded'",
        "create table reporting.mine ()",
        "drop view reporting.stay",
    ],
)
def test_the_reader_is_refused_even_with_read_only_off(published, statement):
    with pytest.raises((InsufficientPrivilege, ObjectNotInPrerequisiteState)):
        as_reader(reader_of(published), "set default_transaction_read_only = off", statement)


def test_the_url_is_stable_and_outlives_an_upgrade(site):
    url = site.cli("db", "url", "--reader").stdout.strip()
    run_as_admin(site.url, "drop view reporting.quality_check", "update ledger.installation set sql_digest = 'old'")
    site.rows("select 'migrated again'")
    assert as_reader(url, "select count(*) from quality_check") == [(0,)]
    assert reader_of(site) == url


def test_each_database_has_a_reader_of_its_own(site, published):
    own, other = reader_of(site), reader_of(published)
    assert as_reader(own, "select count(*) from freshness") == [(0,)]
    with pytest.raises(InsufficientPrivilege):
        as_reader(own.rpartition("/")[0] + "/" + other.rpartition("/")[2], "select * from reporting.freshness")


def test_without_the_right_to_create_roles_an_administrator_gets_the_sql(postgres, tmp_path):
    admin = postgres.url("postgres")
    run_as_admin(admin, "create role tenant login password 'secret'", 'create database "Plan.A" owner tenant')
    site = Site(f"postgresql://tenant:secret@{admin.partition('@')[2].partition('/')[0]}/Plan.A", tmp_path)
    refused = site.cli("db", "url", "--reader")
    assert (refused.returncode, refused.stdout) == (1, "")
    run_as_admin(admin, refused.stderr.partition("\n\n")[2])
    assert as_reader(reader_of(site), "select count(*) from freshness") == [(0,)]


def test_on_the_local_server_the_reader_can_make_nothing_and_enter_nothing_else(tmp_path):
    server = LocalPostgres(tmp_path)
    try:
        other = server.url("airflow")
        url = reader_of(Site(server.url("claimwatch"), tmp_path), owns_server=True)
        with pytest.raises(InsufficientPrivilege):
            as_reader(url, "set default_transaction_read_only = off", "create temporary table mine ()")
        with pytest.raises(psycopg2.OperationalError, match="permission denied"):
            as_reader(url.rpartition("/")[0] + "/" + other.rpartition("/")[2], "select 1")
    finally:
        server.stop()
        shutil.rmtree(server.folder.resolve())


@pytest.mark.parametrize(
    ("owner", "kept"),
    [
        (
            "postgresql://o:p@db.example:6432/d?sslmode=require&sslkey=own.key",
            {"host": "db.example", "port": "6432", "sslmode": "require"},
        ),
        ("postgresql://o:p@[::1]:5433/d", {"host": "::1", "port": "5433"}),
        ("postgresql:///d?host=/run/postgresql&password=p", {"host": "/run/postgresql"}),
    ],
)
def test_the_url_keeps_the_way_to_the_server_and_none_of_the_owners_secrets(owner, kept):
    assert libpq_options(_with_login(owner, "r", "s", "d")) == {"user": "r", "password": "s", "dbname": "d", **kept}


def test_the_second_reader_sees_totals_and_nothing_that_could_name_a_member(published):
    url = reader_of(published, summaries=True)
    assert url != reader_of(published)
    whole = "select count(row::text) from reporting.monthly_use as row"
    assert as_reader(url, whole) == published.rows(whole)
    seen = as_reader(
        url, "select table_name, column_name from information_schema.columns where table_schema = 'reporting'"
    )
    assert {"freshness", "quality_check", "provider_anomaly"} <= {view for view, _ in seen}
    personal = {"member_id", "claim_id", "stay_id", "subject_id", "decision_note", "file", "problem"}
    assert not personal & {column for _, column in seen}
    for statement in ("select count(*) from reporting.care_list", "select message from reporting.load_audit"):
        with pytest.raises(InsufficientPrivilege):
            as_reader(url, statement)
