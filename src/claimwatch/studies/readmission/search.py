"""A randomised search over each candidate's settings. One set of draws serves both goals."""

from collections.abc import Callable
from typing import Any

from scipy.stats import loguniform, uniform
from sklearn.base import clone
from sklearn.model_selection import ParameterSampler

from claimwatch.learning.candidates import CLASSIFIERS, Candidate, encoded
from claimwatch.learning.estimators import Boosted
from claimwatch.learning.examples import Examples
from claimwatch.learning.metrics import Aim
from claimwatch.learning.splits import Split
from claimwatch.learning.validation import Trial, validate

DRAWS = 8
SPACES: dict[str, dict[str, Any]] = {
    "logistic": {"C": loguniform(0.001, 1), "class_weight": [None, "balanced"]},
    "forest": {
        "min_samples_leaf": [3, 8, 15, 40, 100],
        "max_features": ["sqrt", "log2", 0.1],
        "class_weight": [None, "balanced"],
    },
    "xgboost": {
        "eta": loguniform(0.03, 0.2),
        "max_depth": [2, 3, 4, 6, 8],
        "lambda": loguniform(1, 200),
        "colsample_bytree": uniform(0.15, 0.65),
        "balanced": [False, True],
    },
    "network": {"alpha": loguniform(0.001, 3), "learning_rate": loguniform(0.0002, 0.005)},
}
GOALS: dict[str, Callable[[Trial], float]] = {
    "recall": lambda trial: trial.tuning_recall or 0,
    "AUROC": lambda trial: trial.merit,
}


def tuned(examples: Examples, parts: Split, seed: int, aim: Aim) -> dict[str, tuple[dict[str, Trial], dict[str, str]]]:
    """For each goal, each candidate's best trial, and its settings in words."""
    best: dict[str, tuple[dict[str, Trial], dict[str, str]]] = {goal: ({}, {}) for goal in GOALS}
    for name, space in SPACES.items():
        draws: list[dict[str, Any]] = [{}, *ParameterSampler(space, DRAWS, random_state=seed)]
        trials = validate(examples, {_words(draw): _with(name, draw) for draw in draws}, parts, seed, aim, "sigmoid")
        for goal, (chosen, settings) in best.items():
            settings[name], chosen[name] = max(trials.items(), key=lambda item: GOALS[goal](item[1]))
    for chosen, settings in best.values():
        chosen |= validate(examples, {"blend": _blend(chosen)}, parts, seed, aim, "sigmoid")
        settings["blend"] = "the logistic and xgboost above"
    return best


def _with(name: str, draw: dict[str, Any]) -> Candidate:
    def make(seed: int) -> Any:
        estimator = CLASSIFIERS[name](seed)[-1]
        own = {key: value for key, value in draw.items() if key in estimator.get_params()}
        if isinstance(estimator, Boosted):
            own["params"] = (estimator.params or {}) | {key: draw[key] for key in draw if key not in own}
        return estimator.set_params(**own)

    return encoded(make)


def _blend(chosen: dict[str, Trial]) -> Candidate:
    members = [chosen[name].fitted[0][-1] for name in ("logistic", "xgboost")]
    return encoded(lambda seed: CLASSIFIERS["blend"](seed)[-1].set_params(members=clone(members)))


def _words(draw: dict[str, Any]) -> str:
    settings = (f"{key} {value:.2g}" if isinstance(value, float) else f"{key} {value}" for key, value in draw.items())
    return ", ".join(settings) or "defaults"
