import json
import os
import secrets
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from claimwatch.reporting.contacts import Contact, record_contact
from claimwatch.reporting.dashboards import write_dashboards
from claimwatch.reporting.reviews import Entry, record
from claimwatch.services.local import free_port
from claimwatch.warehouse.connection import libpq_options
from tests.reporting.small_worklists import MARKUP
from tests.reporting.test_reader import as_reader, reader_of
from tests.scheduler import browser_page, eventually

# Superset 6.1 fails with later releases of Flask-Caching, and imports libraries that it does not ask for.
SUPERSET = ["apache-superset>=6.1,<6.2", "flask-caching==2.3.1", "cachetools", "rich", "psycopg2-binary"]
TITLES = ("Payment integrity", "Care management", "Cost and use", "Pipeline health")


@pytest.mark.parametrize("has_members", [True, False])
def test_each_reader_can_run_its_charts_and_the_file_has_no_password(published, tmp_path, has_members):
    url = reader_of(published, summaries=not has_members)
    with published.connect() as db:
        path = write_dashboards(db, tmp_path / "d.zip", url, "claims", has_members=has_members, has_password=False)
    assert libpq_options(url)["password"].encode() not in path.read_bytes()
    with ZipFile(path) as archive:
        files = [json.loads(archive.read(name)) for name in archive.namelist()]
    assert sum("dashboard_title" in file for file in files) == (4 if has_members else 2)
    views = {file["uuid"]: file["table_name"] for file in files if "table_name" in file}
    queries = []
    for chart in (file for file in files if "slice_name" in file):
        params = chart["params"]
        groups = [each for each in (params.get("x_axis"), *params.get("groupby", ())) if each]
        shown = [*groups, *params.get("all_columns", ()), *params.get("metrics", ()), params.get("metric")]
        columns = [each if isinstance(each, str) else each["sqlExpression"] for each in shown if each]
        where = " and ".join(each["sqlExpression"] for each in params["adhoc_filters"])
        grouping = f"group by {', '.join(columns[: len(groups)])}" if groups else ""
        queries.append(f"select {', '.join(columns)} from {views[chart['dataset_uuid']]} where {where} {grouping}")
    assert len(queries) > 10 and as_reader(url, *queries) is not None


@contextmanager
def superset(folder, bundle):
    """A Superset of its own that has imported the bundle twice. SUPERSET_VENV saves installing it."""
    venv, port, password = Path(os.environ.get("SUPERSET_VENV", folder / "venv")), free_port(), secrets.token_hex(8)
    if not venv.exists():
        uv = os.environ.get("UV") or shutil.which("uv")
        subprocess.run([uv, "venv", "--python", "3.11", venv], check=True)
        subprocess.run([uv, "pip", "install", "--python", venv / "bin" / "python", *SUPERSET], check=True)
    own = {"SUPERSET_HOME": str(folder), "SUPERSET_SECRET_KEY": secrets.token_hex(32), "PYTHONPATH": ""}
    options = {"env": os.environ | own, "cwd": folder}
    admin = ["--username", "admin", "--firstname", "a", "--lastname", "a", "--email", "a@example.com"]
    load = ["import-dashboards", "--path", bundle, "--username", "admin"]
    for arguments in (["db", "upgrade"], ["fab", "create-admin", *admin, "--password", password], ["init"], load, load):
        done = subprocess.run([venv / "bin" / "superset", *arguments], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr[-3000:]
    address = f"http://127.0.0.1:{port}"

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/health", trust_env=False).is_success

    with subprocess.Popen(
        [venv / "bin" / "superset", "run", "--port", str(port), "--with-threads"], **options
    ) as server:
        try:
            eventually(is_up)
            yield address, password
        finally:
            server.terminate()


@pytest.mark.slow
def test_a_real_superset_imports_the_dashboards_and_draws_every_chart(plan, tmp_path):
    with plan.connect() as db:
        record_contact(db, Contact("P1", "reached"), "ana", plan.settings.care)
        record(db, [Entry("here", "claim", "REPEAT", "confirmed")], "ana")
    assert plan.cli("dashboards", "--out", tmp_path / "d.zip", "--with-password").returncode == 0
    with superset(tmp_path, tmp_path / "d.zip") as (address, password), browser_page() as page:
        page.set_viewport_size({"width": 1400, "height": 2200})
        page.goto(f"{address}/login/")
        page.fill("#username", "admin")
        page.fill("#password", password)
        page.press("#password", "Enter")
        page.wait_for_url(lambda url: "/login" not in url)
        boards = page.request.get(f"{address}/api/v1/dashboard/").json()["result"]
        assert sorted(board["dashboard_title"] for board in boards) == sorted(f"{title}: claims" for title in TITLES)
        answers = []
        page.on("response", lambda response: "/chart/data" in response.url and answers.append(response.status))
        for board in boards:
            charts = page.request.get(f"{address}/api/v1/dashboard/{board['id']}/charts").json()["result"]
            answers.clear()
            page.goto(f"{address}{board['url']}")
            eventually(lambda: page.wait_for_timeout(2000) or len(answers) >= len(charts))  # noqa: B023
            page.wait_for_timeout(5000)
            page.screenshot(path=tmp_path / f"{board['dashboard_title']}.png")
            assert set(answers) == {200} and page.locator(".ant-alert-error").count() == 0
            if board["dashboard_title"].startswith("Payment"):
                assert MARKUP in page.locator("td").all_inner_texts()
