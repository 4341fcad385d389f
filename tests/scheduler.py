"""A real Airflow for a site, started by `claimwatch up` and driven through its REST API."""

import json
import re
import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import httpx

from claimwatch.services.local import free_port
from claimwatch.services.postgres import LocalPostgres
from tests.site import Site

NIGHTLY = "claimwatch_nightly"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def eventually(probe, seconds=1200):
    """The first true answer of `probe`. The limit is only there to end a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(1)
    return answer


@dataclass
class Airflow:
    site: Site
    url: str
    user: str
    password: str

    @cached_property
    def client(self):
        """An HTTP client that is logged in."""
        client = httpx.Client(base_url=self.url, timeout=300, trust_env=False)
        token = client.post("/auth/token", json={"username": self.user, "password": self.password})
        client.headers["Authorization"] = f"Bearer {token.raise_for_status().json()['access_token']}"
        return client

    def api(self, method, path, **body):
        response = self.client.request(method, f"/api/v2/{path}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def trigger(self, dag=NIGHTLY, logical_date=None, **conf):
        """Start a run, and return its id."""
        return self.api("POST", f"dags/{dag}/dagRuns", logical_date=logical_date, conf=conf)["dag_run_id"]

    def backfill(self, first, last, **options):
        dates = {"from_date": f"{first}T00:00:00Z", "to_date": f"{last}T23:59:00Z"}
        return self.api("POST", "backfills", dag_id=NIGHTLY, **dates, **options)

    def finished(self, count, dag=NIGHTLY):
        """The DAG's runs, once there are that many and all have ended."""

        def probe():
            runs = self.api("GET", f"dags/{dag}/dagRuns?order_by=id")["dag_runs"]
            return len(runs) >= count and all(run["state"] in ("success", "failed") for run in runs) and runs

        return eventually(probe)

    def tasks(self, run_id, dag=NIGHTLY):
        found = self.api("GET", f"dags/{dag}/dagRuns/{run_id}/taskInstances?limit=100")["task_instances"]
        return {task["task_id"]: task for task in found}

    def path(self, run, task):
        return f"dags/{run['dag_id']}/dagRuns/{run['dag_run_id']}/taskInstances/{task}"

    def last_line(self, run, task):
        """Of the log of a task's last try, apart from the marks by which the UI folds it."""
        attempt = self.api("GET", self.path(run, task))["try_number"]

        def probe():
            lines = [line["event"] for line in self.api("GET", f"{self.path(run, task)}/logs/{attempt}")["content"]]
            # A task's state is set before its callbacks run. The last of those is followed by one more mark.
            return lines[-3::2] == ["::endgroup::"] * 2 and not lines[-2].startswith("Retry policy") and lines[-2]

        return eventually(probe, seconds=300)

    def log_in(self, page, path=""):
        """Log a Playwright page in through the form."""
        page.goto(self.url + path)
        page.fill("input[name=username]", self.user)
        page.fill("input[name=password]", self.password)
        page.click("button[type=submit]")
        page.wait_for_url(lambda url: "/auth/" not in url)


@contextmanager
def running_airflow(site, *, paused=False, options=None, **variables):
    """Unless the DAGs start paused, today's nightly run begins at once. `options` are Airflow's, by section."""
    options = {"core": {}} | (options or {})
    options["core"] = options["core"] | {"dags_are_paused_at_creation": paused}
    variables["CLAIMWATCH_OPERATIONS__AIRFLOW_OPTIONS"] = json.dumps(options)
    try:
        started = site.cli("up", "--port", free_port(), **variables)
        assert started.returncode == 0, started.stderr
        yield Airflow(site, *re.findall(r"^\w+: +(\S+)$", started.stdout, re.MULTILINE))
    finally:
        site.cli("down")
        shutil.rmtree(LocalPostgres(site.settings.home).folder.resolve(), ignore_errors=True)


@contextmanager
def browser_page(time_zone="UTC"):
    """A page in the Chromium on PATH."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1500, "height": 1000}, locale="en-US", timezone_id=time_zone)
        page.set_default_timeout(300_000)
        yield page
        browser.close()
