"""Generated files through the pipeline."""

import pytest

from claimwatch import synthetic
from claimwatch.ingest import ledger
from claimwatch.pipeline import Step

TINY = 0.001
SYNTHETIC = "select source from ledger.synthetic_source where source != 'cms_synpuf'"


@pytest.mark.parametrize("source", synthetic.SOURCES)
def test_every_file_loads_whole_and_passes_its_checks(site, source):
    synthetic.generate(site.inbox, source, 0.004)
    site.run(source, through=Step.AGGREGATE)
    assert site.rows("select path from ledger.file where status != 'loaded'") == [(synthetic.MARKER,)]
    assert site.rows("select column_name, cause from ledger.rejected_row") == []
    assert (source,) in site.rows("select source from ledger.synthetic_source")


def test_a_source_is_synthetic_until_its_last_generated_file_is_withdrawn(site):
    synthetic.generate(site.inbox, "cms_bsa", TINY)
    site.run("cms_bsa", through=Step.INGEST)
    folder = site.inbox / "cms_bsa"
    (folder / synthetic.MARKER).unlink()
    site.run("cms_bsa", through=Step.INGEST)
    assert site.rows(SYNTHETIC) == [("cms_bsa",)]

    header = next(folder.glob("2008*")).read_text().splitlines()[0]
    with site.connect() as db:
        for file in list(folder.iterdir()):
            ledger.withdraw(db, "cms_bsa", file.name)
            file.unlink()
        db.commit()
    site.put("cms_bsa/own/2008_BSA_Inpatient_Claims_PUF.csv", f"{header}\nIP-1,2,4,3,31,4,8000,4\n")
    site.run("cms_bsa", through=Step.INGEST)
    assert site.rows(SYNTHETIC) == []
