"""Predictions keep their level when prices rise for everyone."""

import numpy as np
import pandas as pd
import pytest

from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.settings import Settings


@pytest.mark.parametrize("inflation", [0.8, 1, 1.25])
def test_inflation_moves_no_mean(inflation):
    draw = np.random.default_rng(0)
    then = pd.DataFrame({"dollars": draw.uniform(0, 1000, 4000), "age and sex": "any", "sex": "any"})
    now = then.assign(dollars=then["dollars"] * inflation)
    outcome = np.log1p(3.0 * (draw.random(4000) < then["dollars"].to_numpy() / 2000))
    days = [pd.Series(pd.Timestamp(day), then.index) for day in ("2023-01-01", "2023-12-31")]
    examples = hospital_days.DatedExamples(then, outcome, then.index.to_series().astype("str"), *days, year_on=now)
    model = hospital_days.fit(examples, Settings(hospital_days={"candidates": ["linear"]})).fitted
    assert np.log1p(model.predict(now)).mean() == pytest.approx(outcome.mean(), rel=0.05)
