"""Any scikit-learn-compatible classifier or regressor, by its import path."""

from collections.abc import Mapping
from dataclasses import dataclass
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
        with outside_call(declared.__name__):
            estimator = declared(**self._arguments(declared, train, seed))
            if self.path.startswith("lightgbm."):
                estimator.set_params(verbose=-1)
        usual: Scale = "off" if input_tag(estimator, "positive_only") else "standardise"
        given = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items())
        return fit_estimator(estimator, f"{self.path}({given})", train, self.scale or usual)

    def _arguments(self, declared: Any, train: Task, seed: int) -> dict[str, Any]:
        known = declared._get_param_names()
        for key, value in self.parameters.items():
            if key not in known:
                raise MlrunError(
                    f"{declared.__name__} has no parameter '{key}'.{did_you_mean(key, known)}",
                    f"Its parameters: {listed(known, 40)}.",
                )
            if key == "verbose" and value not in (0, -1):
                raise MlrunError("'verbose' would print among the results.", "Leave it out.")
        ours: dict[str, Any] = {"random_state": seed % 2**32}
        if not self.path.startswith("sklearn."):
            ours["n_jobs"] = 1  # others default to every core, which the folds already share
        arguments = {key: ours[key] for key in ours if key in known} | dict(self.parameters)
        if isinstance(arguments.get("class_weight"), Mapping):
            arguments["class_weight"] = _by_position(arguments["class_weight"], train)
        return arguments


def _typed(value: Any) -> Any:
    """A value from the command line is text, which is read as it would be in a spec file."""
    if not isinstance(value, str):
        return value
    from mlrun.spec.yaml_text import parse_yaml

    return None if value == "None" else parse_yaml(value)


def _by_position(by_label: Mapping[Any, Any], train: Task) -> dict[int, Any]:
    by_label = {str(label): value for label, value in by_label.items()}
    for label in by_label.keys() - set(train.target.labels):
        raise MlrunError(
            f"'class_weight' names '{label}', which is not a class.",
            f"The classes: {listed(train.target.labels)}.",
        )
    return {at: by_label.get(label, 1) for at, label in enumerate(CodedClass.of(train).labels)}
