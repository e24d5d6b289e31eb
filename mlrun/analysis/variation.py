"""One option of a learner and the values that it takes along a curve."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mlrun.spec.component import Component, layers, with_options
from mlrun.spec.grid import grid_values
from mlrun.spec.options import option_name, options_of
from mlrun.spec.words import as_word
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import Learner

VARY_ADVICE = "Write it like --vary k=1,3,5 or --vary 'k={from: 1, to: 25, step: 2}'."


class Variation(NamedTuple):
    option: str
    values: list[Any]

    def variants(self, learner: Learner) -> list[Learner]:
        path = _path_to(self.option, learner)
        return [with_options(learner, {path: value}) for value in self.values]

    def column(self) -> np.ndarray:
        """The values as numbers if all are numbers, or else as words."""
        if _are_numbers(self.values):
            return np.array(self.values)
        words = [value if isinstance(value, str) else as_word(value) for value in self.values]
        return np.array(words, dtype=object)


def read_variation(given: str | Mapping[str, Any]) -> Variation:
    from mlrun.spec.yaml_text import parse_yaml

    if isinstance(given, str):
        name, equals, values = (part.strip() for part in given.partition("="))
        if re.fullmatch(r"[\d.]+(\.\.|[:-])[\d.:]+", values):
            raise MlrunError(f"'{values}' is neither a list of values nor a range.", VARY_ADVICE)
        if equals:
            given = {name: parse_yaml(values if values.startswith(("{", "[")) else f"[{values}]")}
        elif name.startswith("{"):
            given = parse_yaml(name)
    if not isinstance(given, Mapping) or len(given) != 1:
        raise MlrunError("--vary takes one option and its values.", VARY_ADVICE)
    ((option, listed),) = grid_values(given).items()
    return Variation(option, sorted(set(listed)) if _are_numbers(listed) else listed)


def _path_to(name: str, learner: Learner) -> str:
    """A bare name that the learner lacks means the option of the one filter that has it."""

    def has_it(component: Component) -> bool:
        return option_name(name) in options_of(type(component))

    nested = layers(learner)
    steps = [step for layer in nested for step in getattr(layer, "filters", ()) if has_it(step)]
    is_a_filters = len(steps) == 1 and not any(map(has_it, nested))
    return f"filters.{steps[0].name}.{name}" if is_a_filters else name


def _are_numbers(values: list[Any]) -> bool:
    return all(
        isinstance(value, int | float | np.number) and not isinstance(value, bool)
        for value in values
    )
