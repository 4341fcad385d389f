"""Heart attack: whether clustering within cost buckets helps, and what the clusters are."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import logit
from sklearn.pipeline import Pipeline

from claimwatch.core.snapshot import Snapshot
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import fit_all, raw_scores
from claimwatch.learning.metrics import auroc_interval
from claimwatch.learning.outcomes import TooLittleData
from claimwatch.learning.splits import member_draw
from claimwatch.monitoring.subgroups import SMALLEST_CELL
from claimwatch.reporting.document import Section
from claimwatch.scorers.heart_attack import steps as heart_attack
from claimwatch.scorers.heart_attack.candidates import BASELINE, CANDIDATES, kept_share
from claimwatch.scorers.heart_attack.clusters import BUCKETS, RoutedForests, bucket_of
from claimwatch.scorers.members.diagnoses import CARDIOVASCULAR
from claimwatch.scorers.members.features import QUARTERLY_COST, QUARTERLY_DIAGNOSES, QUARTERS

METHODS = {
    "bucket_forests": "forest, no clusters",
    "kmeans_forests": "forests, k-means clusters",
    "spectral_forests": "forests, spectral clusters",
    "logistic": "penalised logistic regression",
    "xgboost": "XGBoost",
}
CLUSTERINGS = {"kmeans_forests": "K-means clusters", "spectral_forests": "Spectral clusters"}
FEWEST_EVENTS = 40


def study(snapshot: Snapshot) -> list[Section]:
    examples, seed = heart_attack.examples(snapshot), snapshot.settings.seed
    examples = examples.take(examples.is_whole)
    assert examples.outcome is not None
    training = training_half(examples, seed)
    if min(examples.outcome[training].sum(), examples.outcome[~training].sum()) < FEWEST_EVENTS / 2:
        raise TooLittleData(f"{examples.outcome.sum()} heart attacks are too few: it needs {FEWEST_EVENTS}")
    tried = {name: CANDIDATES[name] for name in METHODS} | BASELINE
    fitted = fit_all({name: make(seed) for name, make in tried.items()}, examples, training)
    table = accuracy(fitted, examples, training)
    lacking = [(METHODS[name], bucket) for name in CLUSTERINGS for bucket in unclustered(fitted[name][-1].form_)]
    shown = table[~pd.MultiIndex.from_frame(table[["method", "nine-month cost"]]).isin(lacking)]
    clusters = (_clusters(title, fitted[name], examples, training) for name, title in CLUSTERINGS.items())
    return [_comparison(shown, lacking), *clusters]


def unclustered(form: RoutedForests) -> list[str]:
    """The buckets in which no cluster had the events for a forest of its own; then also "all", if that is each one."""
    plain = [bucket for bucket, routes in zip(BUCKETS, form.routes, strict=True) if len(set(routes)) == 1]
    return [*plain, "all"] if len(plain) == len(BUCKETS) else plain


def training_half(examples: Examples, seed: int) -> np.ndarray:
    """Every other member, among those alike in their usual bucket and in whether they ever have the event."""
    assert examples.member is not None
    rows = pd.DataFrame({"bucket": bucket_of(examples.features), "event": examples.outcome})
    members = rows.groupby(examples.member).agg({"bucket": "median", "event": "max"})
    members = members.assign(draw=member_draw(members.index.to_series(), f"halves {seed}"))
    return examples.member.isin(members.sort_values(["event", "bucket", "draw"]).index[::2]).to_numpy()


def accuracy(fitted: dict[str, Pipeline], examples: Examples, training: np.ndarray) -> pd.DataFrame:
    """On the test half, one row for each bucket and method. A row is flagged if riskier than its bucket in training."""
    assert examples.outcome is not None and examples.member is not None
    bucket, event = bucket_of(examples.features), examples.outcome
    thinning = -np.log(kept_share(event[training]))
    scores, test = raw_scores(fitted, examples.features[~training]), ~training
    found = []
    for words, inside in {**{name: bucket == n for n, name in enumerate(BUCKETS)}, "all": bucket >= 0}.items():
        typical = logit((event[inside & training].sum() + 0.5) / ((inside & training).sum() + 1))
        truth, member = event[inside & test], examples.member[inside & test]
        for name, score in scores.items():
            log_odds = score[inside[test]] - (0 if name in BASELINE else thinning)
            # Balanced accuracy is the AUROC of a yes or no, which gives it the same interval.
            balanced, area = (auroc_interval(truth, by, member).values() for by in (log_odds > typical, log_odds))
            found.append([words, METHODS.get(name, name), len(truth), truth.sum(), *balanced, *area])
    figures = [f"{name}{end}" for name in ("balanced accuracy", "AUROC") for end in ("", " from", " to")]
    return pd.DataFrame(found, columns=["nine-month cost", "method", "rows", "events", *figures])


def _comparison(table: pd.DataFrame, lacking: list[tuple[str, str]]) -> Section:
    figure = Figure(figsize=(11, 2.8), layout="constrained")
    groups = table.groupby("nine-month cost", sort=False)
    for axes, (bucket, rows) in zip(figure.subplots(1, len(groups), sharex=True, sharey=True), groups, strict=True):
        spread = [rows["AUROC"] - rows["AUROC from"], rows["AUROC to"] - rows["AUROC"]]
        axes.errorbar(rows["AUROC"], rows["method"], xerr=spread, fmt="o")
        axes.set(title=_literal(bucket), xlabel="AUROC")
    overall = table[table["nine-month cost"] == "all"].set_index("method")["AUROC"]
    return Section(
        "With and without clusters",
        "Half of each cost bucket's members train and the other half test. A row is flagged when its risk is above its"
        " bucket's rate in training. Intervals are 95%, and count one member's rows as one observation.\n\n"
        "The method's authors report accuracy rising with clusters from 49, 56 and 58% to 65, 73 and 78%. A gain here"
        " would show as intervals that do not overlap.",
        [table],
        [figure],
        facts={f"AUROC, {method}": f"{area:.3f}" for method, area in overall.items()},
        notes=[
            f"Left out, as no cluster had the events for a forest of its own: {method}, {bucket}."
            for method, bucket in lacking
            if bucket != "all"
        ],
    )


def _clusters(title: str, pipeline: Pipeline, examples: Examples, training: np.ndarray) -> Section:
    assert examples.outcome is not None and examples.member is not None
    features, quarters = examples.features[~training], list(QUARTERS[2::-1])
    keys = [bucket_of(features), pipeline[-1].form_.clusters(pipeline[0].transform(features))]
    members, events = examples.member[~training].groupby(keys), pd.Series(examples.outcome[~training]).groupby(keys)
    means = features[QUARTERLY_DIAGNOSES + QUARTERLY_COST].groupby(keys).mean()
    counts = means[QUARTERLY_DIAGNOSES].to_numpy().reshape(len(means), len(quarters), len(CARDIOVASCULAR))[:, ::-1]
    table = pd.DataFrame({"rows": events.size(), "events": events.sum(), "events per 1,000": 1000 * events.mean()})
    table[[f"dollars {quarter}" for quarter in quarters]] = means[QUARTERLY_COST[::-1]].round().astype(int)
    table[[f"diagnoses {quarter}" for quarter in quarters]] = counts.sum(axis=2)
    table["commonest group"] = np.where(
        counts.any(axis=(1, 2)), np.take(CARDIOVASCULAR, counts.sum(1).argmax(1)), "none"
    )
    table = table[members.nunique() >= SMALLEST_CELL].reset_index(names=["nine-month cost", "cluster"])
    table = table[[len(pipeline[-1].form_.centroids[number]) > 0 for number in table["nine-month cost"]]]
    figure = Figure(figsize=(14, 3), layout="constrained")
    for number, axes in enumerate(figure.subplots(1, len(BUCKETS))):
        rows = table[table["nine-month cost"] == number].set_index("cluster").filter(like="diagnoses ")
        for cluster, pattern in zip(rows.index, rows.to_numpy(), strict=True):
            axes.plot(quarters, pattern, marker="o", color=f"C{cluster}", ls="-:"[cluster // 8], label=cluster + 1)
        axes.set(title=_literal(BUCKETS[number]), ylabel="diagnoses a member")
        if len(rows):
            axes.legend(title="cluster", loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        else:
            axes.text(0.5, 0.5, "Too few members for clusters", ha="center", transform=axes.transAxes)
            axes.set(xticks=[], yticks=[], ylabel="")
    return Section(
        title,
        "The test half, each row with its nearest centroid. Dollars and cardiovascular or related diagnoses are means.",
        [
            table.assign(
                **{"nine-month cost": np.take(BUCKETS, table["nine-month cost"]), "cluster": table["cluster"] + 1}
            )
        ],
        [figure],
        notes=[f"Clusters of fewer than {SMALLEST_CELL} members are left out."],
    )


def _literal(title: str) -> str:
    """Matplotlib reads what lies between two dollar signs as mathematics."""
    return title.replace("$", r"\$")
