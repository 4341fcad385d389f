import io

import pandas as pd
import pytest

from tests.plan import as_csv, deliver, line, span

AS_OF = "2024-02-01"
LOADED = [line(f"C{n}", f"P{n % 100}", f"2024-01-{n // 100 + 1:02}", paid=90 + n % 23) for n in range(600)]


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    deliver(site, AS_OF, LOADED, [span(f"P{n}") for n in range(100)])
    site.run("claims", AS_OF)
    return site


def score(site, name, text, *options):
    (site.folder / name).write_text(text)
    return site.cli("score", name, "--as-of", AS_OF, *options)


def test_new_claims_are_scored_against_what_is_loaded_and_nothing_is_kept(site):
    before = site.row_versions()
    new = [
        line("=usual", start="2024-01-20"),
        line("dear", start="2024-01-21", paid=900),
        line("again", start="2024-01-01"),
        line("unpriced", start="2024-01-22", paid=None),
    ]
    done = score(site, "monday.csv", as_csv(new), "--components")
    assert done.returncode == 0, done.stderr
    rows = pd.read_csv(io.StringIO(done.stdout), index_col="claim_id")
    assert rows["reasons"].str.split(":").str[0].to_dict() == {
        "dear": "Payment",
        "again": "Duplicate",
        "'=usual": "Nothing stands out",
        "unpriced": "Nothing stands out",
    }
    assert "cannot be found overpaid or duplicates: 1" in done.stderr
    assert rows.index[0] == "dear"
    assert rows["pc_1"].notna().all()
    assert site.row_versions() == before


def test_a_loaded_file_gets_its_published_scores(site):
    done = score(site, "medical_claim.csv", as_csv(LOADED), "--out", "scores.parquet")
    assert done.returncode == 0, done.stderr
    scores = pd.read_parquet(site.folder / "scores.parquet")
    published = site.rows("select claim_id, score from reporting.claim_anomaly order by rank")
    assert list(zip(scores["claim_id"], scores["score"], strict=True)) == published


def test_a_file_without_a_key_column_is_refused_by_name(site):
    done = score(site, "bad.csv", as_csv([line("N")]).replace("claim_id", "id"), "--source", "claims")
    assert (done.returncode, done.stdout) == (1, "")
    assert "claims/bad.csv is blocked" in done.stderr
    assert "claim_id" in done.stderr
