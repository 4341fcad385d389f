"""The figures by which predictions are judged."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, r2_score

from claimwatch.learning.calibration import Calibration, logistic_line

Z_95 = 1.96
BINS = 10
AMOUNT_CAP = 250_000


@dataclass(frozen=True)
class Aim:
    """What a threshold is for: to catch a share of the events or, with no such target, to fill a team's capacity."""

    capacity: float = 0.2
    """The share of rows that can be followed up."""
    recall: float | None = None

    def threshold(self, outcome: np.ndarray, predicted: np.ndarray) -> float:
        """Rows at or above it are flagged."""
        if self.recall is not None:
            return float(np.quantile(predicted[outcome > 0], 1 - self.recall, method="lower"))
        return float(np.quantile(predicted, 1 - self.capacity, method="higher"))


def auroc(outcome: np.ndarray, score: np.ndarray) -> float:
    """The chance that a row with an event outranks one without. NaN unless there are both."""
    return auroc_interval(outcome, score)["auroc"]


def auroc_interval(outcome: np.ndarray, score: np.ndarray, member: pd.Series | None = None) -> dict[str, float]:
    """AUROC with DeLong's 95% interval, in which one member's rows count as one observation."""
    event = np.asarray(outcome) != 0
    events, others = event.sum(), (~event).sum()
    if not events or not others:
        return dict.fromkeys(("auroc", "auroc_low", "auroc_high"), np.nan)
    score, ranks = np.asarray(score), rankdata(score)
    beats = (ranks[event] - rankdata(score[event])) / others
    beaten = 1 - (ranks[~event] - rankdata(score[~event])) / events
    area = float(beats.mean())
    influence = np.empty(len(event))
    influence[event], influence[~event] = (beats - area) / events, (beaten - area) / others
    margin = Z_95 * float(
        np.linalg.norm(influence if member is None else np.bincount(member.factorize()[0], influence))
    )
    return {"auroc": area, "auroc_low": max(area - margin, 0), "auroc_high": min(area + margin, 1)}


def classification(
    outcome: np.ndarray, predicted: np.ndarray, threshold: float, member: pd.Series | None = None
) -> dict[str, float]:
    """The figures for probabilities. The outcomes must hold both events and others."""
    event, flagged = outcome > 0, predicted >= threshold
    log_odds = logit(predicted.clip(1e-6, 1 - 1e-6))
    figures = {
        "average_precision": average_precision_score(event, predicted),
        "brier": np.mean((predicted - event) ** 2),
        "calibration_slope": logistic_line(log_odds, event)[0] if np.ptp(log_odds) else np.nan,
        "calibration_intercept": Calibration().centred(log_odds, event.mean()).shift,
        "mean_predicted": predicted.mean(),
        "event_rate": event.mean(),
        "top_decile_lift": top_decile_lift(event, predicted),
        "threshold": threshold,
        "true_positives": np.sum(flagged & event),
        "false_positives": np.sum(flagged & ~event),
        "false_negatives": np.sum(~flagged & event),
        "true_negatives": np.sum(~flagged & ~event),
        "recall": flagged[event].mean(),
        "specificity": 1 - flagged[~event].mean(),
        "precision": event[flagged].mean() if flagged.any() else np.nan,
    }
    return auroc_interval(event, predicted, member) | {name: float(value) for name, value in figures.items()}


def regression(outcome: np.ndarray, predicted: np.ndarray, member: pd.Series | None = None) -> dict[str, float]:
    """The errors, and how well the predictions tell any event from none."""
    errors = {"rmse": rmse(outcome, predicted), "mae": float(np.mean(np.abs(predicted - outcome)))}
    return errors | auroc_interval(outcome, predicted, member)


def amounts(
    outcome: np.ndarray, predicted: np.ndarray, event: np.ndarray, member: pd.Series | None = None
) -> dict[str, float]:
    """The figures for mean amounts. AUROC is for the event, such as being among the dearest."""
    highest_first = outcome[np.argsort(-predicted, kind="stable")]
    figures = {
        "r2": r2_score(outcome, predicted),
        "r2_capped": r2_score(outcome.clip(max=AMOUNT_CAP), predicted.clip(max=AMOUNT_CAP)),
        "mae": np.mean(np.abs(predicted - outcome)),
        "predicted_to_actual": predicted.sum() / outcome.sum(),
        **{
            f"share_in_top_{top}": highest_first[: -(-len(outcome) * top // 100)].sum() / outcome.sum()
            for top in (1, 5)
        },
        **{
            f"predicted_to_actual_in_decile_{number}": predicted[rows].sum() / outcome[rows].sum()
            for number, rows in enumerate(np.array_split(np.argsort(predicted, kind="stable"), BINS), start=1)
            if outcome[rows].any()
        },
    }
    return auroc_interval(event, predicted, member) | {name: float(value) for name, value in figures.items()}


def rmse(outcome: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - outcome) ** 2)))


def top_decile_lift(event: np.ndarray, score: np.ndarray) -> float:
    """The event rate in the highest tenth over the rate in all. Rows tied at the cut count in part."""
    size = int(np.ceil(len(score) / 10))
    cut = np.sort(score)[-size]
    above = score > cut
    return float((event[above].sum() + event[score == cut].mean() * (size - above.sum())) / size / event.mean())


def calibration_bins(outcome: np.ndarray, predicted: np.ndarray) -> list[dict[str, float]]:
    """Rows in bins of about equal size, from the lowest predictions up: rows, mean predicted and mean observed."""
    rows = pd.DataFrame({"predicted": predicted, "observed": outcome})
    bins = rows.groupby((rankdata(predicted, "min") - 1) * BINS // len(rows))
    return bins.mean().assign(rows=bins.size()).to_dict("records")
