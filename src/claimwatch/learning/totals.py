"""Models of counts and amounts. Their scores are means, so that a group's scores add up to its total."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from claimwatch.learning.archive import Stored
from claimwatch.learning.calibration import Calibration, LogLine, sigmoid
from claimwatch.learning.candidates import LOG_MEANS, Candidate
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import fit_all, on_one_blas_thread
from claimwatch.learning.forms import form_of
from claimwatch.learning.outcomes import Trained
from claimwatch.learning.predictor import DECIMALS, Predictor
from claimwatch.learning.reasons import Wording, literal
from claimwatch.learning.selection import FEWEST_EVENTS_FOR_BASELINE, select

HIGH_SHARE = 0.05
FEWEST_HIGH = 25  # fewer than an event needs, as every row tells something of an amount
ROWS_FOR_LEVEL = 50_000


@dataclass
class CountModel(Stored, kind="count"):
    """The chance of any, times the mean count of those who have any."""

    chance: Predictor
    size: Predictor

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        return self.chance.predict(features).round(DECIMALS) * self.size.predict(features)

    def explained(self, features: pd.DataFrame, member: pd.Series, wording: Wording = literal) -> pd.DataFrame:
        rows = self.chance.explained(features, member, wording)
        score = (rows["score"] * self.size.predict(features)).round(DECIMALS)
        return rows.assign(probability=rows["score"], score=score)


@dataclass
class AmountModel(Stored, kind="amount"):
    """The mean amount. The chance of being among the highest is a rising curve of it."""

    mean: Predictor
    high: Calibration

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        return self.mean.predict(features).round(2)

    def explained(self, features: pd.DataFrame, member: pd.Series, wording: Wording = literal) -> pd.DataFrame:
        rows = self.mean.explained(features, member, wording)
        return rows.assign(score=rows["score"].round(2), probability=self.high(_log(rows["score"])).round(DECIMALS))


@on_one_blas_thread
def select_count(examples: Examples, candidates: Mapping[str, Candidate], seed: int) -> Trained:
    """The candidates are classifiers, and compete on the chance of any."""
    trained = select(replace(examples, outcome=examples.is_event.astype(int)), candidates, seed, centre=True)
    card, held_out = trained.card, trained.held_out
    if held_out is not None:
        is_test = examples.features.index.isin(held_out.index)
        counts = held_out["score"] * _size(examples, ~is_test, seed).predict(examples.features[is_test])
        actual = np.asarray(examples.outcome)[is_test]
        held_out = held_out.assign(probability=held_out["score"], score=counts, outcome=actual)
        card["metrics"][card["candidate"]]["predicted_to_actual"] = float(counts.sum() / actual.sum())
    return Trained(CountModel(trained.fitted, _size(examples, True, seed)), card, held_out)


@on_one_blas_thread
def select_amount(examples: Examples, candidates: Mapping[str, Candidate], seed: int) -> Trained:
    """The candidates give the logarithm of a mean. The event is an amount among the highest 5%."""
    whole = np.flatnonzero(examples.is_whole)
    examples = replace(examples, event_above=high_above(np.asarray(examples.outcome)[whole]))
    trained = select(examples, candidates, seed, centre=True, fewest_events=FEWEST_HIGH, calibration="log")
    mean = _at_latest_prices(trained.fitted, examples)
    sample, held_out = whole[:: 1 + len(whole) // ROWS_FOR_LEVEL], trained.held_out
    means, is_high = _log(mean.predict(examples.features.iloc[sample])), examples.is_event
    if held_out is None:
        curve = sigmoid(means, is_high[sample])
    else:
        curve = sigmoid(_log(held_out["score"]), held_out["is_event"].to_numpy())
        held_out = held_out.assign(probability=curve(_log(held_out["score"])))
    model = AmountModel(mean, curve.centred(means, is_high[whole].mean()))
    return Trained(model, trained.card | {"high_above": examples.event_above}, held_out)


def high_above(amounts: np.ndarray) -> float:
    return float(np.quantile(amounts, 1 - HIGH_SHARE))


def _at_latest_prices(mean: Predictor, examples: Examples) -> Predictor:
    """Scaled to the newest windows, among the members observed for all of them that has closed."""
    if examples.predicted_on is None or examples.observed is None:
        return mean
    newest = examples.take((examples.predicted_on == examples.predicted_on.max()).to_numpy())
    share = np.max(np.asarray(newest.observed))
    rows = newest.take(newest.observed == share)
    if rows.is_event.sum() < FEWEST_EVENTS_FOR_BASELINE:
        return mean
    level = np.asarray(rows.outcome).mean() / share
    return replace(mean, calibration=mean.calibration.centred(mean.raw(rows.features), level))


def _size(examples: Examples, rows: np.ndarray | bool, seed: int) -> Predictor:
    rows = rows & examples.is_event & examples.is_whole
    [pipeline] = fit_all({"size": LOG_MEANS["linear"](seed)}, examples, rows).values()
    size = Predictor(pipeline[0], form_of(pipeline[-1]), LogLine())
    mean = np.asarray(examples.outcome)[rows].mean()
    return replace(size, calibration=LogLine().centred(size.raw(examples.features[rows]), mean))


def _log(means: np.ndarray | pd.Series) -> np.ndarray:
    return np.log(np.asarray(means).clip(min=0.01))
