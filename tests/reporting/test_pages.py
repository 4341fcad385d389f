"""The pages for working the lists, called in memory. The plugin's tests put them behind Airflow's login."""

import html
import re

import pytest
from fastapi import Request
from fastapi.testclient import TestClient

from claimwatch.web import lists
from claimwatch.web.app import build_app
from claimwatch.web.visit import User
from tests.plan import deliver, line
from tests.reporting.small_worklists import LONG_ID, MARKUP
from tests.reporting.test_report import Parsed


@pytest.fixture(autouse=True)
def rights(monkeypatch):
    monkeypatch.setenv("CLAIMWATCH_WEB__SEE_MEMBERS", '["user:auditor"]')
    monkeypatch.setenv("CLAIMWATCH_WEB__DECIDE", '["role:analyst"]')


def browser(site, login="ana", role="Analyst"):
    def user_of(request: Request):
        return User(login, [role])

    return TestClient(build_app(user_of, lambda settings: site.url))


def follow(client, page, text):
    """Open the first link with this text."""
    [address, *_] = re.findall(rf'href="([^"]+)"[^>]*>{re.escape(html.escape(text))}</a>', page.text)
    return client.get(html.unescape(address)).raise_for_status()


def submit(client, page, action, headers=None, **fields):
    token = re.search(rf'action="{action}">\s*<input type="hidden" name="token" value="([^"]+)"', page.text)[1]
    return client.post(action, data={"token": token, **fields}, headers=headers)


def texts(page):
    return set(Parsed(page.text).texts)


def test_a_flag_is_worked_from_the_queue_under_the_users_login(plan):
    client = browser(plan)
    claim = follow(client, client.get("queue?setting=professional"), "REPEAT")
    assert {"Related claim", "ORIGINAL", "Duplicate", "Received", "Flagged"} <= texts(claim)
    assert claim.text.count('<tbody class="offending">') == 1

    wrong = submit(client, claim, "decide", decision="confirmed", amount="9,000", note="keep these words")
    assert wrong.status_code == 409 and "more than the claim was paid" in wrong.text
    assert "keep these words" in texts(wrong)
    queue = submit(client, claim, "decide", decision="confirmed", amount="$45", note=MARKUP)
    assert queue.url.params["setting"] == "professional" and "Recorded: confirmed." in texts(queue)
    assert plan.rows("select claim_id, identified_amount, decided_by from reporting.recovery") == [
        ("REPEAT", 45, "ana")
    ]

    again = follow(client, queue, "REPEAT")
    assert "script" not in Parsed(again.text).tags | Parsed(queue.text).tags
    submit(client, again, "decide", decision="reopened").raise_for_status()
    assert plan.value("select count(*) from reporting.claim_queue where claim_id = 'REPEAT'") == 1


def test_a_page_that_is_out_of_date_decides_nothing(plan):
    ana, ben = browser(plan), browser(plan, "ben")
    hers, his = (follow(client, client.get("queue"), "REPEAT") for client in (ana, ben))
    submit(ana, hers, "decide", decision="confirmed")
    late = submit(ben, his, "decide", decision="dismissed")
    assert late.status_code == 409 and "By ana" in late.text

    before = follow(ana, ana.get("queue"), LONG_ID)
    deliver(plan, "2024-01-02", [line(LONG_ID, "P1", "2023-12-01", paid=45_000)])
    plan.run("claims", "2024-01-02")
    replaced = submit(ana, before, "decide", decision="confirmed")
    assert "replaced or voided while" in replaced.text and {"Restated", "Received"} <= texts(replaced)
    assert plan.rows("select subject_id, decision from reporting.review") == [("REPEAT", "confirmed")]


def test_a_call_is_worked_from_the_list(plan):
    client = browser(plan)
    member = follow(client, client.get("calls?kind=discharge"), "P4")
    assert {"LAST-STAY", "Timeline", "M-P4"} <= texts(member)
    assert "Recorded: assigned." in texts(submit(client, member, "contact", outcome="", assignee="ben"))
    assert "1 to 1 of 1" in client.get("calls?assignee=ben").text
    assert submit(client, member, "contact", outcome="reached", next_on="soon").status_code == 409
    submit(client, member, "contact", outcome="reached", assignee="", next_on="2024-01-09").raise_for_status()
    assert plan.rows("select outcome, assignee, is_follow_up from scores.last_contact") == [("reached", "ben", True)]
    assert "Nothing matches" in client.get("calls?assignee=ben").text
    assert "Reopen" in texts(submit(client, member, "decide", decision="dismissed"))


def test_seeing_members_and_deciding_are_separate_rights(published):
    ana, auditor, viewer = (
        browser(published),
        browser(published, "auditor", "Viewer"),
        browser(published, "v", "Viewer"),
    )
    claim = follow(ana, ana.get("queue"), "REPEAT")
    for page in ("queue", "calls", "providers", "worklists", str(claim.url)):
        assert viewer.get(page).status_code == 403
    assert viewer.post("find", data={"id": "P4"}).status_code == 403
    assert "Overview" in texts(viewer.get("/")) and "Queue" not in texts(viewer.get("/"))

    seen = auditor.get(claim.url)
    assert "ORIGINAL" in texts(seen) and 'action="decide"' not in seen.text
    assert submit(auditor, claim, "decide", decision="confirmed").status_code == 403
    assert published.rows("select * from reporting.review") == []


def test_a_form_works_only_for_its_user_and_from_this_site(published):
    ana = browser(published)
    claim = follow(ana, ana.get("queue"), "REPEAT")
    refused = [
        submit(browser(published, "ben"), claim, "decide", decision="confirmed"),
        submit(ana, claim, "decide", {"Sec-Fetch-Site": "same-site"}, decision="confirmed"),
        ana.post("decide", data={"decision": "confirmed"}),
        ana.post("decide", data={"decision": "confirmed", "token": claim.url.params["key"]}),
    ]
    assert {response.status_code for response in refused} == {403}
    assert published.rows("select * from reporting.review") == []


def test_every_link_opens_and_none_holds_an_id(published):
    client = browser(published)
    pages = [client.get(name) for name in ("queue", "calls", "providers")]
    pages += [client.post("find", data={"id": each}) for each in (MARKUP, "M-P4", "=1+1")]
    addresses = {address for page in pages for address in Parsed(page.text).addresses if "key=" in address}
    assert {address.partition("?")[0] for address in addresses} == {"claim", "member", "provider"}
    assert not any(each in address for address in addresses for each in (LONG_ID, "REPEAT", "script"))
    assert not any("None" in texts(page) for page in pages)
    for address in addresses:
        opened = Parsed(client.get(address).raise_for_status().text)
        assert "script" not in opened.tags and "None" not in opened.texts


def test_filters_and_paging(published, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_ROWS", 1)
    client = browser(published)
    first = client.get("queue?least=1000")
    second = follow(client, first, "Next →")
    assert LONG_ID in texts(first) and MARKUP in texts(second) and "2 to 2 of 2" in second.text
    assert "REPEAT" in texts(client.get("queue?kind=Duplicate")) & texts(client.get("queue?provider=%3D1%2B1"))
    assert 'href="models?top=3"' in client.get("overview?top=3").text


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("queue?page=999999999&least=x&source=none&kind=%00'", 200),
        ("calls?page=-1&group=%C3%A9", 200),
        ("claim?key=cut", 404),
        ("member", 404),
        ("docs", 404),
    ],
)
def test_odd_addresses(published, address, status):
    assert browser(published).get(address).status_code == status


def test_an_empty_warehouse(site):
    assert all("Nothing is published yet" in browser(site).get(page).text for page in ("/", "calls", "providers"))
