"""A delivery that takes much away, doubles much, or contradicts a convention is blocked until it is mended or meant."""

import shutil

import pytest

from claimwatch.errors import Blocked
from claimwatch.pipeline import Step
from tests.plan import admission, as_csv, deliver, line, span

FEB, MAR, APR = "2024-02-01", "2024-03-01", "2024-04-01"
CLAIMS = [line(f"{n:08}", f"{n % 50:08}", f"2023-{n % 12 + 1:02}-{n // 12 + 1:02}", paid=100 + n) for n in range(100)]
SPANS = [span(f"{n:08}", "2023-01-01") for n in range(50)]
LIVE = "select count(*) from core.claim where replaced_on is null"


def without_zeros(rows):
    return [row | {name: int(row[name]) for name in ("claim_id", "person_id") if name in row} for row in rows]


def aggregate(site, day=APR):
    site.run("claims", day, Step.AGGREGATE)


@pytest.fixture(scope="module")
def loaded(new_site):
    site = new_site()
    deliver(site, FEB, CLAIMS, SPANS)
    aggregate(site)
    return site


DECEMBER = [row for row in CLAIMS if row["claim_start_date"] >= "2023-12"]
LOSSES = {
    "a cut resend": ({"lines": CLAIMS[:22], "full": True}, "claims in its range from 93 to 22"),
    "a month with one stray claim": (
        {"lines": [*DECEMBER, CLAIMS[0]], "full": True},
        "claims in its range from 100 to 9",
    ),
    "a cut resend with as many new claims": (
        {
            "lines": [
                *CLAIMS[:80],
                *(row | {"claim_id": f"N{n}", "paid_amount": 7} for n, row in enumerate(CLAIMS[80:])),
            ],
            "full": True,
        },
        "claims in its range from 100 to 80",
    ),
    "voids": (
        {"lines": [row | {"claim_frequency_code": 8} for row in CLAIMS[:60]]},
        "claims in its range from 97 to 37",
    ),
    "amounts in cents": ({"lines": [row | {"paid_amount": row["paid_amount"] * 100} for row in CLAIMS]}, "dollars"),
    "claims without their zeros": ({"lines": without_zeros(CLAIMS)}, "claims in its range from 100 to 200"),
    "corrections without their zeros": (
        {"lines": [row | {"claim_frequency_code": 7, "paid_amount": 5} for row in without_zeros(CLAIMS)]},
        "claims in its range from 100 to 200",
    ),
    "members without their zeros": ({"spans": without_zeros(SPANS)}, "members in its range from 50 to 100"),
    "a short full roster": ({"spans": SPANS[:40], "full": True}, "members in its range from 50 to 40"),
    "a roster that ends everyone": (
        {"spans": [row | {"enrollment_end_date": "2023-06-30"} for row in SPANS]},
        "member-months",
    ),
}


@pytest.mark.parametrize("name", LOSSES)
def test_it_is_blocked_with_the_counts_and_nothing_is_lost(loaded, copy_of, name):
    site = copy_of(loaded, own_inbox=True)
    delivery, says = LOSSES[name]
    deliver(site, MAR, **delivery)
    with pytest.raises(Blocked, match=f"{says}.*claimwatch accept claims/{MAR}"):
        aggregate(site)
    assert site.rows(f"{LIVE} union all select count(*) from core.member") == [(100,), (50,)]


def test_a_block_stands_through_later_deliveries_spares_earlier_dates_and_ends_with_its_files(loaded, copy_of):
    site = copy_of(loaded, own_inbox=True)
    deliver(site, MAR, CLAIMS[:22], full=True)
    deliver(site, APR, [line("good")])
    for _ in range(2):
        with pytest.raises(Blocked, match=MAR):
            aggregate(site)
    aggregate(site, FEB)
    shutil.rmtree(site.inbox / "claims" / MAR)
    aggregate(site)
    assert site.value(LIVE) == 101
    assert site.value("select count(*) from reporting.quality_check where severity = 'block' and not passed") == 0


def test_a_failed_check_on_loaded_rows_stands_too(site):
    deliver(site, FEB, [line("A", "M-P1", member_id="M-P1")], [span()])
    deliver(site, MAR, [line("B")])
    with pytest.raises(Blocked, match="member_id"):
        aggregate(site)
    deliver(site, FEB, [line("A")])
    aggregate(site)
    assert site.value(LIVE) == 2


def test_check_shows_the_block_and_accept_lets_it_through_as_it_stands(loaded, copy_of):
    site = copy_of(loaded, own_inbox=True)
    deliver(site, MAR, CLAIMS[:22], full=True)
    before = site.row_versions()
    checked = site.cli("check", "inbox")
    assert (checked.returncode, "from 93 to 22" in checked.stdout) == (1, True)
    assert site.row_versions() == before
    assert site.cli("accept", f"inbox/claims/{MAR}", "--why", "they left", "--who", "ops").returncode == 0
    assert site.rows("select delivered_on::text, who, why from reporting.acceptance") == [(MAR, "ops", "they left")]
    deliver(site, MAR, CLAIMS[:21], full=True)
    with pytest.raises(Blocked):
        aggregate(site)
    deliver(site, MAR, CLAIMS[:22], full=True)
    aggregate(site)
    assert site.value(LIVE) == 22 + 7  # and those after its range


@pytest.mark.parametrize("night", [2, 50])
def test_a_file_that_is_written_over_each_night_loses_no_earlier_night(site, night):
    deliver(site, None, CLAIMS[:night])
    aggregate(site)
    tonight = site.put("claims/medical_claim.csv", as_csv(CLAIMS[night : 2 * night]))
    with pytest.raises(Blocked, match=f"from {night} to 0.*dated folder"):
        aggregate(site)
    (site.inbox / "claims" / MAR).mkdir()
    tonight.rename(site.inbox / "claims" / MAR / tonight.name)
    aggregate(site)
    assert site.value(LIVE) == 2 * night


def test_a_roster_that_is_written_over_by_one_month_is_blocked_and_a_file_that_grows_is_not(site):
    deliver(site, None, CLAIMS[:50], SPANS)
    aggregate(site)
    deliver(site, None, CLAIMS)
    aggregate(site)
    deliver(site, None, spans=[row | {"enrollment_start_date": MAR} for row in SPANS])
    with pytest.raises(Blocked, match="member-months"):
        aggregate(site)


def bill(amounts):
    return [admission("A", paid=paid, number=n, revenue_center_code=f"025{n}") for n, paid in enumerate(amounts, 1)]


TOP_UP = [line("A", paid_date="2024-01-15"), line("A", paid=20, paid_date="2024-01-25")]
REPLACED = [line(name, paid=paid, claim_frequency_code=code) for name in "ABC" for paid, code in [(100, 1), (90, 7)]]
TOTALS, SUMS = {"claim_amounts": ["institutional"]}, {"rows": "transactions"}
# The rows; a mapping that they contradict, and what its block says; and the dollars under each mapping that fits.
CONVENTIONS = {
    "a total on every line": (
        bill([900] * 3),
        {},
        'claim_amounts = ["institutional"]',
        [(TOTALS, 900), ({"claim_amounts": []}, 2700)],
    ),
    "a total on every line but one": (bill([900, 900, 900, None]), {}, "claim_amounts", [(TOTALS, 900)]),
    "lines with their own amounts": (bill([700, 200, 200]), TOTALS, "claim_amounts", [({}, 1100)]),
    "a top-up": (TOP_UP, {}, 'rows = "transactions"', [(SUMS, 120), ({"rows": "claims"}, 20)]),
    "whole replacements": (REPLACED, SUMS, 'rows = "claims"', [({}, 270)]),
    "zero as a filler": (
        [row | {"claim_frequency_code": 0} for row in CLAIMS[:10]],
        {},
        "claim_frequency_code",
        [({"values": {"claim_frequency_code": {"0": "1"}}}, 1045)],
    ),
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_files_that_contradict_a_convention_block_until_the_setting_fits(site, name):
    rows, wrong, says, fitting = CONVENTIONS[name]
    deliver(site, FEB, rows)
    site.overrides["ingest"] = {"mappings": [{"table": "medical_claim"} | wrong]}
    with pytest.raises(Blocked) as blocked:
        aggregate(site)
    assert says in str(blocked.value)
    for mapping, dollars in fitting:
        site.overrides["ingest"] = {"mappings": [{"table": "medical_claim"} | mapping]}
        aggregate(site)
        assert (
            site.rows("select sum(paid_amount) from core.claim union all select sum(paid_amount) from core.claim_line")
            == [(dollars,)] * 2
        )


def test_one_claim_with_equal_lines_does_not_block_a_payer_that_prices_lines(site):
    deliver(site, FEB, [row | {"claim_id": "B"} for row in bill([700, 200])])
    deliver(site, MAR, bill([12] * 3))
    aggregate(site)
    assert site.value("select sum(paid_amount) from core.claim") == 936


def test_monthly_rosters_of_two_payers_and_a_turnover_with_growth_pass_but_a_short_one_blocks(site):
    def month(day, payer, numbers):
        return [span(f"{payer}{n}", day, day, data_source=payer) for n in numbers]

    deliver(site, FEB, [line("A", "a1")], month("2024-01-01", "a", range(50)) + month("2024-01-01", "b", range(50)))
    deliver(site, MAR, spans=month(FEB, "a", range(10, 65)))
    deliver(site, "2024-03-05", spans=month(FEB, "b", range(50)))
    aggregate(site)
    deliver(site, APR, spans=month(MAR, "b", range(30)))
    with pytest.raises(Blocked, match="members in its range from 50 to 30"):
        aggregate(site)
