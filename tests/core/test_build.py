import pytest

from claimwatch import synthetic
from claimwatch.errors import Unavailable
from claimwatch.ingest import ledger
from claimwatch.pipeline import Step
from tests.site import run_as_admin

FILLS = "select count(*), sum(cost) from core.drug_fill"


def test_fills_that_a_failed_build_left_behind_do_not_outlive_their_file(site):
    site.overrides["debug"] = False
    synthetic.generate(site.inbox, "cms_synpuf", 0.001)
    late = next(site.inbox.rglob("*Prescription*"))
    hidden = late.rename(site.folder / late.name)
    site.run("cms_synpuf", through=Step.AGGREGATE)
    before = site.rows(FILLS)
    hidden.rename(late)
    run_as_admin(
        site.url,
        "create function fill() returns trigger language plpgsql as $$ begin raise disk_full; end $$",
        "create trigger fill after insert or update on core.build for each row execute function fill()",
    )
    with pytest.raises(Unavailable):
        site.run("cms_synpuf", through=Step.AGGREGATE)
    assert site.rows(FILLS) != before
    run_as_admin(site.url, "drop function fill cascade")
    with site.connect() as db:
        ledger.withdraw(db, "cms_synpuf", late.relative_to(site.inbox / "cms_synpuf").as_posix())
        db.commit()
    site.run("cms_synpuf", through=Step.AGGREGATE)
    assert site.rows(FILLS) == before
