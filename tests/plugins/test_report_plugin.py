import json
import subprocess
import sys

import httpx
import pytest

from claimwatch.bundle import PLUGINS
from tests.reporting.small_worklists import LONG_ID, MARKUP, publish_small_plan
from tests.scheduler import browser_page, running_airflow

PAGES = ("", "overview", "worklists", "models", "monitoring")
# Airflow's own API application with the plugin loaded, called in memory. It reads its settings on import, so it
# gets a process of its own.
ASK_ANONYMOUSLY = """
import json
from airflow.api_fastapi.app import create_app
from fastapi.testclient import TestClient

app = create_app("core")
[plugin] = [route.app for route in app.routes if getattr(route, "path", None) == "/claimwatch"]
paths = {route.path.format(page="worklists") for route in plugin.routes} | {"/docs", "/openapi.json"}
answers = {path: TestClient(app).get(f"/claimwatch{path}", follow_redirects=False).status_code for path in paths}
print(json.dumps(answers))
"""


def test_every_route_refuses_an_anonymous_request(site):
    airflow = {
        "AIRFLOW_HOME": str(site.folder / "airflow"),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(PLUGINS),
        "AIRFLOW__API_AUTH__JWT_SECRET": "s" * 64,
    }
    command = [sys.executable, "-c", ASK_ANONYMOUSLY]
    done = subprocess.run(command, env=site.environment | airflow, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout.splitlines()[-1])
    assert answers == dict.fromkeys(["/", "/worklists", "/docs", "/openapi.json"], 401)


@pytest.mark.slow
def test_a_browser_logs_in_and_opens_each_page(site):
    publish_small_plan(site)
    with running_airflow(site, paused=True) as airflow, browser_page() as page:
        with httpx.Client(base_url=airflow.url, trust_env=False) as anonymous:
            assert {anonymous.get(f"/claimwatch/{name}").status_code for name in PAGES} == {401}
        assert airflow.client.get("/claimwatch/worklists").headers["cache-control"] == "no-store"
        assert airflow.client.get("/claimwatch/nonsense").status_code == 404

        dialogs = []
        page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
        airflow.log_in(page)
        page.locator("a[href$='plugin/claimwatch']").first.click()
        frame = page.frame_locator("iframe")
        for title in ("Overview", "Models", "Monitoring", "Worklists"):
            frame.locator("nav").get_by_text(title).click()
            frame.get_by_role("heading", name=title, level=1).wait_for()
            page.screenshot(path=site.folder / f"{title}.png")
        assert {LONG_ID, MARKUP} <= set(frame.locator("td").all_inner_texts())
        assert dialogs == []
