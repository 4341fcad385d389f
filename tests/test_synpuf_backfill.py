"""A backfill over all of DE-SynPUF gives each date the scores of a warehouse that never had later rows."""

import pandas as pd
import pytest

from tests.published import on_date

MONTHS = [f"{month:%Y-%m-%d}" for month in pd.date_range("2009-07-01", periods=12, freq="MS")]
# These tell what else a warehouse has published, which a fresh one has not.
OF_OTHER_DATES = ("first_flagged_on",)
IDENTITY = ["DESYNPUF_ID", "BENE_BIRTH_DT", "BENE_DEATH_DT", "BENE_SEX_IDENT_CD", "BENE_RACE_CD"]


def put_what_was_known(site, folder, as_of):
    day = as_of.replace("-", "")
    for file in folder.glob("*.csv"):
        rows = pd.read_csv(file, dtype=str, keep_default_na=False)
        if "Inpatient" in file.name:
            rows = rows[rows.groupby("CLM_ID")["NCH_BENE_DSCHRG_DT"].transform("first") <= day]
        else:
            year = file.name.split("_")[2]
            if year > day[:4]:
                continue
            if f"{year}1231" > day:
                rows = rows[IDENTITY]
            rows = rows.assign(BENE_DEATH_DT=rows["BENE_DEATH_DT"].where(rows["BENE_DEATH_DT"] <= day, ""))
        site.put(f"cms_synpuf/{file.name}", rows.to_csv(index=False))


@pytest.mark.parametrize("dates", [MONTHS[3:4], pytest.param(MONTHS, marks=pytest.mark.slow)], ids=["one", "twelve"])
def test_a_backfill_cannot_see_ahead(new_site, data, dates):
    sample, backfilled = data / "cms_synpuf/sample_1", new_site()
    backfilled.put("cms_synpuf", sample)
    for as_of in reversed(dates):
        backfilled.run("cms_synpuf", as_of)
    for as_of in dates:
        fresh = new_site()
        put_what_was_known(fresh, sample, as_of)
        fresh.run("cms_synpuf", as_of)
        expected = on_date(fresh, as_of, OF_OTHER_DATES)
        assert all(expected.values())
        assert on_date(backfilled, as_of, OF_OTHER_DATES) == expected
