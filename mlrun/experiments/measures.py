"""What an experiment can compare: the metrics, and what a fit cost."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mlrun.spec.requirements import figure_name
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.learner import BOTH_TASKS
from mlrun.validation.metrics import COSTS, LOWER, METRICS, find_metric, main_metric

if TYPE_CHECKING:
    from mlrun.experiments.layout import Source


class Measure(NamedTuple):
    name: str
    title: str
    better: int
    tasks: tuple[str, ...] = BOTH_TASKS
    is_percentage: bool = False

    def applies_to(self, source: Source) -> bool:
        needs_costs = any(metric.name == self.name for metric in COSTS)
        return source.kind in self.tasks and not (needs_costs and source.costs is None)


_OF_THE_FIT = (
    Measure("training_seconds", "Training time in seconds", LOWER),
    Measure("testing_seconds", "Testing time in seconds", LOWER),
    Measure("size", "Model size", LOWER),
)
MEASURES = {
    name: Measure(name, metric.title, metric.better, metric.tasks, metric.is_percentage)
    for name, metric in METRICS.items()
} | {measure.name: measure for measure in _OF_THE_FIT}

_SYNONYMS = {
    "model_size": "size",
    "time": "training_seconds",
    "training_time": "training_seconds",
    "testing_time": "testing_seconds",
}


def find_measure(name: str) -> Measure:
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
            if all(source.kind not in measure.tasks for source in sources):
                find_metric(measure.name, sources[0].kind)  # raises, with what would fit
            raise MlrunError(
                f"{measure.name} needs a cost matrix.", "Run the experiment with --costs."
            )
    covered = {source for own in chosen.values() for source in own}
    for source in sources:
        if source not in covered:
            chosen.setdefault(MEASURES[main_metric(source.kind).name], []).append(source)
    return chosen
