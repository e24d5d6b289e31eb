"""Cost matrices, written by label."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.spec.component import HELD, Component, layers, with_options
from mlrun.spec.placed import place_of
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.files import PathLike, find_file
from mlrun.support.memory import require_memory
from mlrun.support.text import listed

_FORM = "Write {ACTUAL: {PREDICTED: COST}}; other mistakes cost 1, and right answers 0."


def read_costs(source: PathLike | Mapping[str, Any]) -> Mapping[str, Any]:
    """Costs from a mapping, its YAML text, or a YAML file."""
    from mlrun.spec.yaml_text import parse_yaml, read_yaml

    if isinstance(source, Mapping):
        return source
    if not isinstance(source, str | os.PathLike):
        raise MlrunError("this is not a cost matrix by label.", _FORM)
    inline = str(source).lstrip().startswith("{")
    costs = parse_yaml(str(source)) if inline else read_yaml(find_file(source, "configs"))
    if not isinstance(costs, Mapping):
        raise MlrunError("this is not a cost matrix by label.", _FORM, str(source))
    return costs


def own_costs(learners: Iterable[Component]) -> Mapping[str, Any] | None:
    """The costs of the first learner, or learner inside it, that has any."""
    costs = (getattr(layer, "costs", None) for learner in learners for layer in layers(learner))
    return next(filter(None, costs), None)


def with_costs(learner: Any, costs: Any) -> Any:
    """The learner with these costs in every layer that has that option."""
    having = [at for at, layer in enumerate(layers(learner)) if hasattr(layer, "costs")]
    paths = [f"{HELD}." * depth + "costs" for depth in having] if costs is not None else []
    return with_options(learner, {path: read_costs(costs) for path in paths})


def cost_matrix(costs: Mapping[str, Any], target: Attribute) -> np.ndarray:
    """Rows are actual classes and columns predicted ones."""
    if not target.is_nominal:
        raise MlrunError(f"costs need a nominal class, and '{target.name}' is {target.type}.")
    size = len(target.labels)
    require_memory(16 * size**2, f"a cost matrix of {size:,} classes", "Use fewer classes.")
    matrix = 1 - np.eye(size)
    for actual, row in costs.items():
        with located(place_of(costs, actual)):
            if not isinstance(row, Mapping):
                raise MlrunError(f"the costs of '{actual}' are not given by label.", _FORM)
            for predicted, cost in row.items():
                if not isinstance(cost, Real) or not math.isfinite(cost):
                    raise MlrunError(f"the cost {cost!r} is not a number.", _FORM)
                matrix[class_code(target, actual), class_code(target, predicted)] = cost
    return matrix


def class_code(target: Attribute, label: object) -> int:
    """The position of a class that the user named."""
    if (code := target.code_of(label)) is None:
        raise MlrunError(
            f"'{label}' is not a class of '{target.name}'.{did_you_mean(label, target.labels)}",
            f"Its classes: {listed(target.labels)}.",
        )
    return code
