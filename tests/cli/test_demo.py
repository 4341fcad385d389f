import re
from contextlib import closing
from datetime import date
from pathlib import Path

import pandas as pd
import psycopg2
import pytest
from filelock import FileLock

from claimwatch import synthetic
from claimwatch.cli.demo import SCALES, last_night
from claimwatch.scorers import every_scorer


def rows(url, sql):
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def reader(output):
    return re.search(r"postgresql://\S+", output)[0]


@pytest.mark.parametrize(
    ("today", "expected"),
    [("2026-03-01", "2026-02-28"), ("2026-01-02", "2025-12-31"), ("2026-03-03", "2026-03-03")],
)
def test_the_nights_lie_in_one_month_and_not_in_the_future(today, expected):
    assert last_night(date.fromisoformat(today)) == date.fromisoformat(expected)


def test_a_second_demo_does_not_pull_the_database_from_under_the_first(site):
    site.settings.home.mkdir()
    with FileLock(site.settings.home / "demo.lock"):
        done = site.cli("demo")
    assert (done.returncode, done.stderr) == (1, "Error: Another demo is running. Wait until it ends.\n")


def test_a_small_demo_runs_beside_a_users_warehouse_inbox_and_settings(site, postgres):
    site.put("hhp/Members.csv", "mine")
    (site.folder / "claimwatch.toml").write_text("[ingest]\nnote_categories = ['Mine']\n")
    before = site.row_versions()
    done = site.cli("demo", "--size", 0.05, CLAIMWATCH_HOME=str(postgres.home))
    assert done.returncode == 0, done.stderr
    assert site.row_versions() == before
    assert [path.name for path in site.inbox.rglob("*.*")] == ["Members.csv"]
    assert rows(postgres.url("claimwatch_demo"), "select count(*) > 0 from raw.mimic3_note") == [(True,)]

    assert all(f"{scorer.words.worklist} (claims, synthetic)" in done.stdout for scorer in every_scorer())
    assert "synthetic" in Path(re.search(r"Report +(.+)", done.stdout)[1]).read_text().lower()
    published = rows(reader(done.stdout), "select source from freshness where as_of is not null and is_synthetic")
    assert {source for (source,) in published} == set(SCALES)
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        rows(reader(done.stdout), "select * from core.claim")

    out = site.folder / "lists.csv"
    done = site.cli("--demo", "export", "claim_anomaly", "--out", out, "--top", 2, CLAIMWATCH_HOME=str(postgres.home))
    assert done.returncode == 0 and "cms_bsa" in out.read_text(), done.stderr
    assert site.row_versions() == before


def test_no_command_is_pointed_at_a_demo_that_was_never_made(site):
    done = site.cli("--demo", "report")
    assert (done.returncode, done.stderr) == (2, "Error: There is no demo yet. `claimwatch demo` makes it.\n")


@pytest.mark.slow
def test_in_the_whole_demo_models_beat_their_baselines_and_planted_claims_are_flagged(site, postgres):
    done = site.cli("demo", CLAIMWATCH_HOME=str(postgres.home))
    assert done.returncode == 0, done.stderr
    url = reader(done.stdout)
    assert rows(url, "select sum(rows_rejected) from load_audit") == [(0,)]
    chosen = set(rows(url, "select source, scorer, candidate from model"))
    baselines = {"LACE", "age and sex", "constant"}
    assert {(source, scorer) for source, scorer, candidate in chosen if candidate not in baselines} >= {
        *(("claims", scorer.name) for scorer in every_scorer()),
        ("hhp", "hospital_days"),
        ("mimic4", "readmission"),
    }

    labels = pd.read_csv(synthetic.labels_file(postgres.home / "demo" / "inbox", "claims"), dtype=str)
    flagged = {claim for (claim,) in rows(url, "select claim_id from claim_anomaly where is_flagged")}
    caught = labels.claim_id.isin(flagged).groupby(labels.scheme).mean()
    assert (caught.duplicate, caught.after_death) == (1, 1)
    assert labels.claim_id[labels.scheme.isin(["payment", "stay", "units"])].isin(flagged).mean() > 0.9
