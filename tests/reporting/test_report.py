import re
from html.parser import HTMLParser

import pandas as pd
import pytest

from claimwatch.reporting import charts
from claimwatch.reporting.cells import BLANK, table_cells
from claimwatch.reporting.document import Page, Section, captioned, render
from claimwatch.reporting.pages import Report, models, worklists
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
    assert {*PAGES, "flagged", "Duplicate", "Hit rate among reviewed flags"} <= set(page.texts)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    assert not re.search(r"url\(|@import", html)
    ids = {each for row in plan.rows("select claim_id, member_id from reporting.claim_anomaly") for each in row}
    assert not ids & set(re.split(r"[\s,;]+", " ".join(page.texts))) and "the family" not in html


def test_decided_rows_give_up_their_places(plan):
    top = plan.value("select claim_id from reporting.claim_anomaly where rank = 1")
    with plan.connect() as db:
        record(db, [Entry("", "claim", top, "confirmed"), Entry("", "stay", "LAST-STAY", "contacted")], "ana")
        sections = list(worklists.sections(Report(db, True, 1)))
    tables = {table.attrs.get("caption"): table for section in sections for table in section.tables}
    assert len(tables["Highest scores"]) == 1 and top not in list(tables["Highest scores"]["claim_id"])
    assert {"provider_id", "excess $", "flag"} <= set(tables["Highest scores"])
    assert "LAST-STAY" not in render("", "", [Page("", sections)])


def test_ids_are_shown_on_request_and_as_text(published):
    page = Parsed(report(published, with_ids=True))
    assert {LONG_ID, MARKUP, "LAST-STAY"} <= set(page.texts)
    assert "script" not in page.tags


def test_a_blocked_files_name_is_shown_only_with_ids(plan):
    deliver(plan, "2024-01-02", [line("C1", start="not a date")], suffix="_P7731")
    with pytest.raises(Exception, match="medical_claim"):
        plan.run("claims", "2024-01-02")
    assert {"blocked", "2024-01-02/medical_claim_P7731.csv"} <= set(Parsed(report(plan, with_ids=True)).texts)
    html = report(plan)
    assert {"blocked", "2024-01-02"} <= set(Parsed(html).texts) and "_P7731" not in html
    assert plan.rows("select action, subject from reporting.audit_log order by audit_id")[-2:] == [
        ("report", "with ids"),
        ("report", "without ids"),
    ]


def test_a_card_counts_only_the_features_that_a_baseline_uses(published):
    with published.connect() as db:
        cards = {section.title: section for section in models.sections(Report(db, False, 1))}
    [lace] = [card for card in cards.values() if "In use: LACE" in card.text]
    assert 1 <= int(lace.facts["Features"]) <= 4


def test_bars_keep_the_ends_of_long_labels():
    labels = [f"diagnosis: {'disorders of the heart and ' * 3}{end}" for end in ("lungs", "veins")]
    shown = charts.bars("", labels, [2, 1]).axes[0].get_yticklabels()
    assert [label.get_text().replace("\n", " ") for label in shown] == labels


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
