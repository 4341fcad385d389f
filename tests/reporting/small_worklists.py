"""A plan with a little of everything on its worklists, and text that a page or a spreadsheet might run."""

from datetime import date

from tests.pipeline.small_plan import FIRST, first_delivery, stays
from tests.plan import admission, deliver, line

LONG_ID = "00196201177000368123"
FORMULA = "=1+1"
MARKUP = "<script>alert(1)</script>"


def long_history(site):
    """Enough years for the member scorers to train."""
    first_delivery(site)
    deliver(site, FIRST, stays("OLD", date(2021, 6, 1), 25, every=21), suffix="_old")


def publish_small_plan(site):
    long_history(site)
    odd = [
        line(LONG_ID, "P1", "2023-12-01", paid=50_000),
        line("ORIGINAL", "P2", "2023-12-02", paid=90, billing_npi=FORMULA),
        line("REPEAT", "P2", "2023-12-02", paid=90, billing_npi=FORMULA),
        line(MARKUP, "P3", "2023-12-03", paid=40_000),
        admission("LAST-STAY", "P4", "2023-12-27", "2023-12-29"),
    ]
    deliver(site, FIRST, odd, suffix="_odd")
    site.run("claims", FIRST)
    return site
