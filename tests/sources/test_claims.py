from tests.plan import admission, deliver, line, span


def test_lines_make_claims_and_stays(site):
    lines = [line("C1"), line("C1", number=2, paid=20), admission("S1", end="2024-01-12")]
    deliver(site, "2024-02-01", lines, [span(), span("P2", end="9999-12-31")])
    site.run("claims")
    assert site.rows("select claim_id, paid_amount from core.claim order by 1") == [("C1", 120), ("S1", 10000)]
    assert site.rows("select stay_id from reporting.stay") == [("S1",)]
