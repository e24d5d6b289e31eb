"""The end of `evaluate`'s report: the main figures beside the baselines, and how sure they are."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from mlrun.reports.evaluation_text import baselines
from mlrun.reports.report import section
from mlrun.reports.setup import tested_how
from mlrun.support.files import sample_note
from mlrun.support.record import Record
from mlrun.support.text import aligned, counted, one_line, significant
from mlrun.validation.answers import Answers
from mlrun.validation.evaluation import Evaluation, figures_of
from mlrun.validation.metrics import METRICS, Metric
from mlrun.validation.nesting import behind_shorthands, wrappers_of
from mlrun.validation.uncertainty import Interval, Uncertainty
from mlrun.validation.unseen_values import UnseenValues

_UNEVEN = 1.5
"""The ratio of the commonest class to the rarest, past which accuracy alone misleads."""


class Result(Record):
    evaluation: Evaluation
    unseen: UnseenValues | None
    previous: Mapping[str, float]

    @cached_property
    def metrics(self) -> list[Metric]:
        predictions = self.evaluation.predictions
        if predictions.kind == "regression":
            return [METRICS[name] for name in ("rmse", "mae", "r2")]
        sizes = self.evaluation.tally.actual[0]
        names = ["accuracy"]
        if sizes.max() > _UNEVEN * sizes[sizes > 0].min():
            names += ["balanced_accuracy", "log_loss"]
        if predictions.costs is not None:
            names.append("average_cost")
        return [METRICS[name] for name in names]

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        return Uncertainty(self.evaluation)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        found = {metric.name: self._uncertainty.interval(metric) for metric in self.metrics}
        return {name: interval for name, interval in found.items() if interval}

    @cached_property
    def _baselines(self) -> dict[str, dict[str, float]]:
        return baselines(self.evaluation, self.metrics)

    @property
    def learner_name(self) -> str:
        learner = behind_shorthands(self.evaluation.learner)
        for each in (*wrappers_of(self.evaluation.learner), learner):
            if each.spec_file:
                return one_line(each.spec_file)
            if each is learner:
                break
        if learner.name == "tuned" and not {"learner", "base"} & set(learner.tune):
            return f"tuned {behind_shorthands(learner.base).typed_name}"
        return learner.typed_name

    def text(self) -> str:
        return section("Result", self.subject(), aligned(self.table()), "\n".join(self.remarks()))

    def subject(self) -> str:
        evaluation = self.evaluation
        rows = counted(int(np.count_nonzero(np.bincount(evaluation.tally.scored.rows))), "row")
        target = one_line(evaluation.predictions.target.name)
        return f"Predicting '{target}' for {rows}: {tested_how(evaluation.setup)}"

    def table(self) -> list[tuple[str, ...]]:
        """Metrics go by their keys, so that a search for Weka's wording finds one line."""
        evaluation, metrics = self.evaluation, self.metrics

        def cells(figures: Mapping[str, float]) -> list[str]:
            return [_rounded(metric, figures.get(metric.name, math.nan)) for metric in metrics]

        columns = [
            ["", *(metric.name for metric in metrics)],
            [self.learner_name, *cells(evaluation.summary)],
        ]
        if self.intervals:
            columns.append(["95% interval", *map(self._interval_text, metrics)])
        others: dict[str, Mapping[str, float]] = {**self._baselines}
        if self.unseen:
            others[f"new '{self.unseen.column}'"] = figures_of(self.unseen.predictions, metrics)
        if self.previous:
            others["previous"] = self.previous
        columns += [[title, *cells(figures)] for title, figures in others.items()]
        return list(zip(*columns, strict=True))

    def remarks(self) -> Iterator[str]:
        evaluation, uncertainty = self.evaluation, self._uncertainty
        scored, dataset = evaluation.tally.scored, evaluation.setup.problem.dataset
        zeror, choices = "the mean", None
        if scored.costs is not None:
            cheapest = scored.cheapest_class()
            zeror = f"the cheapest constant answer, '{one_line(scored.target.labels[cheapest])}'"
            choices = np.full(len(scored.baselines), cheapest)
        elif scored.target.is_nominal:
            zeror, choices = "the commonest class", scored.constant_decisions()
        if uncertainty.is_known:
            leads = self._leads("ZeroR", Answers(scored.baselines, choices), scored.baseline_rows)
            yield f"Against ZeroR ({zeror}): {leads}."
            if last := evaluation.last_known:
                answers = last.scored().answers
                leads = self._leads("last known value", answers, np.arange(len(scored)))
                yield f"Against the last known value: {leads}."
            if uncertainty.unit != "rows":
                units = f"{uncertainty.unit_count:,} {uncertainty.unit}"
                yield f"The 95% intervals treat the test rows as {units}."
        elif evaluation.setup.scheme.name == "training":
            yield "These figures say nothing about new rows; --validation cv does."
        else:
            yield f"There are too few {uncertainty.unit} for an interval. ZeroR gives {zeror}."
        if "coverage" in evaluation.summary:
            coverage = _rounded(METRICS["coverage"], evaluation.summary["coverage"])
            yield f"The ranges of --interval hold the actual value in {coverage} of the rows."
        if dataset.types_guessed and set(dataset.notes) - {sample_note(dataset.origin)}:
            yield "The notes at the top say how the data was read."

    def _leads(self, title: str, baseline: Answers, entries: np.ndarray) -> str:
        """The paired test can see a lead although the interval holds the baseline's figure."""
        names: dict[str, list[str]] = {}
        # R² ranks them as rmse does. The cheapest constant answer does not try to be accurate.
        unjudged = "r2" if self.evaluation.predictions.costs is None else "accuracy"
        for metric in self.metrics:
            if metric.name == unjudged:
                continue
            words = "no clear difference"
            if lead := self._uncertainty.lead(metric, baseline, entries):
                low, high = self.intervals.get(metric.name, (-math.inf, math.inf))
                is_close = low <= self._baselines[title][metric.name] <= high
                words = (
                    f"{'probably' if is_close else 'clearly'} {'better' if lead > 0 else 'worse'}"
                )
            names.setdefault(words, []).append(metric.name)
        return "; ".join(f"{words} in {', '.join(own)}" for words, own in names.items())

    def _interval_text(self, metric: Metric) -> str:
        if metric.name not in self.intervals:
            return "?"
        low, high = (_rounded(metric, each) for each in self.intervals[metric.name])
        return f"{low.removesuffix(' %')} to {high}"


def _rounded(metric: Metric, value: float) -> str:
    if math.isnan(value):
        return "?"
    if not metric.is_percentage:
        return f"{value:z.3f}" if metric.name == "r2" else significant(value, 4)
    return f"{100 * value:.{3 if 0.999 < value < 1 - 1e-9 else 1}f} %"
