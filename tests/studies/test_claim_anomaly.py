import pytest

from claimwatch import studies, synthetic
from claimwatch.learning.outcomes import TooLittleData
from tests.plan import deliver, line

FIGURES = [
    "Sex",
    "Commonest diagnosis codes",
    "Lengths of procedure descriptions",
    "t-SNE of the commonest diagnosis words",
    "Scree plot",
    "Density of lof",
    "Coloured by pca_mahalanobis",
    "Pair plot",
]


def test_the_study_compares_the_detectors_and_draws_every_figure(site):
    synthetic.generate(site.inbox, "cms_bsa", 0.002)
    with site.snapshot("cms_bsa") as snapshot:
        page = studies.study_document("claim_anomaly", snapshot)
    assert [
        text for text in [*FIGURES, "What each detector flags", "nearest words"] if text.lower() not in page.lower()
    ] == []


def test_a_handful_of_claims_is_too_little(site):
    deliver(site, "2024-02-01", [line("C1")])
    with site.snapshot("claims") as snapshot, pytest.raises(TooLittleData):
        studies.study_document("claim_anomaly", snapshot)
