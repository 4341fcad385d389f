"""Building only what changed gives what a whole build gives, and no delivery changes what was known before it."""

import shutil
from datetime import date

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from claimwatch.core.build import build
from claimwatch.core.inputs import BuildInputs
from claimwatch.ingest import ledger
from claimwatch.sources import declared
from claimwatch.warehouse.statements import execute
from tests.plan import deliver, line, span

DAYS = [None, "2024-02-01", "2024-03-01", "2024-04-01", "2024-05-01"]
TABLES = "ledger.file, ledger.rejected_row, raw.medical_claim, raw.eligibility, core.build"


def drawn_line(random, family):
    odd = random.random() < 0.4
    stay = {"bill_type_code": "111", "discharge_disposition_code": random.choice(["01", "20", "30", "50", "62"])}
    return line(
        family + random.choice("ABC"),
        member=family + random.choice("PPPPQ"),
        start=random.choice(["2024-01-05", "2024-01-10", "2024-01-15"] * 9 + ["bad"]),
        paid=random.choice([100, 80, -100, -20, -80, -200] if odd else [100]),
        number=random.choice([1, 1, 2]),
        paid_date=random.choice([None, "2024-01-20", "2024-03-01"]),
        claim_frequency_code=random.choice([1, 7, 8]) if odd else 1,
        original_claim_id=random.choice([None, *(family + name for name in "ABC")]) if odd else None,
        data_source=random.choice([None, "x", "X", "y"]) if int(family) % 5 == 0 else None,
        claim_status="denied" if odd and random.random() < 0.1 else None,
        **stay if int(family) % 4 == 0 else {},
    )


def drawn_span(random, end):
    year, plan = f"202{random.randrange(4)}", random.choice([None, "a", "b"])
    return span(f"{random.randrange(9)}P", f"{year}-01-01", end and f"{year}-{end}", plan=plan)


def steps(random):
    """Deliveries in order, with now and then a change to an earlier one. Many families try many stories at once."""
    lines = []
    for number, newest in enumerate(DAYS):
        for day in [newest, *random.sample(DAYS[: number + 1], random.randint(0, 1))]:
            kept = [row for row in lines if random.random() < 0.8]
            lines = kept + [drawn_line(random, str(random.randrange(40))) for _ in range(50)]
            end = random.choice([None, "01-01", "12-31"])
            spans = [drawn_span(random, end) for _ in range(5)]
            yield (
                day,
                lines,
                spans,
                {"full": bool(day) and random.random() < 0.3, "suffix": random.choice(["", "", "_2", "_sums"])},
            )


def core(db):
    sql = "select claim::text from core.claim as claim union all select member::text from core.member as member"
    sql += " union all select line::text from core.claim_line as line"
    return sorted(execute(db, sql).scalars())


def known_before(db, day):
    sql = """
        select claim_key, known_on, fingerprint, care_setting, case when replaced_on < :day then replaced_on end
        from core.claim where known_on < :day
        union all
        select hashtext(member_id), known_on, fingerprint, null, case when replaced_on < :day then replaced_on end
        from core.member where known_on < :day
        order by 1, 2
    """
    return execute(db, sql, day=day).all()


@pytest.fixture(scope="module")
def site(new_site):
    sums = {"table": "medical_claim", "files": ["medical_claim_sums*"], "rows": "transactions"}
    return new_site(ingest={"max_rejected_share": 1, "mappings": [sums]})


def follow(site, random):
    source = declared("claims", site.settings)
    shutil.rmtree(site.inbox, ignore_errors=True)
    with site.connect() as db:
        execute(db, f"truncate {TABLES}, core.claim")

        def build_both_ways():
            build(BuildInputs(db, source, site.settings, date.max))
            db.commit()
            by_changes = core(db)
            execute(db, "delete from core.build")
            build(BuildInputs(db, source, site.settings, date.max))
            assert by_changes == core(db)
            db.rollback()

        for day, lines, spans, options in steps(random):
            earlier = known_before(db, day or date.min)
            deliver(site, day, lines, spans, **options)
            ledger.ingest(db, source, site.settings)
            build_both_ways()
            assert known_before(db, day or date.min) == earlier
        paths = execute(db, "select path from ledger.file where status = 'loaded' order by path").scalars().all()
        ledger.withdraw(db, "claims", random.choice(paths))
        build_both_ways()


@settings(max_examples=1, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_a_few_histories(site, random):
    follow(site, random)


@pytest.mark.slow
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_many_histories(site, random):
    follow(site, random)
