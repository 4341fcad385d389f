import pytest

from claimwatch.learning.candidates import CLASSIFIERS
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.reporting.document import Page, render
from claimwatch.studies.readmission import study
from claimwatch.synthetic import generate


@pytest.mark.slow
def test_the_study_compares_every_candidate_and_draws_its_curves(site):
    generate(site.inbox, "mimic4", 0.002)
    with site.snapshot("mimic4") as snapshot:
        sections = stays, defaults, search, without, calibration, predictors, curves = study(snapshot)
    assert stays.tables[0].index[0] == "admissions"
    assert list(defaults.tables[0].index) == ["LACE", *CLASSIFIERS]
    assert [table.attrs["caption"] for table in search.tables] == ["Tuned for recall", "Tuned for AUROC"]
    assert list(without.tables[0]) == ["all features", "without diagnoses", "without notes", "without either"]
    for table in (defaults.tables[0]["auroc"], search.tables[1]["auroc"], without.tables[0]["all features"]):
        assert table.between(0.5, 0.9).all()
    assert (len(calibration.figures), len(curves.figures)) == (1 + len(CLASSIFIERS), 3)
    assert not predictors.tables[0].empty
    assert "Top predictors" in render("", "", [Page("", sections)])


def test_a_source_with_few_readmissions_has_no_study(site):
    generate(site.inbox, "mimic3", 0.003)
    with site.snapshot("mimic3") as snapshot, pytest.raises(TooLittleData, match="needs 100 readmissions"):
        study(snapshot)
