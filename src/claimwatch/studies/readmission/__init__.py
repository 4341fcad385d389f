"""Readmission at length: every candidate, default and tuned; what diagnoses and notes add; calibration; curves."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.candidates import CLASSIFIERS
from claimwatch.learning.examples import Examples
from claimwatch.learning.metrics import Aim, calibration_bins
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.reasons import top_features
from claimwatch.learning.selection import FEWEST_EVENTS, ROWS_FOR_SUMMARIES
from claimwatch.learning.splits import Split, member_draw, split
from claimwatch.learning.validation import Trial, validate
from claimwatch.reporting.document import BLUE, GREY, ORANGE, Section, captioned
from claimwatch.scorers.readmission import steps as readmission
from claimwatch.scorers.readmission.features import DIAGNOSES, NOTES
from claimwatch.studies.readmission.curves import curves
from claimwatch.studies.readmission.search import DRAWS, tuned

MOST_STAYS = 30_000
RANKING = ["auroc", "auroc_low", "auroc_high", "average_precision", "top_decile_lift"]
PROBABILITIES = ["brier", "calibration_slope", "calibration_intercept", "mean_predicted", "event_rate"]
CONFUSION = ["true_positives", "false_positives", "false_negatives", "true_negatives"]


def study(snapshot: Snapshot) -> list[Section]:
    settings, every = snapshot.settings, readmission.examples(snapshot)
    assert every.member is not None and every.outcome is not None
    examples = every.take(member_draw(every.member, "study") * len(every.outcome) < MOST_STAYS)
    assert examples.outcome is not None
    parts = split(examples, settings.seed) if examples.outcome.sum() >= FEWEST_EVENTS else None
    if parts is None:
        raise TooLittleData(f"the study needs {FEWEST_EVENTS} readmissions, spread over members, to hold some out")
    candidates = readmission.CANDIDATES
    aim, method = readmission.aim(settings), settings.readmission.calibration
    trials = validate(examples, candidates, parts, settings.seed, aim, method)
    return [
        _stays(every.attrition, examples.outcome, parts),
        _defaults(trials),
        _search(examples, parts, settings.seed, aim.capacity),
        _without(examples, parts, settings.seed),
        _calibration(trials, examples.outcome[parts.test]),
        _predictors(trials, examples.features[parts.test].head(ROWS_FOR_SUMMARIES)),
        curves(examples, parts, settings.seed),
    ]


def _stays(attrition: dict[str, int], outcome: np.ndarray, parts: Split) -> Section:
    left = pd.Series(attrition)
    table = pd.DataFrame({"left": left, "dropped": -left.diff().fillna(0).astype(int)}).rename_axis("step")
    facts = {"Stays studied": f"{len(outcome):,}", "Readmitted": f"{outcome.mean():.1%}"}
    text = (
        f"Candidates are fitted, chosen and calibrated on four fifths of the members. Every figure below comes from"
        f" {parts.test.sum():,} other stays, those of {parts.description}."
    )
    notes = [f"A source with over {MOST_STAYS:,} stays is sampled by member down to about that many."]
    return Section("Stays", text, [captioned(table, "From admissions to training rows")], facts=facts, notes=notes)


def _defaults(trials: Mapping[str, Trial]) -> Section:
    figures = _figures(trials)
    flagged = figures[["threshold", *CONFUSION, "recall", "specificity", "precision"]]
    tables = [
        captioned(figures[RANKING], "Ranking, with the 95% interval of AUROC"),
        captioned(figures[PROBABILITIES], "Probabilities, after calibration"),
        captioned(flagged.astype(dict.fromkeys(CONFUSION, int)), "At the threshold"),
    ]
    text = f"The tuning rows prefer {_best(trials)}. Candidates whose intervals mostly overlap may be equally good."
    return Section("Candidates with their default settings", text, tables)


def _search(examples: Examples, parts: Split, seed: int, capacity: float) -> Section:
    tables = [
        captioned(
            _figures(trials)[[*RANKING[:3], "recall", "specificity"]].assign(settings=pd.Series(settings)),
            f"Tuned for {goal}",
        )
        for goal, (trials, settings) in tuned(examples, parts, seed, Aim(capacity)).items()
    ]
    text = (
        f"Each candidate's best of its defaults and {DRAWS} random settings, as judged on the tuning rows. Recall is"
        f" counted with {capacity:.0%} of stays flagged, since flagging all would make it perfect."
    )
    return Section("Candidates tuned by randomised search", text, tables)


def _without(examples: Examples, parts: Split, seed: int) -> Section:
    dropped: dict[str, tuple[str, ...]] = {"all features": (), "without diagnoses": DIAGNOSES}
    has_notes = NOTES in examples.features and any(examples.features[NOTES])
    if has_notes:
        dropped |= {"without notes": (NOTES,), "without either": (*DIAGNOSES, NOTES)}
    candidates = {name: CLASSIFIERS[name] for name in ("logistic", "forest", "xgboost", "network", "blend")}

    def auroc(columns: tuple[str, ...]) -> pd.Series:
        fewer = replace(examples, features=examples.features.drop(columns=list(columns)))
        return _figures(validate(fewer, candidates, parts, seed))["auroc"]

    table = captioned(pd.DataFrame({title: auroc(columns) for title, columns in dropped.items()}), "AUROC")
    return Section("With and without diagnoses and notes", "" if has_notes else "This source has no notes.", [table])


def _calibration(trials: Mapping[str, Trial], outcome: np.ndarray) -> Section:
    figures = []
    for name, trial in trials.items():
        figures.append(Figure(figsize=(6.4, 2.8), layout="constrained"))
        curve, histogram = figures[-1].subplots(1, 2)
        curve.axline((0, 0), slope=1, color=GREY, linewidth=1)
        stages = {"before": (expit(trial.raw), ORANGE), f"after {trial.calibration.method}": (trial.predicted, BLUE)}
        for label, (predicted, colour) in stages.items():
            bins = pd.DataFrame(calibration_bins(outcome, predicted))
            curve.plot(bins["predicted"], bins["observed"], marker="o", color=colour, label=label)
            histogram.hist(predicted, np.linspace(0, 1, 51).tolist(), color=colour, alpha=0.6)
        curve.set(title=name, xlabel="predicted", ylabel="observed")
        histogram.set(xlabel="predicted", ylabel="stays")
        curve.legend()
    text = "On the grey line, probabilities come true as often as they say. Class weights push them far off it."
    return Section("Calibration, before and after", text, figures=figures)


def _predictors(trials: Mapping[str, Trial], features: pd.DataFrame) -> Section:
    tables = [
        captioned(pd.DataFrame(top_features(trials[name].fitted[0], features), columns=["predictor", "share"]), name)
        for name in dict.fromkeys([_best(trials), "logistic", "forest"])
    ]
    text = "Each predictor's share of the differences between scores. Only clinical words of notes are shown."
    return Section("Top predictors", text, tables)


def _figures(trials: Mapping[str, Trial]) -> pd.DataFrame:
    return pd.DataFrame({name: trial.figures for name, trial in trials.items()}).T.rename_axis("candidate")


def _best(trials: Mapping[str, Trial]) -> str:
    return max(trials, key=lambda name: trials[name].merit)
