import re
from html.parser import HTMLParser

import pandas as pd
import pytest

from claimwatch.reporting import charts
from claimwatch.reporting.cells import BLANK, table_cells
from claimwatch.reporting.document import Page, Section, captioned, render
from claimwatch.reporting.report import PAGES, write_report
from claimwatch.reporting.reviews import Entry, record
from tests.plan import deliver, line
from tests.reporting.small_worklists import LONG_ID, MARKUP


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text.strip())


def report(site, **options):
    with site.connect() as db:
        return write_report(db, site.folder / "report.html", **options).read_text()


def test_a_saved_report_is_self_contained_and_names_nobody(plan):
    with plan.connect() as db:
        record(db, [Entry("here", "claim", LONG_ID, "confirmed", note="spoke to the family")], "analyst")
    done = plan.cli("report", "--top", 1000)
    path = plan.settings.home / "reports" / "report.html"
    assert done.stdout == f"{path}\n"
    html = path.read_text()
    page = Parsed(html)
    assert {*PAGES, "confirmed", "Duplicate", "Hit rate among reviewed flags"} <= set(page.texts)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert not re.search(r"url\(|@import", html)
    ids = {each for row in plan.rows("select claim_id, member_id from reporting.claim_anomaly") for each in row}
    assert not ids & set(re.split(r"[\s,;]+", " ".join(page.texts))) and "the family" not in html


def test_ids_are_shown_on_request_and_as_text(published):
    page = Parsed(report(published, with_ids=True))
    assert {LONG_ID, MARKUP, "LAST-STAY"} <= set(page.texts)
    assert "script" not in page.tags


def test_a_blocked_source_shows_with_its_file(plan):
    deliver(plan, "2024-01-02", [line("C1", start="not a date")])
    with pytest.raises(Exception, match="medical_claim"):
        plan.run("claims", "2024-01-02")
    assert {"blocked", "2024-01-02/medical_claim.csv"} <= set(Parsed(report(plan)).texts)


def test_an_empty_warehouse_says_what_to_do(site):
    assert "Nothing is loaded yet" in report(site)


def test_everything_in_a_section_is_escaped():
    table = captioned(pd.DataFrame({MARKUP: [MARKUP], "tier": ['"><script>']}, index=[MARKUP]), MARKUP)
    figure = charts.bars(f'">{MARKUP}', [r"$\nonsense{$"], [1])
    section = Section(MARKUP, MARKUP, [table], [figure], {MARKUP: MARKUP}, [MARKUP], [MARKUP])
    assert not {"script", "svg"} & Parsed(render(MARKUP, MARKUP, [Page(MARKUP, [section])])).tags


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1234567, 2], ["1,234,567", "2"]),
        ([0.5, None, 0.12345], ["0.500", BLANK, "0.123"]),
        ([True, False], ["yes", "no"]),
        (pd.to_datetime(["2024-01-05", None]), ["2024-01-05", BLANK]),
        (["007"], ["007"]),
    ],
)
def test_cells(values, texts):
    [column] = table_cells(pd.DataFrame({"x": values}))
    assert column.texts == texts


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["none"], 2, "no study"),
        (["readmission", "--source", "hhp"], 2, "not hhp"),
        (["readmission"], 1, "None of"),
    ],
)
def test_a_study_that_cannot_run_says_why(site, arguments, code, cause):
    done = site.cli("study", *arguments)
    assert done.returncode == code and cause in done.stderr
