import pytest

from claimwatch.errors import UsageError
from claimwatch.pipeline import Step
from claimwatch.pipeline.forgetting import forget
from claimwatch.reporting.contacts import Contact, record_contact
from claimwatch.reporting.reviews import Entry, record
from claimwatch.synthetic import generate
from tests.pipeline.small_plan import FIRST, first_delivery
from tests.plan import admission, deliver, line, span

GONE = "ZZGONE"


def tables_with(site, pattern):
    tables = site.rows(
        "select schemaname || '.' || tablename from pg_tables"
        " where schemaname not in ('pg_catalog', 'information_schema') and tablename != 'model'"
    )
    each = (f"select '{name}' from {name} as row where cast(row as text) ~ :pattern" for (name,) in tables)
    return {name for (name,) in site.rows(" union ".join(each), pattern=pattern)}


def erase(site, member, source=None):
    with site.connect() as db:
        return forget(db, site.settings, member, source)


def theirs(tag, day):
    return [
        admission(f"{GONE}-STAY-{tag}", GONE, day, day),
        *(line(f"{GONE}-TWICE-{tag}-{n}", GONE, day, paid=900) for n in (1, 2)),
        line(f"{GONE}-BAD-{tag}", GONE, day),
        line(f"{GONE}-BAD-{tag}", GONE, day, number=2, paid="no number"),
    ]


def test_a_forgotten_member_is_in_no_table_and_later_loads_leave_them_out(site):
    first_delivery(site)
    deliver(site, FIRST, theirs("A", "2023-12-20"), [span(GONE)], suffix="_more")
    site.run("claims", FIRST)
    with site.connect() as db:
        record_contact(db, Contact(GONE, "reached"), "ana", site.settings.care)
        decisions = [Entry("", "claim", f"{GONE}-TWICE-A-2", "confirmed"), Entry("", "member", GONE, "dismissed")]
        record(db, decisions, "ana")
    assert {"ledger.rejected_row", "scores.review", "scores.contact", "core.claim_line"} <= tables_with(site, GONE)
    others = f"select count(*), sum(paid_amount) from reporting.claim_anomaly where member_id != '{GONE}'"
    before = site.rows(others)

    assert erase(site, f"M-{GONE}")[0] == "claims"
    assert tables_with(site, GONE) == set()
    assert site.rows(others) == before
    assert site.value("select coalesce(max(position), 0) = count(*) from reporting.claim_queue")
    assert site.rows("select action, source, row_count > 10 from reporting.audit_log") == [("forget", "claims", True)]
    site.run("claims", FIRST)
    assert site.value("select max(rank) = count(*) from reporting.claim_anomaly")

    deliver(
        site, "2024-01-02", [*theirs("B", "2023-12-28"), *(line(f"N{n}", "P1", FIRST) for n in range(4))], [span(GONE)]
    )
    # The quarantine keeps no cells of a file with names, but it does keep whose row it was.
    named = [span(GONE, start="never", last_name="X"), span("P1"), span("P2")]
    deliver(site, "2024-01-02", spans=named, suffix="_named")
    assert site.run("claims", "2024-01-02").status == "published"
    assert tables_with(site, GONE) == set()
    assert site.value(others.replace(", sum(paid_amount)", "")) == before[0][0] + 4
    assert erase(site, GONE) == ("claims", 0)
    with pytest.raises(UsageError, match="No source has this member"):
        erase(site, "MISTYPED")


def test_rows_that_name_only_an_admission_go_too_also_when_they_are_loaded_again(site):
    generate(site.inbox, "mimic4", 0.0002)
    site.run("mimic4", through=Step.AGGREGATE)
    [(member, stay)] = site.rows("select member_id, admission_id from raw.mimic4_admission limit 1")
    ids = rf"[(,]({member}|{stay})[,)]"
    assert "raw.mimic4_diagnosis" in tables_with(site, ids)
    erase(site, member)
    assert tables_with(site, ids) == set()

    (site.inbox / "mimic4").rename(site.inbox / "first")
    site.put("mimic4/2026-06-01", site.inbox / "first")
    site.run("mimic4", through=Step.AGGREGATE)
    assert site.value("select count(distinct file_id) from raw.mimic4_diagnosis") == 2
    assert tables_with(site, ids) == set()


def test_an_id_that_is_also_another_members_plan_id_erases_nobody(site):
    deliver(site, FIRST, [line("A", "7", "2023-12-01")], [span("7", member_id="1002"), span("1002")])
    site.run("claims", FIRST, Step.AGGREGATE)
    with pytest.raises(UsageError, match="2 members have this id"):
        erase(site, "1002")
    assert site.value("select count(*) from core.member") == 2
