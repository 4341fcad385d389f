"""AUROC against the number of trees, the number of predictors and the number of training rows."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse
from xgboost import DMatrix

from claimwatch.learning.candidates import CLASSIFIERS
from claimwatch.learning.encoder import Encoder
from claimwatch.learning.examples import Examples
from claimwatch.learning.fitting import in_member_order
from claimwatch.learning.forms import form_of
from claimwatch.learning.metrics import auroc
from claimwatch.learning.reasons import importances
from claimwatch.learning.selection import ROWS_FOR_SUMMARIES
from claimwatch.learning.splits import Split, is_mixed
from claimwatch.reporting.document import Section, captioned

TREES = (1, 3, 10, 30, 100, 300)
PREDICTORS = (3, 10, 30, 100, 300, 1000)
SHARES = (1 / 8, 1 / 4, 1 / 2, 1)


def curves(examples: Examples, parts: Split, seed: int) -> Section:
    assert examples.member is not None and examples.outcome is not None
    order, encoder = in_member_order(examples.member, parts.folds[0].fit), Encoder()
    matrix, outcome = encoder.fit_transform(examples.features.iloc[order]), examples.outcome[order]
    tested, truth = encoder.transform(examples.features[parts.test]), examples.outcome[parts.test]
    blend = CLASSIFIERS["blend"](seed)[-1].fit(matrix, outcome)
    ranked = np.argsort(-importances(blend.form_, matrix[:ROWS_FOR_SUMMARIES]), kind="stable")

    def figure(name: str, rows: int, predictors: int) -> float:
        columns = np.sort(ranked[:predictors])
        fitted = CLASSIFIERS[name](seed)[-1].fit(matrix[:rows, columns], outcome[:rows])
        return auroc(truth, form_of(fitted).raw(tested[:, columns]))

    counts = pd.Index([*(count for count in PREDICTORS if count < len(ranked)), len(ranked)], name="predictors")
    sizes = [size for share in SHARES if is_mixed(outcome[: (size := int(share * len(outcome))) // 2])]
    names = ("logistic", "forest", "xgboost")
    by_predictors = pd.DataFrame({name: [figure(name, len(outcome), n) for n in counts] for name in names}, counts)
    by_size = pd.DataFrame(
        {f"{count:,} predictors": [figure("xgboost", size, count) for size in sizes] for count in counts},
        pd.Index(sizes, name="training stays"),
    )
    tables = {
        "AUROC against the number of trees": _by_trees(matrix, outcome, tested, truth, seed),
        "AUROC against the number of predictors": by_predictors,
        "AUROC of xgboost over training size, by predictors": by_size,
    }
    return Section(
        "Trees, predictors and training size",
        "A predictor is one number, category, code group or word. They are added in order of importance in the"
        " training rows. These curves use one fold, so they lie a little below the tables above.",
        [captioned(table.reset_index(), title) for title, table in tables.items()],
        [_lines(table, title) for title, table in tables.items()],
    )


def _by_trees(
    matrix: sparse.csr_matrix, outcome: np.ndarray, tested: sparse.csr_matrix, truth: np.ndarray, seed: int
) -> pd.DataFrame:
    forest = CLASSIFIERS["forest"](seed)[-1].set_params(n_estimators=TREES[-1]).fit(matrix, outcome)
    votes = np.cumsum([tree.predict_proba(tested)[:, -1] for tree in forest.estimators_], axis=0)
    boosted = CLASSIFIERS["xgboost"](seed)[-1].set_params(rounds=TREES[-1], patience=None).fit(matrix, outcome)
    figures = {
        "forest": [auroc(truth, votes[count - 1]) for count in TREES],
        "xgboost": [auroc(truth, boosted.form_.booster[:count].predict(DMatrix(tested))) for count in TREES],
    }
    return pd.DataFrame(figures, pd.Index(TREES, name="trees"))


def _lines(table: pd.DataFrame, title: str) -> Figure:
    figure = Figure()
    axes = figure.subplots()
    axes.semilogx(table.index, table.to_numpy(), marker="o", label=list(table))
    axes.set_xticks(table.index, [f"{value:,}" for value in table.index])
    axes.minorticks_off()
    axes.set(title=title, xlabel=table.index.name, ylabel="AUROC")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
