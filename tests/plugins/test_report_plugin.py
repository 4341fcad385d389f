import json
import re
import secrets
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import httpx
import pytest

from claimwatch.bundle import PLUGINS
from tests.reporting.small_worklists import LONG_ID, MARKUP, publish_small_plan
from tests.scheduler import browser_page, running_airflow

# Airflow's own API application with the plugin loaded, called in memory. It reads its settings on import, so it
# gets a process of its own.
ASK_ANONYMOUSLY = """
import json
from airflow.api_fastapi.app import create_app
from fastapi.testclient import TestClient

app = create_app("core")
[plugin] = [route.app for route in app.routes if getattr(route, "path", None) == "/claimwatch"]
asked = {(*route.methods, route.path.format(page="queue", action="decide")) for route in plugin.routes}
answers = {}
for method, path in asked | {("GET", "/docs"), ("GET", "/openapi.json")}:
    answer = TestClient(app).request(method, f"/claimwatch{path}", follow_redirects=False)
    answers[path] = [answer.status_code, answer.headers.get("location", "").partition("?")[0]]
print(json.dumps(answers))
"""
FAB = "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager"


def test_every_page_sends_a_stranger_to_the_login_and_no_form_is_taken(site):
    airflow = {
        "AIRFLOW_HOME": str(site.folder / "airflow"),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(PLUGINS),
        "AIRFLOW__API_AUTH__JWT_SECRET": "s" * 64,
    }
    command = [sys.executable, "-c", ASK_ANONYMOUSLY]
    done = subprocess.run(command, env=site.environment | airflow, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout.splitlines()[-1])
    assert answers.pop("/decide") == [401, ""]
    assert answers == {path: [303, "/auth/login"] for path in ("/", "/queue", "/docs", "/openapi.json")}


@pytest.mark.slow
def test_a_browser_works_a_flag_and_a_call_and_both_outlast_a_restart(site, postgres):
    publish_small_plan(site)
    with running_airflow(site, paused=True) as airflow, browser_page() as page:
        assert airflow.client.get("/claimwatch/queue").headers["cache-control"] == "no-store"
        dialogs = []
        page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
        airflow.log_in(page, "/claimwatch/calls")
        page.get_by_role("heading", name="Call list").wait_for()

        page.goto(airflow.url)
        page.locator("a[href$='plugin/claimwatch']").first.click()
        frame = page.frame_locator("iframe")
        frame.get_by_role("link", name="REPEAT").click()
        frame.get_by_label("Overpaid").fill("45")
        frame.get_by_label("Overpaid").press("Enter")
        frame.get_by_label("Note").fill(MARKUP)
        page.screenshot(path=site.folder / "Claim.png")
        frame.get_by_role("button", name="Confirm").click()
        frame.get_by_text("Recorded: confirmed.").wait_for()

        frame.locator("nav").get_by_text("Calls").click()
        frame.get_by_role("link", name="P4", exact=True).click()
        frame.get_by_label("Assignee").fill("night team")
        frame.get_by_role("button", name="No answer").click()
        frame.get_by_text("Off the list until 2024-01-03.").wait_for()

        for title in ("Overview", "Models", "Monitoring", "Providers", "Worklists"):
            frame.locator("nav").get_by_text(title).click()
            frame.get_by_role("heading", name=title, level=1).wait_for()
        assert {LONG_ID, MARKUP} <= set(frame.locator("td").all_inner_texts())
        assert dialogs == []

    postgres.stop()
    postgres.url("postgres")
    decided = "select claim_id, decision, decided_by, decision_note from reporting.claim_anomaly where decision != ''"
    assert site.rows(decided) == [("REPEAT", "confirmed", "admin", MARKUP)]
    assert site.rows("select identified_amount from reporting.recovery") == [(45,)]
    called = "select member_id, outcome, assignee, recorded_by from reporting.contact"
    assert site.rows(called) == [("P4", "no answer", "night team", "admin")]
    assert ("P4",) not in site.rows("select member_id from reporting.care_list")
    with running_airflow(site, paused=True) as airflow:
        assert ">no answer<" in airflow.client.get("/claimwatch/calls").text
        assert ">confirmed<" in airflow.client.get("/claimwatch/queue").text


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("flask_appbuilder"), reason="needs the dependency group fab")
def test_under_the_fab_auth_manager_each_role_gets_only_its_rights(site):
    publish_small_plan(site)
    rights = {"CLAIMWATCH_WEB__SEE_MEMBERS": '["role:User"]', "CLAIMWATCH_WEB__DECIDE": '["user:op"]'}
    with running_airflow(site, paused=True, options={"core": {"auth_manager": FAB}}, **rights) as airflow:
        answers, password = {}, secrets.token_hex(8)
        for role in ("Public", "Viewer", "User", "Op"):
            login = role.lower()
            person = ["-u", login, "-f", "A", "-l", role, "-e", f"{login}@example.com", "-p", password, "-r", role]
            made = site.cli("airflow", "users", "create", *person)
            assert made.returncode == 0, made.stderr
            client = replace(airflow, user=login, password=password).client
            pages = [client.get(f"/claimwatch/{page}") for page in ("overview", "queue", "calls")]
            answers[role] = [page.status_code for page in pages]
            if pages[2].is_success:
                member = client.get("/claimwatch/" + re.search(r"member\?key=[\w-]+", pages[2].text)[0]).text
                token = re.search(r'action="contact">\s*<input[^>]*value="([^"]+)"', member)
                form = {"token": token[1] if token else "", "outcome": "reached"}
                answers[role].append(client.post("/claimwatch/contact", data=form).status_code)
        assert answers == {
            "Public": [403, 403, 403],
            "Viewer": [200, 403, 403],
            "User": [200, 200, 200, 403],
            "Op": [200, 200, 200, 303],
        }
        assert site.rows("select recorded_by from reporting.contact") == [("op",)]
        stranger = httpx.get(f"{airflow.url}/claimwatch/queue", trust_env=False, follow_redirects=True)
        assert stranger.url.path.startswith("/auth/login")
