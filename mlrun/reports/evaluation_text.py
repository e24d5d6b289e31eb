"""The text report of `evaluate`: Weka's sections, then ours, up to the result."""

import textwrap
from collections import Counter

import numpy as np

from mlrun.reports import weka_layout
from mlrun.reports.report import fields, joined, run_information, section
from mlrun.reports.setup import run_fields
from mlrun.reports.undefined import undefined_reasons
from mlrun.support.text import aligned, decimals, one_line
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.metrics import INTERVALS, METRICS, Metric
from mlrun.validation.unseen_values import UnseenValues

MOST_CLASSES_IN_MATRIX = 200
_MOST_FOLDS_LISTED = 30
_SPREAD = {
    "classification": ("accuracy", "kappa", "mae", "rmse", "average_cost"),
    "regression": ("mae", "rmse", "r2"),
}
_TESTED_ON = {"training": "training data", "test": "test data", "holdout": "test split"}
_BEYOND_WEKA = ("spearman", "mse", "median_absolute_error", "r2", "rmsle", "mape")


def evaluation_text(evaluation: Evaluation, show_model: bool) -> str:
    kind = evaluation.predictions.kind
    return joined(
        run_information(run_fields(evaluation)),
        _model(evaluation) if show_model else "",
        section(evaluation.setup.scheme.title(kind), *_summary(evaluation)),
        *(_classes(evaluation) if kind == "classification" else ()),
        _intervals(evaluation),
        _estimate(evaluation),
        _spread(evaluation),
        _choices(evaluation),
        _times(evaluation),
        section("Why ? appears", "\n".join(undefined_reasons(evaluation))),
    )


def shown(metric: Metric, value: float) -> str:
    return f"{decimals(100 * value)} %" if metric.is_percentage else decimals(value)


def baselines(evaluation: Evaluation, metrics: list[Metric]) -> dict[str, dict[str, float]]:
    """The figures to hold the learner's against, by their heading."""
    last = evaluation.of_last_known_value(metrics)
    return {"ZeroR": evaluation.of_baseline(metrics)} | ({"last known value": last} if last else {})


def _model(evaluation: Evaluation) -> str:
    model, seconds = evaluation.whole_model
    return section(
        "Classifier model (full training set)",
        model.describe().strip("\n"),
        f"Time taken to build model: {decimals(seconds, 2)} seconds",
    )


def _summary(evaluation: Evaluation) -> list[str]:
    summary = evaluation.summary
    more = [weka_layout.summary_line(name, summary) for name in _BEYOND_WEKA if name in summary]
    return [weka_layout.summary_lines(summary, evaluation.unlabelled_weight), "\n".join(more)]


def _classes(evaluation: Evaluation) -> list[str]:
    labels = evaluation.predictions.target.labels
    if len(labels) > MOST_CLASSES_IN_MATRIX:
        matrix = f"Too wide for {len(labels):,} classes; --format json has it."
    else:
        matrix = weka_layout.confusion_matrix(evaluation.tally.confusion(), labels)
    table = weka_layout.class_table(evaluation.classes, evaluation.weighted)
    return [section("Detailed Accuracy By Class", table), section("Confusion Matrix", matrix)]


def _intervals(evaluation: Evaluation) -> str:
    summary = evaluation.summary
    if "coverage" not in summary:
        return ""
    lines = "\n".join(weka_layout.summary_line(metric.name, summary) for metric in INTERVALS)
    title = "Sets of labels" if evaluation.predictions.target.is_nominal else "Prediction intervals"
    return section(title, lines, textwrap.fill(interval_promise(evaluation), 100))


def interval_promise(evaluation: Evaluation) -> str:
    problem = evaluation.setup.problem
    if problem.task.times is not None:
        return (
            "The sizes come from forecasts of later rows. Their coverage holds only while errors "
            "stay as they were; nothing is promised across a change."
        )
    if problem.group is not None:
        return (
            f"The coverage holds on average over the rows of new groups of "
            f"'{one_line(problem.group)}', and only roughly if the groups are few. One group's "
            "rows may all be missed together."
        )
    return (
        "The coverage holds on average over rows like the training rows, not for each kind of row."
    )


def _estimate(evaluation: Evaluation) -> str:
    rows = [(key.replace("_", " "), decimals(value)) for key, value in evaluation.estimate.items()]
    return section("About the estimate", aligned(rows, "<"))


def unseen_warning(evaluation: Evaluation, unseen: UnseenValues) -> str:
    # Accuracy hardly moves where one class is rare.
    metric = METRICS["roc_area" if evaluation.predictions.target.is_nominal else "r2"]
    name, known, new = unseen.column, evaluation.figure(metric), metric.of(unseen.predictions)
    return (
        f"The score rests on '{name}', whose {unseen.value_count:,} values repeat. {metric.name} "
        f"is {shown(metric, known)} for more rows of the same values, but about "
        f"{shown(metric, new)} for a value that the model has not seen. If it is meant for new "
        f"ones, add --group '{name}'."
    )


def _spread(evaluation: Evaluation) -> str:
    held_out = evaluation.held_out
    if not 1 < held_out.split_count < len(held_out):
        return ""
    rows = [("", "mean", "std dev", "least", "most")]
    metrics = [METRICS[name] for name in _SPREAD[held_out.kind] if name in evaluation.summary]
    for name, figures in evaluation.per_split(metrics).items():
        known = figures[~np.isnan(figures)]
        if len(known) > 1:
            with np.errstate(over="ignore"):
                spread = known.mean(), known.std(ddof=1), known.min(), known.max()
            rows.append((name, *(shown(METRICS[name], value) for value in spread)))  # type: ignore[arg-type]
    return section(f"Spread over {held_out.split_count} folds", aligned(rows))


def _choices(evaluation: Evaluation) -> str:
    """What a tuner or a search picked in each fold: those facts of the fits that are words."""
    facts = evaluation.facts
    names = [name for name, value in facts[0].items() if isinstance(value, str)]
    if not names or len(facts) < 2:
        return ""
    choices = [tuple(str(fold.get(name, "")) for name in names) for fold in facts]
    if len(facts) <= _MOST_FOLDS_LISTED:
        rows = [("fold", *names), *((str(at + 1), *row) for at, row in enumerate(choices))]
    else:
        commonest = Counter(choices).most_common(_MOST_FOLDS_LISTED)
        rows = [("folds", *names), *((str(count), *row) for row, count in commonest)]
    return section("Chosen in each fold", aligned(rows, "><"))


def _times(evaluation: Evaluation) -> str:
    times = {"Training": evaluation.training_seconds, "Testing": evaluation.testing_seconds}
    lines = {name: f"{decimals(seconds, 3)} seconds" for name, seconds in times.items()}
    scheme, as_in_weka = evaluation.setup.scheme.name, ""
    if scheme in ("cv", "loo"):
        total = decimals(sum(times.values()), 2)
        as_in_weka = f"Time taken to perform cross-validation: {total} seconds"
    elif tested := _TESTED_ON.get(scheme):
        testing = decimals(times["Testing"], 2)
        as_in_weka = f"Time taken to test model on {tested}: {testing} seconds"
    return section("Time, summed over folds", fields(lines), as_in_weka)
