"""Members who leave move no forecast."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from claimwatch.scorers import scorer
from claimwatch.scorers.members.outcome import days_observed
from claimwatch.scorers.members.records import Enrolment
from tests.plan import deliver
from tests.scorers.members.made_up import BEGINS, ENDS, plan

SHORT_LISTS = {"hospital_days": ["linear"], "heart_attack": ["logistic"], "cost": ["linear"]}


@pytest.fixture(scope="module")
def sites(new_site):
    """One true history, in a plan that nobody leaves and in one that 40% leave each year."""
    lines, spans = plan(3000)
    years = np.random.default_rng(1).exponential(-1 / np.log(0.6), len(spans))
    left_on = {span["person_id"]: BEGINS + timedelta(int(365 * stay)) for span, stay in zip(spans, years, strict=True)}
    settings = {name: {"candidates": names} for name, names in SHORT_LISTS.items()}
    steady, leaving = new_site(**settings), new_site(**settings)
    deliver(steady, None, lines, spans)
    seen = [line for line in lines if line["claim_start_date"] <= left_on[line["person_id"]]]
    deliver(leaving, None, seen, [span | {"enrollment_end_date": left_on[span["person_id"]]} for span in spans])
    return steady, leaving


@pytest.mark.parametrize("name", SHORT_LISTS)
def test_turnover_moves_no_level(sites, name):
    steps, models = scorer(name).steps, []
    for site in reversed(sites):
        with site.snapshot("claims", ENDS) as snapshot:
            examples, today = steps.examples(snapshot), steps.recent_features(snapshot)
        assert examples.is_whole.mean() < 0.95 or site is sites[0]
        models.append(steps.fit(examples, site.settings))
    leaving, steady = (model.fitted.predict(today).mean() for model in models)
    assert leaving / steady == pytest.approx(1, abs=0.1)
    if name == "cost":
        figures = models[1].card["metrics"]
        assert figures["linear"]["r2_capped"] > max(figures["last year's cost"]["r2_capped"], 0.2)
        assert figures["linear"]["share_in_top_5"] > 0.1


def test_those_who_die_count_as_observed_no_more_often_than_others():
    start, until, draw = pd.Timestamp("2023-01-01"), pd.Timestamp("2024-01-01"), np.random.default_rng(0)
    leaves, dies = (start + pd.to_timedelta(draw.integers(1, 730, 20_000), "D") for _ in range(2))
    spans = pd.DataFrame(
        {"from_date": start, "until": np.minimum(leaves, dies), "death_date": dies.where(dies < leaves)}
    )
    spans = spans.assign(member=spans.index, valid_to=pd.NaT)
    is_whole = days_observed(Enrolment(spans.index.astype("str"), spans), start, until) == 365
    assert is_whole[dies < until].mean() == pytest.approx(is_whole[dies >= until].mean(), abs=0.03)
