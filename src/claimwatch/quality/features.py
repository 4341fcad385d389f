"""The suite for a scorer's training rows."""

import numpy as np
import pandas as pd

from claimwatch.quality.suites import Check

OLDEST_AGE = 120


def feature_checks(scorer: str, features: pd.DataFrame, outcome: np.ndarray | None) -> list[Check]:
    rows = len(features)
    numbers = features.select_dtypes("number")
    infinite = sum(int(np.isinf(numbers[name]).sum()) for name in numbers)
    checks = [
        Check(scorer, "has infinite features", infinite, rows),
        Check(scorer, "uses race as a feature", int("race" in features), rows),
    ]
    if "age" in numbers:
        impossible = int(((numbers["age"] < 0) | (numbers["age"] > OLDEST_AGE)).sum())
        checks.append(Check(scorer, "has impossible ages", impossible, rows, "warning"))
    if outcome is not None:
        checks.append(Check(scorer, "has missing or negative outcomes", int((~(outcome >= 0)).sum()), rows))
    return checks
