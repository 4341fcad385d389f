"""The candidates that scorers draw their short lists from. Each is a pipeline that starts with an Encoder."""

from collections.abc import Callable

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from xgboost import XGBClassifier, XGBRegressor

from claimwatch.learning.encoder import Encoder

Candidate = Callable[[int], Pipeline]
"""Makes an unfitted pipeline from a seed."""

BOOSTING = {
    "n_estimators": 200,
    "learning_rate": 0.04,
    "max_depth": 4,
    "min_child_weight": 10,
    "subsample": 0.8,
    "colsample_bytree": 0.5,
}


def simple_classifier(*columns: str) -> Candidate:
    """A baseline on a few columns. On one category, it is a table of rates shrunk towards the mean."""
    return lambda _: make_pipeline(Encoder(list(columns)), LogisticRegression())


def simple_regressor(*columns: str) -> Candidate:
    return lambda _: make_pipeline(Encoder(list(columns)), Ridge(alpha=10))


CLASSIFIERS: dict[str, Candidate] = {
    "logistic": lambda _: make_pipeline(Encoder(), LogisticRegression(C=0.01, max_iter=300)),
    "forest": lambda seed: make_pipeline(
        Encoder(), RandomForestClassifier(100, min_samples_leaf=30, n_jobs=-1, random_state=seed)
    ),
    "xgboost": lambda seed: make_pipeline(Encoder(), XGBClassifier(**BOOSTING, random_state=seed)),
}
REGRESSORS: dict[str, Candidate] = {
    "xgboost": lambda seed: make_pipeline(Encoder(), XGBRegressor(**BOOSTING, random_state=seed)),
}
