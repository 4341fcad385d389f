"""Members' HCC categories and scores. Members with the same diagnoses, age and sex are worked out once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from claimwatch.codes import hcc
from claimwatch.scorers.code_sets import Sets

FEATURE_VERSION: hcc.Version = "V28"


def member_categories(diagnoses: Sets, person: pd.DataFrame, version: hcc.Version) -> np.ndarray:
    """For each member, a set of categories, before the hierarchy. One of unknown age is taken for an adult."""

    def of(codes: str, age: float, sex: str | None) -> frozenset[str]:
        return frozenset().union(*(hcc.categories(code, version, int(age), sex) for code in codes.split("|") if code))

    # Few diagnoses depend on age or sex, so most members are alike in all that counts.
    is_edited = diagnoses.named(lambda code: code if hcc.has_edit(code, version) else None).sizes() > 0
    age, sex = (person[name].where(is_edited) for name in ("age", "sex"))
    return _once_each(of, diagnoses.tokens(), age.fillna(hcc.AGED), sex)


def member_scores(found: np.ndarray, person: pd.DataFrame, version: hcc.Version) -> np.ndarray:
    """Blank for a member of unknown age or sex."""

    def of(categories: frozenset[str], age: float | None, sex: str | None, dual_status: str | None) -> float:
        return hcc.score(categories, version, int(age), sex, dual_status) if sex and age is not None else np.nan

    return _once_each(of, found, hcc.age_band(person["age"]), person["sex"], person["dual_status"]).astype(float)


def hcc_features(diagnoses: Sets, person: pd.DataFrame) -> tuple[np.ndarray, pd.api.extensions.ExtensionArray]:
    """The score, and the groups as tokens. Dual status is left out: a roster does not say since when it has held."""

    def tokens(categories: frozenset[str]) -> str:
        return "|".join(sorted(hcc.label(each, FEATURE_VERSION) for each in hcc.gravest(categories, FEATURE_VERSION)))

    found = member_categories(diagnoses, person, FEATURE_VERSION)
    scores = member_scores(found, person.assign(dual_status=None), FEATURE_VERSION)
    return scores, pd.array(_once_each(tokens, found), "str")


def _once_each(function: Callable[..., Any], *columns: Any) -> np.ndarray:
    """The function of each row's values, a blank being None."""
    values = (pd.Series(column).to_numpy(object, na_value=None) for column in columns)
    return np.fromiter(map(cache(function), *values), object)
