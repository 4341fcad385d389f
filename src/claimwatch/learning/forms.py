"""The few plain forms in which fitted estimators score, explain their scores and are stored."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit
from xgboost import Booster, DMatrix

from claimwatch.learning.archive import Stored

SURE = 1e-4
NO_PARENT = 2**31 - 1


class Form(Stored, ABC):
    @abstractmethod
    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        """A classifier's log-odds before calibration, or a regressor's prediction."""

    @abstractmethod
    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        """Each cell's effect on its row's score."""


@dataclass(frozen=True)
class Linear(Form, kind="linear"):
    weights: np.ndarray
    intercept: float

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        # Rounded, so that rows with equal sums tie whatever the order of their terms.
        return (matrix @ self.weights + self.intercept).round(9)

    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return matrix.toarray() * self.weights.astype(np.float32)


@dataclass(frozen=True)
class Trees(Form, kind="trees"):
    """Any XGBoost model. Each split on a row's path credits its feature with the change that it made."""

    booster: Booster

    def raw(self, matrix: sparse.csr_matrix | np.ndarray) -> np.ndarray:
        return self.booster.predict(DMatrix(matrix), output_margin=True).astype(float)

    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self.booster.predict(DMatrix(matrix), pred_contribs=True, approx_contribs=True)[:, :-1]


class Forest(Trees, kind="forest"):
    """Trees whose leaves add up to a probability."""

    def raw(self, matrix: sparse.csr_matrix | np.ndarray) -> np.ndarray:
        return logit(super().raw(matrix).clip(SURE, 1 - SURE))


@dataclass(frozen=True)
class Layers(Form, kind="network"):
    """A ReLU network. It is linear around each row, with its gradient for weights."""

    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return self._sums(matrix)[-1].ravel()

    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        gradient = self.weights[-1].T
        for weights, sums in zip(self.weights[-2::-1], self._sums(matrix)[-2::-1], strict=True):
            gradient = (gradient * (sums > 0)) @ weights.T
        return matrix.toarray() * gradient

    def _sums(self, matrix: sparse.csr_matrix) -> list[np.ndarray]:
        sums = [matrix @ self.weights[0] + self.biases[0]]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            sums.append(sums[-1].clip(min=0) @ weights + biases)
        return sums


@dataclass(frozen=True)
class Mean(Form, kind="mean"):
    members: list[Form]
    weights: tuple[float, ...] | None

    def raw(self, matrix: sparse.csr_matrix) -> np.ndarray:
        return np.average([member.raw(matrix) for member in self.members], 0, self.weights)

    def effects(self, matrix: sparse.csr_matrix) -> np.ndarray:
        weights, total = self.weights or [1] * len(self.members), np.zeros(matrix.shape)
        for member, weight in zip(self.members, weights, strict=True):
            total += np.multiply(member.effects(matrix), weight / sum(weights), dtype=float)
        return total


def form_of(fitted: Any) -> Form:
    """That of one of our estimators, or of scikit-learn's linear models, constant and forest classifiers."""
    if hasattr(fitted, "form_"):
        return fitted.form_
    if hasattr(fitted, "coef_"):
        return Linear(np.ravel(fitted.coef_).astype(float), float(np.ravel(fitted.intercept_)[0]))
    if hasattr(fitted, "constant_"):
        return Linear(np.zeros(fitted.n_features_in_), float(fitted.constant_.item()))
    if hasattr(fitted, "decision_path") and hasattr(fitted, "classes_"):
        return Forest(booster_of(fitted, lambda tree: tree.value[:, 0, -1]))
    raise TypeError(f"{type(fitted).__name__} needs a `form_`, in which it can be stored.")


def booster_of(forest: Any, values: Any) -> Booster:
    """A scikit-learn forest in XGBoost's format. It predicts the mean over the trees of `values(tree)` at the leaf."""
    count, features = len(forest.estimators_), str(forest.n_features_in_)
    trees = [
        _tree(member.tree_, values(member.tree_) / count, features) | {"id": place}
        for place, member in enumerate(forest.estimators_)
    ]
    model = {"gbtree_model_param": {"num_trees": str(count)}, "tree_info": [0] * count, "trees": trees}
    learner = {
        "attributes": {},
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": {"base_score": "0", "num_class": "0", "num_feature": features},
        "objective": {"name": "reg:squarederror", "reg_loss_param": {}},
    }
    return Booster(model_file=bytearray(json.dumps({"learner": learner, "version": [3, 0, 0]}).encode()))


def _tree(tree: Any, values: np.ndarray, features: str) -> dict[str, Any]:
    # XGBoost wants a node's children side by side. It goes left below a float32, where scikit-learn goes left up to
    # a float64, and it takes a sparse matrix's zeros for missing.
    splits = np.flatnonzero(tree.children_left >= 0)
    order = np.r_[0, np.c_[tree.children_left[splits], tree.children_right[splits]].ravel()]
    place, is_split, threshold = np.argsort(order), tree.children_left[order] >= 0, tree.threshold[order]
    near = threshold.astype(np.float32)
    above = np.where(near > threshold, near, np.nextafter(near, np.float32(np.inf)))
    nodes = {
        "left_children": np.where(is_split, place[tree.children_left[order]], -1),
        "right_children": np.where(is_split, place[tree.children_right[order]], -1),
        "parents": np.r_[NO_PARENT, place[splits].repeat(2)],
        "split_indices": tree.feature[order].clip(min=0),
        "split_conditions": np.where(is_split, above, values[order]),
        "default_left": (threshold >= 0).astype(int),
        "sum_hessian": tree.weighted_n_node_samples[order],
        **dict.fromkeys(("base_weights", "loss_changes"), np.zeros(len(order))),
    }
    shape = {"num_feature": features, "num_nodes": str(len(order)), "size_leaf_vector": "1"}
    return {name: column.tolist() for name, column in nodes.items()} | {"tree_param": shape}
