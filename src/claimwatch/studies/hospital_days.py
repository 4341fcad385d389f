"""Hospital days: every candidate, linear against tree with top-coded members dropped, and a parameter search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from matplotlib.figure import Figure
from sklearn.model_selection import ParameterSampler

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.candidates import LINEAR, LINEAR_ROUNDS, TREES, Candidate, encoded
from claimwatch.learning.estimators import BoostedRegressor
from claimwatch.learning.examples import Examples
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.selection import FEWEST_EVENTS
from claimwatch.learning.splits import Fold, Split, member_draw, split
from claimwatch.learning.validation import Trial, validate
from claimwatch.reporting.document import BLUE, ORANGE, Section
from claimwatch.scorers.hospital_days import candidates
from claimwatch.scorers.hospital_days import steps as hospital_days
from claimwatch.scorers.hospital_days.hhp import candidates as hhp
from claimwatch.scorers.hospital_days.hhp.model import MOST_DAYS
from claimwatch.scorers.hospital_days.hhp.steps import by_year

WAYS = {"none": (), **{kind: (kind,) for kind in hhp.TOP_CODES}, "all": tuple(hhp.TOP_CODES)}
BOOSTERS: dict[str, tuple[dict[str, Any], int]] = {
    "linear": (LINEAR, LINEAR_ROUNDS),
    "tree": (candidates.REFERENCE_RECIPE, candidates.REFERENCE_ROUNDS),
}
SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
GRID = {
    "eta": [0.03, 0.06, 0.1],
    "max_depth": [2, 3, 4, 6, 10],
    "min_child_weight": [5, 30, 150],
    "lambda": [1, 10, 40, 200],
    "subsample": [0.3, 0.5, 0.8],
    "colsample_bytree": [0.2, 0.4, 0.8],
}
DRAWS = 16


@dataclass(frozen=True)
class Bench:
    """The rows and the split that every part of the study shares."""

    examples: Examples
    parts: Split
    seed: int
    is_hhp: bool

    def adapted(self, candidate: Candidate, **options: Any) -> Candidate:
        return hhp.for_hhp(candidate, **options) if self.is_hhp else candidate

    def trials(self, tried: Mapping[str, Candidate], fitting: np.ndarray | bool = True) -> dict[str, Trial]:
        folds = [Fold(fold.fit & fitting, fold.tune) for fold in self.parts.folds]
        return validate(self.examples, tried, Split(folds, self.parts.test, ""), self.seed)


def study(snapshot: Snapshot) -> list[Section]:
    examples, seed, is_hhp = hospital_days.examples(snapshot), snapshot.settings.seed, not snapshot.source.has_calendar
    assert examples.outcome is not None
    if not is_hhp:  # asked as the prize asked it
        examples = replace(examples, outcome=np.log1p(examples.outcome.clip(max=MOST_DAYS))).take(examples.is_whole)
    parts = (by_year(examples, seed) if is_hhp else None) or split(examples, seed)
    if parts is None or examples.is_event.sum() < FEWEST_EVENTS:
        raise TooLittleData(f"it needs {FEWEST_EVENTS} examples with a day in hospital, of several members")
    bench = Bench(examples, parts, seed, is_hhp)
    sections: list[Callable[[Bench], Section]] = [every_candidate, linear_against_tree, more_members, search]
    return [section(bench) for section in sections]


def every_candidate(bench: Bench) -> Section:
    trials = bench.trials(
        candidates.BASELINES | (hhp if bench.is_hhp else candidates).named(list(candidates.CANDIDATES))
    )
    table = pd.DataFrame({name: _figures(trial) for name, trial in trials.items()}).T.rename_axis("candidate")
    table.insert(2, "below the constant, %", 100 * (1 - table["test RMSLE"] / table.at["constant", "test RMSLE"]))
    return Section(
        "Candidates",
        f"Judged on {bench.parts.description}. The tuning rows choose and calibrate; the test rows only report."
        " AUROC is for any day in hospital.",
        [table],
        facts={"Chosen": table["tuning RMSLE"].idxmin(), "Test rows": f"{bench.parts.test.sum():,}"},
    )


def linear_against_tree(bench: Bench) -> Section:
    ways, fit = WAYS if bench.is_hhp else {"none": ()}, bench.parts.folds[0].fit
    figure = Figure(figsize=(11, 5) if bench.is_hhp else None, layout="constrained")
    panels = figure.subplots(*((2, 4) if bench.is_hhp else (1, 1)), sharey=True, squeeze=False)
    rows: dict[str, dict[str, float]] = {}
    for axes, (way, kinds) in zip(panels.flat, ways.items(), strict=True):
        kept = fit & ~hhp.is_top_coded(bench.examples.features, kinds)
        rows[way] = {"members dropped": int(fit.sum() - kept.sum()), "training rows": int(kept.sum())}
        rows[way]["test rows"] = int(bench.parts.test.sum())
        axes.set(title=f"Dropped: {way}", xlabel="round", ylabel="RMSLE", xscale="log")
        for (booster, curves), colour in zip(_curves(bench, kept).items(), (ORANGE, BLUE), strict=False):
            rows[way][f"{booster} RMSLE"] = curves["test"].iloc[-1]
            axes.plot(curves["test"], color=colour, label=f"{booster}, test")
            axes.plot(curves["training"], color=colour, linestyle=":", label=f"{booster}, training")
    panels[0, 0].legend()
    return Section(
        "Linear against tree",
        "XGBoost's linear booster and the reference recipe's trees, uncalibrated, after their last round. Members with"
        " a top-coded value are dropped from training only: every row of the table has the same test members.",
        [pd.DataFrame.from_dict(rows, orient="index").rename_axis("top code dropped")],
        [figure],
        notes=[] if bench.is_hhp else ["Only HHP has top codes, so nobody is dropped here."],
    )


def more_members(bench: Bench) -> Section:
    assert bench.examples.member is not None
    draw, fit = member_draw(bench.examples.member, "learning curve"), bench.parts.folds[0].fit
    tried = {name: bench.adapted(candidates.CANDIDATES[name]) for name in ("linear", "xgboost")}
    sizes = {int((fit & (draw < share)).sum()): draw < share for share in SHARES}
    table = pd.DataFrame.from_dict(
        {
            size: {name: trial.figures["rmse"] for name, trial in bench.trials(tried, rows).items()}
            for size, rows in sizes.items()
            if size >= FEWEST_EVENTS or rows.all()
        },
        orient="index",
    )
    figure = Figure()
    axes = figure.subplots()
    axes.plot(table, marker="o", label=list(table))
    axes.set(title="Test RMSLE by training rows", xlabel="training rows", ylabel="RMSLE")
    axes.legend()
    text = "A curve that still falls at its right end says that more members would help."
    return Section("Learning curves", text, [table.add_suffix(" RMSLE").reset_index(names="training rows")], [figure])


def search(bench: Bench) -> Section:
    draws = {"default": {name: TREES[name] for name in GRID}}
    draws |= {f"draw {n}": params for n, params in enumerate(ParameterSampler(GRID, DRAWS, random_state=bench.seed), 1)}
    trials = bench.trials({name: bench.adapted(_boosted(TREES | params)) for name, params in draws.items()})
    rows = {
        name: draws[name] | {"rounds": trial.fitted[0][-1].rounds_} | _figures(trial) for name, trial in trials.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").sort_values("tuning RMSLE").rename_axis("setting")
    text = f"The default trees and {DRAWS} random settings, each stopped early, in order of RMSLE on the tuning rows."
    return Section("Parameter search", text, [table.drop(columns=["AUROC from", "AUROC to"])])


def _boosted(params: dict[str, Any]) -> Candidate:
    return encoded(lambda seed: BoostedRegressor(params, seed=seed))


def _figures(trial: Trial) -> dict[str, float]:
    names = {"rmse": "test RMSLE", "auroc": "AUROC", "auroc_low": "AUROC from", "auroc_high": "AUROC to"}
    return {"tuning RMSLE": -trial.merit} | {words: trial.figures[name] for name, words in names.items()}


def _curves(bench: Bench, rows: np.ndarray) -> dict[str, pd.DataFrame]:
    """For each booster, the RMSLE of the training and test rows after each round."""
    examples = bench.examples
    assert examples.outcome is not None and examples.member is not None
    if rows.sum() < FEWEST_EVENTS:
        return {}
    encoder = bench.adapted(candidates.CANDIDATES["reference"], pay_delay=True)(bench.seed)[0]
    # In order of member, which the folds of the provider rates rely on.
    order = np.flatnonzero(rows)[np.argsort(examples.member[rows].to_numpy(), kind="stable")]
    features, outcome, test = examples.features, examples.outcome, bench.parts.test
    training = xgboost.DMatrix(encoder.fit_transform(features.iloc[order], outcome[order]), outcome[order])
    watched = [(training, "training"), (xgboost.DMatrix(encoder.transform(features[test]), outcome[test]), "test")]
    found = {}
    for name, (params, rounds) in BOOSTERS.items():
        log: dict[str, Any] = {}
        xgboost.train(
            params | {"seed": bench.seed}, training, rounds, evals=watched, evals_result=log, verbose_eval=False
        )
        found[name] = pd.DataFrame({part: log[part]["rmse"] for part in log}, range(1, rounds + 1))
    return found
