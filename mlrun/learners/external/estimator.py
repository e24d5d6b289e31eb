"""Any scikit-learn-compatible classifier or regressor, by its import path."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any, ClassVar

from mlrun.data.encoding import Scale
from mlrun.data.task import Task
from mlrun.learners.external.adapter import fit_estimator, input_tag
from mlrun.learners.external.calls import outside_call
from mlrun.learners.external.estimator_class import estimator_class
from mlrun.learners.linear.coding import CodedClass
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.learner import BOTH_TASKS, Learner, Model, learners

_NUMBER = re.compile(r"[-+]?(\.?inf(inity)?|nan|(\d+\.?\d*|\.\d+)e[-+]?\d+)", re.IGNORECASE)
"""Those that a spec keeps as text, since there they may be labels."""
_NAMES_A_CLASS = re.compile(r"([a-z_]\w*\.)+[A-Z]\w*(\s|$)")


@learners.register("estimator")
@dataclass(frozen=True, kw_only=True)
class Estimator(Learner):
    """Use any scikit-learn-compatible classifier or regressor."""

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    path: str = option(REQUIRED, "The import path of the estimator's class.")
    parameters: Mapping[str, Any] = option({}, "Its parameters; each may be given as an option.")
    scale: Scale | None = option(
        None, "How numbers are scaled: by default standardised, if it takes negative values."
    )

    def __post_init__(self) -> None:
        typed = {str(key).replace("-", "_"): _typed(v) for key, v in self.parameters.items()}
        object.__setattr__(self, "parameters", typed)

    @property
    def prefers_tf_idf(self) -> bool:
        return not self.path.startswith("sklearn.naive_bayes.")

    def fit(self, train: Task, seed: int) -> Model:
        declared = estimator_class(self.path)
        from sklearn.base import ClassifierMixin

        if issubclass(declared, ClassifierMixin) != train.target.is_nominal:
            raise MlrunError(
                f"{declared.__name__} cannot do {train.kind}, and the class "
                f"'{train.target.name}' is {train.target.type}.",
                "Choose another --class or --task, or another estimator.",
            )
        estimator = self.unfitted(train, seed)
        usual: Scale = "off" if input_tag(estimator, "positive_only") else "standardise"
        given = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items())
        return fit_estimator(estimator, f"{self.path}({given})", train, self.scale or usual)

    def unfitted(self, train: Task, seed: int) -> Any:
        declared = estimator_class(self.path)
        arguments = self._arguments(declared, train, seed)
        inner = {key: arguments.pop(key) for key in list(arguments) if "__" in key}
        with outside_call(declared.__name__):
            estimator = declared(**arguments).set_params(**inner)
            if self.path.startswith("lightgbm."):
                estimator.set_params(verbose=-1)
        return estimator

    def _arguments(self, declared: Any, train: Task, seed: int) -> dict[str, Any]:
        known = declared._get_param_names()
        for key, value in self.parameters.items():
            if key.partition("__")[0] not in known:
                raise MlrunError(
                    f"{declared.__name__} has no parameter '{key}'.{did_you_mean(key, known)}",
                    f"Its parameters: {listed(known, 40)}.",
                )
            if key == "verbose" and value not in (0, -1):
                raise MlrunError("'verbose' would print among the results.", "Leave it out.")
        ours: dict[str, Any] = {"random_state": seed % 2**32}
        if not self.path.startswith("sklearn."):
            ours["n_jobs"] = 1  # others default to every core, which the folds already share
        arguments = {key: ours[key] for key in ours if key in known}
        arguments |= {key: _built(value, train, seed) for key, value in self.parameters.items()}
        for key in ("estimator", "final_estimator", "regressor"):
            if isinstance(arguments.get(key), str):
                raise MlrunError(
                    f"'{key}' takes an estimator, not '{arguments[key]}'.",
                    "Give its import path, such as sklearn.tree.DecisionTreeClassifier.",
                )
        if isinstance(arguments.get("class_weight"), Mapping):
            arguments["class_weight"] = _by_position(arguments["class_weight"], train)
        return arguments


def _typed(value: Any) -> Any:
    """A value from the command line is text, which is read as it would be in a spec file."""
    if not isinstance(value, str):
        return _plain(value)
    from mlrun.spec.yaml_text import parse_yaml

    return None if value == "None" else parse_yaml(value)


def _plain(value: Any) -> Any:
    """A value from Python as one that a spec, and so JSON, can hold."""
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if not hasattr(value, "get_params") or isinstance(value, type):
        return value
    module = type(value).__module__
    path = f"{module.partition('._')[0]}.{type(value).__name__}"
    defaults = signature(type(value)).parameters
    changed = {
        key: _plain(each)
        for key, each in value.get_params(deep=False).items()
        if key not in defaults or repr(each) != repr(defaults[key].default)
    }
    return {"learner": path, **changed}


def _built(value: Any, train: Task, seed: int) -> Any:
    """A parameter as the estimator takes it, with its numbers and inner estimators."""
    if isinstance(value, list | tuple):
        items = [_built(item, train, seed) for item in value]
        is_named_estimator = (
            len(items) == 2 and isinstance(items[0], str) and hasattr(items[1], "fit")
        )
        return tuple(items) if is_named_estimator else type(value)(items)
    named = value.get("learner") if isinstance(value, Mapping) else value
    if isinstance(named, str) and (named == "estimator" or _NAMES_A_CLASS.match(named)):
        if not isinstance(inner := learners.build(value), Estimator):
            raise MlrunError(
                f"an estimator can hold another estimator, but not {inner.name}.",
                "Put that around the outer one.",
            )
        return inner.unfitted(train, seed)
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        return float(value.lower().replace(".inf", "inf"))
    return value


def _by_position(by_label: Mapping[Any, Any], train: Task) -> dict[int, Any]:
    by_label = {str(label): value for label, value in by_label.items()}
    for label in by_label.keys() - set(train.target.labels):
        raise MlrunError(
            f"'class_weight' names '{label}', which is not a class.",
            f"The classes: {listed(train.target.labels)}.",
        )
    return {at: by_label.get(label, 1) for at, label in enumerate(CodedClass.of(train).labels)}
