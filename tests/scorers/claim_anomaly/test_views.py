"""The claim, rule and provider views, from a plan's files."""

import pytest

from tests.plan import admission, deliver, line, span

AS_OF = "2024-06-01"
HITS = "select claim_id, rule, related_claim_id from reporting.claim_rule_hit order by 1, 2"


def visits(count=20, month="2024-01"):
    return [line(f"V{day}", "P0", f"{month}-{day:02}") for day in range(1, count + 1)]


@pytest.fixture(scope="module")
def ruled(new_site):
    site = new_site()
    members = [span(f"P{number}") for number in range(8)]
    members += [span("dead", death_date="2024-01-10"), span("left", end="2024-01-10")]
    first = [
        *visits(),
        line("Z original", "P1"),
        line("Z original", "P1", number=2, hcpcs_code="36415"),
        line("plain", "P2"),
        line("with modifier", "P2", hcpcs_modifier_1="76"),
        line("other provider", "P2", billing_npi="1000000002"),
        line("other service", "P2", hcpcs_code="99214"),
        line("other diagnosis", "P2", diagnosis_code_2="E119"),
        line("denied", "P3", paid=0),
        line("resubmitted", "P3"),
        admission("stay 1", "P4", "2024-01-01", "2024-01-05"),
        admission("stay 2", "P4", "2024-01-03", "2024-01-08"),
        admission("transfer", "P4", "2024-01-08", "2024-01-09"),
        line("last day", "dead"),
        line("too late", "dead", "2024-01-11", paid=5),
        line("covered", "left"),
        line("lapsed", "left", "2024-01-11"),
        line("stranger", "unknown"),
    ]
    deliver(site, "2024-02-01", first, members)
    deliver(
        site, "2024-03-01", [line("A copy", "P1", hcpcs_code="36415", paid=7), line("A copy", "P1", number=2, paid=3)]
    )
    deliver(
        site, "2024-04-01", [line("Z original", "P1", paid=90), line("Z original", "P1", number=2, hcpcs_code="36415")]
    )
    site.outcome = site.run("claims", AS_OF)
    return site


def test_rules(ruled):
    assert ruled.rows(HITS) == [
        ("A copy", "duplicate", "Z original"),
        ("lapsed", "not_enrolled", None),
        ("plain", "duplicate_line", "other diagnosis"),
        ("stay 2", "overlapping_stay", "stay 1"),
        ("stranger", "not_enrolled", None),
        ("too late", "after_death", None),
    ]


def test_interim_bills_and_a_transfer_on_the_day_of_arrival_break_no_rule(site):
    interim = {"discharge_disposition_code": "30"}
    bills = [
        admission("january", "P1", "2024-01-10", "2024-01-31", **interim),
        admission("february", "P1", "2024-01-10", "2024-02-29", **interim),
        admission("final", "P1", "2024-01-10", "2024-03-10"),
        admission("billed", "P2", "2024-01-10", "2024-01-31", **interim),
        admission("billed again", "P2", "2024-01-10", "2024-01-31", **interim),
        admission("long", "P3", "2024-01-10", "2024-01-31", **interim),
        admission("meanwhile", "P3", "2024-01-20", "2024-01-22"),
        admission("sent on", "P4", "2024-01-10", "2024-01-10"),
        admission("received", "P4", "2024-01-10", "2024-01-15", facility_npi="2000000002"),
    ]
    deliver(site, "2024-04-01", bills)
    site.run("claims", AS_OF)
    assert site.rows(HITS) == [("billed again", "duplicate", "billed"), ("meanwhile", "overlapping_stay", "long")]


def test_claims_with_no_codes_are_duplicates_only_at_the_same_amount(site):
    uncoded = {"hcpcs_code": None, "diagnosis_code_1": None}
    claims = [line(claim_id, paid=paid, **uncoded) for claim_id, paid in [("A", 100), ("B", 35), ("C", 100)]]
    deliver(site, "2024-02-01", [*visits(), *claims])
    site.run("claims", AS_OF)
    assert site.rows(HITS) == [("C", "duplicate", "A")]


def test_a_claim_that_breaks_a_rule_is_flagged_whatever_its_score(ruled):
    sql = """
        select claim_id, is_flagged, excess_amount, split_part(reasons, ':', 1) from reporting.claim_anomaly
        where claim_id in ('A copy', 'too late', 'lapsed') and score < 1 order by 1
    """
    assert ruled.rows(sql) == [
        ("A copy", True, 10, "Duplicate"),
        ("lapsed", True, 100, "Not enrolled"),
        ("too late", True, 5, "After death"),
    ]


def test_few_claims_all_get_the_baseline_and_the_model_says_so(ruled):
    ranked = ruled.frame("select * from reporting.claim_anomaly order by score desc, claim_id")
    assert ranked["rank"].tolist() == list(range(1, 38))
    assert "baseline" in ruled.outcome.notes["claim_anomaly"]
    assert (
        ruled.value("select candidate from reporting.model where scorer = 'claim_anomaly'")
        == "payment against the median"
    )


def test_providers_add_up_to_their_claims(ruled):
    sums = """
        select provider_id, count(*), count(*) filter (where is_flagged),
            coalesce(sum(excess_amount) filter (where is_flagged), 0)
        from reporting.claim_anomaly group by 1 order by 1
    """
    providers = "select provider_id, claims, flagged, excess_amount from reporting.provider_anomaly order by 1"
    assert ruled.rows(providers) == ruled.rows(sums)


def three_nights(site):
    deliver(site, "2024-02-01", [*visits(), line("first"), line("early copy", paid=9)], [span("P0"), span()])
    deliver(site, "2024-02-10", [line("late copy", paid=9), admission("unseen type", paid=50_000)])
    return site


def test_first_flagged_on_does_not_depend_on_the_order_of_runs(new_site):
    dates = ["2024-02-01", "2024-02-12", "2024-03-05"]
    forwards, backwards = three_nights(new_site()), three_nights(new_site())
    for date, other in zip(dates, reversed(dates), strict=True):
        forwards.run("claims", date)
        backwards.run("claims", other)
    history = "select * from reporting.claim_anomaly_history order by as_of, claim_id"
    assert forwards.rows(history) == backwards.rows(history)
    flags = "select claim_id, first_flagged_on::text from reporting.claim_anomaly where is_flagged order by 1"
    assert backwards.rows(flags) == [("first", "2024-02-01"), ("late copy", "2024-02-12")]


def test_a_flag_on_a_superseded_publication_is_not_the_first(site):
    lines, spans = [*visits(), line("first")], [span("P0"), span()]
    deliver(site, "2024-02-01", lines, [span("P0"), span(death_date="2023-12-01")])
    deliver(site, "2024-02-10", spans=[span(death_date="2023-12-01")])
    first = "select first_flagged_on::text from reporting.claim_anomaly where claim_id = 'first'"
    for as_of in ("2024-02-01", "2024-02-12"):
        site.run("claims", as_of)
    assert site.value(first) == "2024-02-01"
    deliver(site, "2024-02-01", lines, spans)
    site.run("claims", "2024-02-01")
    assert site.value(first) == "2024-02-12"


def test_a_night_rescores_only_what_changed_and_lists_only_new_undecided_flags(site):
    three_nights(site).run("claims", "2024-02-01")
    new = "select claim_id from reporting.claim_new_flag order by 1"
    assert site.rows(new) == [("first",)]
    site.run("claims", "2024-02-12")
    assert site.rows(new) == [("late copy",), ("unseen type",)]
    assert site.value("select count(*) from scores.claim") == 24

    # A member's new birth date rescores their claims, and a death brings a rule with it.
    deliver(site, "2024-02-13", [], [span(birth_date="1950-01-01"), span("P0", death_date="2024-01-19")])
    site.run("claims", "2024-02-13")
    assert site.value("select count(*) from scores.claim") == 24 + 4 + 1
    assert site.rows(new) == [("V20",), ("late copy",), ("unseen type",)]

    assert site.cli("review", "dismissed", "--claim", "late copy", "--who", "analyst").returncode == 0
    assert site.rows(new) == [("V20",), ("unseen type",)]


def test_history_that_lies_within_the_month_of_the_run_is_scored(site):
    deliver(site, None, visits()[4:])
    site.run("claims", "2024-01-31")
    assert site.value("select count(score) from reporting.claim_anomaly") == 16


def test_a_voided_original_ends_its_duplicates_flag(site):
    deliver(site, "2024-02-01", [*visits(), line("A"), line("B")])
    deliver(site, "2024-02-02", [line("A", claim_frequency_code="8")])
    site.run("claims", "2024-02-01")
    site.run("claims", "2024-02-02")
    sql = "select as_of::text, is_flagged from reporting.claim_anomaly_history where claim_id = 'B' order by 1"
    assert site.rows(sql) == [("2024-02-01", True), ("2024-02-02", False)]
    assert site.rows(HITS) == []  # nor is anyone not enrolled in a source that lists no members
