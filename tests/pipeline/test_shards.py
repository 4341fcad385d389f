"""However the work is cut, and however little a night looks at, the rows are those of scoring everyone at once."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from claimwatch.errors import Unavailable
from claimwatch.pipeline import Step, shards
from claimwatch.scorers.readmission import steps as readmission
from tests.plan import admission, deliver, line, span
from tests.published import everything
from tests.site import run_as_admin
from tests.test_rules_of_time import FIRST, FRAIL, MEMBERS, random_claim, random_deliveries

SMALL_SHARDS = {"shard_members": 40}
CORE = ("claim", "claim_line", "member", "claim_chain")
FORGET_WHO_IS_DUE = ("delete from scores.scoring", "update scores.draft set inputs = draft_id")


def stock(site):
    """With claims that rules hit, and corrections that name another member's claim."""
    claims, spans = random_deliveries(1)[FIRST]
    moved = [
        claim | {"claim_id": f"R{n}", "person_id": MEMBERS[-n], "original_claim_id": claim["claim_id"]}
        for n, claim in enumerate(claims[:12])
    ]
    twins = [claim | {"claim_id": f"T{n}"} for n, claim in enumerate(claims[20:26])]
    odd = [line("U1", "not listed", "2023-11-02"), line("U2", "P7", "2023-11-02", diagnosis_code_1="N400")]
    deliver(site, FIRST, claims + [claim | {"claim_frequency_code": 7} for claim in moved] + twins + odd, spans)
    return site


def planned(site, step, day=FIRST):
    site.run("claims", day, Step(step - 1))
    with site.connect() as db:
        return shards.plan(db, site.settings, "claims", day, step)


def run_shard(site, step, number, day=FIRST):
    with site.connect() as db:
        shards.run_shard(db, site.settings, "claims", day, step, number)


def state(site):
    core = {table: sorted(site.rows(f"select own::text from core.{table} as own")) for table in CORE}
    checks = "select check_name, observed, rows_checked from ledger.check_result where stage = 'aggregated' order by 1"
    return everything(site) | core | {"checks": site.rows(checks)}


@pytest.fixture(scope="module")
def whole(new_site):
    site = stock(new_site())
    site.run("claims", FIRST)
    assert site.value("select count(distinct rule) from reporting.claim_rule_hit") >= 3
    return site


@pytest.fixture
def unscored(whole, copy_of):
    """With its models, and a date that it has not scored with all members due."""
    site = copy_of(whole, own_inbox=True)
    site.overrides = {"operations": SMALL_SHARDS}
    tables = "series, edition, draft, publication, claim, member, readmission, stay, claim_rule_hit, provider_total"
    run_as_admin(site.url, f"truncate scores.{tables.replace(', ', ', scores.')} cascade")
    return site


def test_shards_side_by_side_with_some_left_out_give_the_same_rows(whole, new_site):
    site = stock(new_site(operations=SMALL_SHARDS))
    for step in shards.SHARDED:
        numbers = planned(site, step)
        assert len(numbers) > 2
        with ThreadPoolExecutor(1 if step == Step.TRAIN else 3) as pool:
            list(pool.map(lambda number, step=step: run_shard(site, step, number), numbers[:0:-1]))
        assert planned(site, step) == []
    site.run("claims", FIRST)
    assert state(site) == state(whole)


def test_a_failed_shard_is_all_that_is_left_and_readers_see_nothing_of_the_others(whole, unscored):
    numbers = planned(unscored, Step.SCORE)
    run_as_admin(
        unscored.url,
        "create function fail() returns trigger language plpgsql as $$ begin raise disk_full; end $$",
        "create trigger fail after insert on scores.member for each row when (new.member_id = 'P99')"
        " execute function fail()",
    )
    unscored.overrides["debug"] = False
    for number in numbers[:-1]:
        run_shard(unscored, Step.SCORE, number)
    with pytest.raises(Unavailable):
        run_shard(unscored, Step.SCORE, numbers[-1])
    assert unscored.rows("select distinct shard from scores.due") == [(numbers[-1],)]
    assert unscored.value("select count(*) from reporting.claim_anomaly") == 0
    run_as_admin(unscored.url, "drop function fail cascade")
    run_shard(unscored, Step.SCORE, numbers[-1])
    unscored.run("claims", FIRST)
    assert state(unscored) == state(whole)


def test_a_run_for_another_date_may_come_between_the_shards(whole, unscored):
    later = FIRST + timedelta(3)
    deliver(unscored, later, [admission("N1", "P1", "2024-01-05", "2024-01-11"), line("C1", claim_frequency_code=8)])
    first, *others = planned(unscored, Step.SCORE, later)
    run_shard(unscored, Step.SCORE, first, later)
    run_shard(unscored, Step.SCORE, planned(unscored, Step.SCORE)[-1])
    for number in others:
        run_shard(unscored, Step.SCORE, number, later)
    unscored.run("claims", FIRST)
    assert everything(unscored) == everything(whole)


def test_the_command_runs_shards_on_processes(whole, unscored):
    variables = {"CLAIMWATCH_OPERATIONS__SHARD_MEMBERS": "80", "CLAIMWATCH_OPERATIONS__WORKERS": "2"}
    done = unscored.cli("run", "--as-of", FIRST, **variables)
    assert "score, in 4 shards" in done.stderr
    assert everything(unscored) == everything(whole)


def nights(draw):
    """Small deliveries and quiet days in one month, with all that time alone can change."""
    day = FIRST
    for number in range(6):
        day += timedelta(draw.randint(1, 3))
        claims = [random_claim(draw, f"N{number}-{n}", day + timedelta(draw.randint(-4, 2)), 3) for n in range(3)]
        soon, joined = day + timedelta(draw.randint(-2, 4)), day - timedelta(draw.randint(85, 93))
        spans = [
            span(draw.choice(FRAIL), end=soon),
            span(draw.choice(FRAIL), death_date=soon),
            span(f"joins {number}", soon),
            span(f"joined {number}", joined),
        ]
        claims += [line(f"J{number}", f"joins {number}", soon), line(f"K{number}", f"joined {number}", joined)]
        yield (day, claims, spans) if draw.random() < 0.7 else (day, [], [])


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))])
def test_a_night_looks_at_few_members_and_misses_none(whole, copy_of, seed):
    site, draw = copy_of(whole, own_inbox=True), random.Random(seed)
    days = []
    for day, claims, spans in nights(draw):
        deliver(site, day, claims, spans)
        days.append(day)
    for day in [*days, days[0] + timedelta(1), date(2024, 1, 31)]:
        site.run("claims", day)
        run_as_admin(site.url, *FORGET_WHO_IS_DUE)
        assert site.run("claims", day).status == "unchanged", day


def test_a_night_with_no_news_scores_nothing_and_imports_no_data_library(whole, copy_of):
    site = copy_of(whole)
    done = site.cli("run", "--as-of", FIRST + timedelta(1), PYTHONPROFILEIMPORTTIME="1")
    assert "published as of" in done.stdout
    assert site.value("select count(*) from scores.draft") == 1
    assert not {"pandas", "numpy", "pyarrow"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_claims_past_the_top_ranks_have_their_ranks_too(whole, unscored):
    run_as_admin(unscored.url, "create or replace function scores.top_ranks() returns int immutable return 100")
    unscored.run("claims", FIRST)
    assert unscored.value("select count(*) from scores.current_rank join scores.claim using (series_id, slot)") == 100
    assert everything(unscored) == everything(whole)


def test_a_backfill_leaves_out_a_member_whose_month_the_rosters_had_not_reached(site):
    def month(members, first, last):
        return [span(member, first, last) for member in members]

    old = [f"P{n}" for n in range(30)]
    claims = [line(f"C{n}", "P1", "2024-01-20") for n in range(3)]
    deliver(site, "2024-01-21", claims, month(old, "2024-01-01", "2024-01-31"))
    deliver(site, "2024-01-25", spans=month(["joiner"], "2024-02-01", "2024-02-29"))
    deliver(site, "2024-02-05", spans=month([*old, "joiner"], "2024-02-01", "2024-02-29"))
    for day in ("2024-02-10", "2024-02-03"):
        site.run("claims", day)
    run_as_admin(site.url, *FORGET_WHO_IS_DUE)
    assert site.run("claims", "2024-02-03").status == "unchanged"


def test_a_changed_convention_is_scored_though_no_file_has_changed(site):
    bill = {"claim_type": "institutional", "bill_type_code": "131", "paid": 900}
    lines = [line("C1", number=n, hcpcs_code=f"7000{n}", **bill) for n in (1, 2, 3)]
    deliver(site, "2024-02-01", lines, [span()])
    paid = []
    for claim_amounts in ([], ["institutional"]):
        site.overrides = {"ingest": {"mappings": [{"table": "medical_claim", "claim_amounts": claim_amounts}]}}
        site.run("claims", "2024-02-01")
        paid.append(site.value("select paid_amount from reporting.claim_anomaly"))
    assert paid == [2700, 900]


def test_among_transactions_a_negative_void_with_no_member_ends_its_claim(site):
    site.overrides = {"ingest": {"mappings": [{"table": "medical_claim", "rows": "transactions"}]}}
    deliver(site, "2024-02-01", [line("C1", paid=120), line("C2")], [span()])
    deliver(site, "2024-02-02", [line("C1", None, paid=-120, claim_frequency_code=8)])
    site.run("claims", "2024-02-02")
    assert site.rows("select claim_id from reporting.claim") == [("C2",)]


def test_a_large_plan_trains_on_some_of_its_members(whole, copy_of):
    site = copy_of(whole)
    with site.snapshot("claims", FIRST) as snapshot:
        everyone = readmission.examples(snapshot)
    site.overrides = {"readmission": {"training_admissions": 700}}
    with site.snapshot("claims", FIRST) as snapshot:
        some = readmission.examples(snapshot)
    assert 0.3 < len(some.member) / len(everyone.member) < 0.7
    assert list(some.outcome) == list(everyone.outcome[everyone.member.isin(some.member)])
