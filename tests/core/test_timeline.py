"""One past for every scorer, and the day whose enrolment makes the lists."""

import re
from datetime import date

import pandas as pd
import pytest

from claimwatch.bundle import PACKAGE, SQL
from claimwatch.core.timeline import in_force, read_versions
from claimwatch.scorers import every_scorer
from claimwatch.warehouse.statements import execute
from tests.pipeline.small_plan import MEMBERS, stays
from tests.plan import deliver, line, span

VERSION_DATES = r"\b(known_on|replaced_on|delivered_on|valid_from|valid_to)\b|(?<!model\.)\bdated_on\b"
VERSIONED = r"\b(core\.(claim|claim_line|member|member_year|drug_fill|member_versions)|ledger\.(live_)?file)\b"
PASSED_ON = r"^ +(\w+\.)?valid_(from|to),?$"
CLAIMS = "select claim_id, paid_amount, valid_from, valid_to from :versions"


def test_no_scorer_reads_the_dates_of_a_version():
    code = {path: path.read_text() for path in (PACKAGE / "scorers").rglob("*.py")}
    named = {name for text in code.values() for name in re.findall(r"\"([\w/]+\.sql)\"", text)}
    paths = [*(SQL / name for name in named), *SQL.glob("rules/*.sql")]
    queries = {path: re.sub(PASSED_ON, "", path.read_text(), flags=re.M) for path in paths}
    found = [path.name for path, text in (code | queries).items() if re.search(f"{VERSION_DATES}|{VERSIONED}", text)]
    assert len(queries) > 10
    assert found == []


def known(snapshot, day):
    versions = read_versions(snapshot, "claim", CLAIMS)
    rows = versions[in_force(versions, pd.Timestamp(day).to_datetime64())]
    return sorted(zip(rows["claim_id"], rows["paid_amount"], strict=True))


def test_a_first_delivery_that_corrects_the_history_leaves_one_past(site):
    deliver(site, None, [line(name, start="2023-03-01") for name in ("kept", "mended", "renamed", "later")], [span()])
    renamed = line("new id", start="2023-03-01", paid=70, claim_frequency_code=7, original_claim_id="renamed")
    deliver(site, "2024-01-01", [line("mended", start="2023-03-01", paid=80), renamed])
    deliver(site, "2024-02-01", [line("later", start="2023-03-01", paid=60), line("late", start="2023-03-01")])
    with site.snapshot("claims") as snapshot:
        past = [("kept", 100), ("later", 100), ("mended", 80), ("new id", 70)]
        assert known(snapshot, "2023-06-01") == known(snapshot, "2024-01-31") == past
        assert known(snapshot, "2024-02-01") == [past[0], ("late", 100), ("later", 60), *past[2:]]
        arrivals = """
            select (claim).claim_id from core.claim_arrivals('claims', :as_of, null) order by arrival desc limit 1
        """
        assert execute(snapshot.db, arrivals, **snapshot.params).scalar() == "late"


def test_each_table_s_first_delivery_is_its_history_whichever_came_first(new_site):
    lines = list(stays("H", date(2021, 6, 1), 105, every=9))
    members = [span(f"P{n}", birth_date=f"19{40 + n}-05-17") for n in range(MEMBERS)]
    models = []
    for claims_on, roster_on in (
        ("2024-01-03", "2024-01-03"),
        ("2024-01-03", "2024-01-02"),
        ("2024-01-02", "2024-01-03"),
    ):
        site = new_site()
        deliver(site, claims_on, lines)
        deliver(site, roster_on, spans=members)
        site.run("claims", "2024-01-03")
        models.append(site.rows("select distinct model_id from reporting.publication order by 1"))
    assert models[0] == models[1] == models[2]
    assert len(models[0]) == len(every_scorer()) and (None,) not in models[0]


def everyone(end):
    return [span(f"P{number}", end=end) for number in range(20)]


@pytest.mark.parametrize(
    ("delivered_on", "spans", "expected"),
    [
        pytest.param(None, everyone(None), "2024-01-15", id="open spans"),
        pytest.param(None, [*everyone("2023-12-31"), span("one more")], "2023-12-31", id="a roster behind the claims"),
        pytest.param(None, everyone("2023-06-30"), "2023-11-14", id="far behind"),
        pytest.param(None, [*everyone(None), span("left", end="2024-01-31")], "2024-02-01", id="an end after them"),
        pytest.param("2024-02-10", everyone(None), "2024-02-10", id="a roster delivered after them"),
        pytest.param(None, everyone("2024-12-31"), "2024-03-01", id="never past the as-of date"),
    ],
)
def test_the_enrolment_date(site, delivered_on, spans, expected):
    deliver(site, None, [line("C", start="2024-01-15")])
    deliver(site, delivered_on, spans=spans)
    with site.snapshot("claims", "2024-03-01") as snapshot:
        assert str(snapshot.enrolment_date) == expected


def test_the_marker_of_a_full_resend_is_no_new_table_to_train_on(site):
    deliver(site, "2024-02-01", [line("A")], [span()])
    deliver(site, "2024-02-10", [line("A")], full=True)
    with site.snapshot("claims", "2024-02-20") as snapshot:
        assert str(snapshot.month_begun) == "2024-02-01"
