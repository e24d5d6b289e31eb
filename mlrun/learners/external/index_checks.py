"""Checks on what compiled code in a loaded estimator uses as an index without checking it."""

import re
from collections.abc import Iterable
from functools import partial
from types import MethodType
from typing import Any

import numpy as np


def check_indices(estimator: Any) -> None:
    """Raises ValueError unless every tree and support vector machine inside is consistent."""
    pending, seen = [(estimator, getattr(estimator, "n_features_in_", 0))], {}
    while pending:
        part, width = pending.pop()
        if isinstance(part, str | int | float | type) or (id(part), width) in seen:
            continue
        seen[id(part), width] = part
        width = min(width, getattr(part, "n_features_in_", width))
        for kind in type(part).__mro__:
            if (check := _CHECKS.get(kind.__name__)) and not check(part, width):
                raise ValueError(f"its {type(part).__name__} has indices outside its arrays.")
        pending += [(inner, width) for inner in _parts(part)]


def _parts(holder: Any) -> Iterable[Any]:
    if isinstance(holder, np.ndarray):
        return holder.ravel().tolist() if holder.dtype.hasobject else ()
    if isinstance(holder, dict):
        return [*holder, *holder.values()]
    if isinstance(holder, list | tuple | set):
        return holder
    if isinstance(holder, MethodType):
        return [holder.__self__]
    if isinstance(holder, partial):
        return [holder.func, holder.args, holder.keywords]
    return getattr(holder, "__dict__", {}).values()


def _descends(inner: np.ndarray, children: Any, features: np.ndarray, width: int) -> bool:
    """Whether each inner node tests a real column and leads to later nodes, so descent ends."""
    at = np.flatnonzero(inner)
    children, features = np.asarray(children)[:, at], features[at]
    within = (children > at) & (children < len(inner)) & (features >= 0) & (features < width)
    return len(inner) > 0 and bool(within.all())


def _tree(tree: Any, width: int) -> bool:
    if not 0 < tree.node_count <= tree.capacity or min(tree.n_outputs, tree.max_n_classes) < 1:
        return False
    children = tree.children_left, tree.children_right
    return _descends(children[0] != -1, children, tree.feature, min(width, tree.n_features))


def _histogram_tree(tree: Any, width: int) -> bool:
    nodes = tree.nodes
    children = nodes["left"], nodes["right"]
    plain = not nodes["is_categorical"].any()
    return plain and _descends(nodes["is_leaf"] == 0, children, nodes["feature_idx"], width)


def _boosting(boosting: Any, width: int) -> bool:
    stages = boosting.estimators_
    start = boosting._raw_predict_init(np.zeros((1, boosting.n_features_in_), np.float32))
    has_trees = all(type(stage.tree_).__name__ == "Tree" for stage in stages.ravel())
    return has_trees and start.shape == (1, stages.shape[1])


def _libsvm(machine: Any, width: int) -> bool:
    counts, vectors = machine._n_support, machine.support_vectors_
    is_classifier = machine._impl in ("c_svc", "nu_svc")
    pairs, total = len(counts) * (len(counts) - 1) // 2, len(machine.support_)
    if machine._sparse:
        for stored in (vectors, machine._dual_coef_):
            stored.check_format()
    return (
        machine.kernel in ("linear", "poly", "rbf", "sigmoid")
        and (counts.min() >= 0 and counts.sum() == total if is_classifier else len(counts) == 2)
        and vectors.shape == (total, machine.n_features_in_)
        and machine._dual_coef_.shape == (len(counts) - 1, total)
        and (not machine._sparse or machine._dual_coef_.nnz == (len(counts) - 1) * total)
        and machine._intercept_.shape == (pairs,)
        and len(machine._probA) == len(machine._probB) in (0, pairs)
    )


def _lightgbm(booster: Any, width: int) -> bool:
    text = booster.model_to_string(num_iteration=-1).partition("end of trees")[0]
    for tree in text.split("\nTree=")[1:]:
        lines = dict(re.findall(r"(?m)^(\w+)=(.*)$", tree))
        names = "split_feature", "decision_type", "left_child", "right_child"
        features, kinds, *sides = (np.array(lines[name].split(), np.int64) for name in names)
        # A negative child counts among the leaves, which are put after the inner nodes here.
        children = np.where(np.less(sides, 0), len(features) + ~np.array(sides), sides)
        inner = np.arange(len(features) + int(lines["num_leaves"])) < len(features)
        plain = lines.get("is_linear", "0") == "0" and not (kinds & 1).any()
        plain = plain and bool(np.less(sides, len(features)).all())
        if not plain or not _descends(inner, children, features, booster.num_feature()):
            return False
    return True


_CHECKS = {
    "Tree": _tree,
    "TreePredictor": _histogram_tree,
    "BaseGradientBoosting": _boosting,
    "BaseLibSVM": _libsvm,
    "Booster": _lightgbm,
}
