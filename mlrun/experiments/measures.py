"""What an experiment can compare: the metrics, and what a fit cost."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn, Self

from mlrun.experiments.layout import Source
from mlrun.spec.requirements import figure_name
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.costs import class_code
from mlrun.validation.learner import BOTH_TASKS
from mlrun.validation.metrics import (
    COSTS,
    LOWER,
    METRICS,
    Metric,
    class_metric,
    find_metric,
    main_metric,
)


class Measure(NamedTuple):
    name: str
    title: str
    better: int
    tasks: tuple[str, ...] = BOTH_TASKS
    is_percentage: bool = False
    label: str | None = None

    @classmethod
    def of(cls, metric: Metric) -> Self:
        return cls(*(getattr(metric, name) for name in cls._fields))

    @property
    def is_of_predictions(self) -> bool:
        return self not in _OF_THE_FIT

    def applies_to(self, source: Source) -> bool:
        if self.label is not None:
            return source.target.code_of(self.label) is not None
        needs_costs = any(metric.name == self.name for metric in COSTS)
        return source.kind in self.tasks and not (needs_costs and source.costs is None)


_OF_THE_FIT = (
    Measure("training_seconds", "Training time in seconds", LOWER),
    Measure("testing_seconds", "Testing time in seconds", LOWER),
    Measure("size", "Model size", LOWER),
)
MEASURES = {each.name: each for each in (*map(Measure.of, METRICS.values()), *_OF_THE_FIT)}

_SYNONYMS = {
    "model_size": "size",
    "time": "training_seconds",
    "training_time": "training_seconds",
    "testing_time": "testing_seconds",
}


def find_measure(name: str) -> Measure:
    if metric := class_metric(name):
        return Measure.of(metric)
    known = _SYNONYMS.get(figure_name(name), figure_name(name))
    if known not in MEASURES:
        raise MlrunError(
            f"there is no metric '{name}'.{did_you_mean(name, MEASURES)}",
            f"Choose from: {listed(MEASURES, len(MEASURES))}.",
        )
    return MEASURES[known]


def chosen_measures(names: Sequence[str], sources: Sequence[Source]) -> dict[Measure, list[Source]]:
    """Each named measure with the data sets that it applies to; any others get their usual one."""
    chosen = {m: list(filter(m.applies_to, sources)) for m in map(find_measure, names)}
    for measure, own in chosen.items():
        if not own:
            _refuse(measure, sources)
    covered = {source for own in chosen.values() for source in own}
    for source in sources:
        if source not in covered:
            chosen.setdefault(MEASURES[main_metric(source.kind).name], []).append(source)
    return chosen


def _refuse(measure: Measure, sources: Sequence[Source]) -> NoReturn:
    """The lookups fail, and name what would fit."""
    nearest = next((each for each in sources if each.kind in measure.tasks), sources[0])
    find_metric(measure.name, nearest.kind)
    if measure.label is not None:
        class_code(nearest.target, measure.label)
    raise MlrunError(f"{measure.name} needs a cost matrix.", "Run the experiment with --costs.")
