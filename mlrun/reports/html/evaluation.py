"""The page of `evaluate`."""

from typing import Any, NamedTuple

import numpy as np

from mlrun.analysis.class_curves import class_curves, commonest_classes
from mlrun.reports.charts.chart import Drawable
from mlrun.reports.curve import MOST_CLASSES_DRAWN
from mlrun.reports.curve_charts import class_charts, interval_chart, residual_charts
from mlrun.reports.evaluation import EvaluationReport
from mlrun.reports.evaluation_text import baselines, interval_promise, shown
from mlrun.reports.html.mistakes import picture_mistakes
from mlrun.reports.html.page import Grid, data_title, drawing, write_page
from mlrun.reports.setup import run_fields, tested_how
from mlrun.reports.undefined import undefined_reasons
from mlrun.support.files import PathLike
from mlrun.support.text import counted, decimals
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.metrics import CLASS_TITLES, INTERVALS, METRICS, summary_metrics

MOST_CLASSES_IN_HEAT_MAP = 50
MOST_CLASSES_LISTED = 1000
MOST_MODEL_CHARACTERS = 100_000
_MOST_LETTERS_ACROSS = 60


class HeatCell(NamedTuple):
    text: str
    share: float
    """Of the rows of the actual class."""


def write(path: PathLike, report: EvaluationReport, command: str) -> None:
    evaluation = report.evaluation
    scored, setup = evaluation.predictions.scored(), evaluation.setup
    metrics = summary_metrics(scored)
    others = baselines(evaluation, metrics)
    summary = [
        (
            metric.title,
            shown(metric, evaluation.summary[metric.name]),
            *(
                "" if metric in INTERVALS else shown(metric, each[metric.name])
                for each in others.values()
            ),
        )
        for metric in metrics
    ]
    dataset, result = setup.problem.dataset, report.result.table()
    by_class = scored.kind == "classification"
    charts = _class_charts(evaluation) if by_class else residual_charts(scored)
    beside = report.beside_previous()
    intervals = scored.answers.intervals
    name = report.result.learner_name
    write_page(
        path,
        "evaluation",
        title=f"{name} on {data_title(dataset.origin, dataset.name)}",
        subtitle=tested_how(setup),
        information=run_fields(evaluation).items(),
        warnings=report.warnings,
        command=command,
        headlines={METRICS[row[0]].title: row[1] for row in result[1:]},
        result=Grid(result[0], [(METRICS[key].title, *cells) for key, *cells in result[1:]]),
        remarks=list(report.result.remarks()),
        summary=Grid(["", name, *(f"{other} baseline" for other in others)], summary),
        previous=Grid(beside[0], beside[1:]) if beside else None,
        undefined=undefined_reasons(evaluation),
        classes=_classes(evaluation) if by_class else None,
        intervals=None if intervals is None else [drawing(interval_chart(scored, intervals))],
        interval_promise=interval_promise(evaluation),
        mistakes=picture_mistakes(scored, setup.tested.task.features),
        drawings=list(map(drawing, charts)),
        model=_model_text(evaluation) if report.show_model else "",
    )


def _classes(evaluation: Evaluation) -> dict[str, Any]:
    def line(name: str, figures: dict[str, float]) -> list[str]:
        cells = (f"{figures[key]:z.3f}".replace("nan", "?") for key in CLASS_TITLES)
        return [name, *cells]

    task = evaluation.setup.tested.task
    labels = listed = task.target.labels
    if len(labels) > MOST_CLASSES_LISTED:
        listed = tuple(labels[code] for code in commonest_classes(task, MOST_CLASSES_LISTED))
    averages = [
        line("Weighted average", evaluation.weighted),
        line("Macro average", evaluation.macro),
    ]
    rows = [line(label, evaluation.classes[label]) for label in listed]
    return {
        "count": len(labels),
        "table": Grid(["Class", *CLASS_TITLES.values()], rows, averages),
        "heat_map": _heat_map(evaluation),
        "most_drawn": MOST_CLASSES_DRAWN,
    }


def _heat_map(evaluation: Evaluation) -> dict[str, Any]:
    task, tally = evaluation.setup.tested.task, evaluation.tally
    codes = list(range(task.class_count))
    if len(codes) > MOST_CLASSES_IN_HEAT_MAP:
        codes = commonest_classes(task, MOST_CLASSES_IN_HEAT_MAP)
    # Row by row, since the whole matrix of very many classes would not fit in memory.
    rows, scored = {}, tally.scored
    for code in codes:
        own = tally.scored.classes == code
        counts = np.bincount(scored.decisions[own], scored.weights[own], task.class_count)
        total = counts.sum() or 1
        cells = [HeatCell(decimals(count, 2), count / total) for count in counts[codes]]
        rows[task.target.labels[code]] = cells
    numbered = len(rows) * max(map(len, rows)) > _MOST_LETTERS_ACROSS
    return {"rows": rows, "numbered": numbered}


def _class_charts(evaluation: Evaluation) -> list[Drawable]:
    codes = commonest_classes(evaluation.setup.tested.task, MOST_CLASSES_DRAWN)
    both = (class_charts(kind, class_curves(kind, evaluation, codes)) for kind in ("roc", "pr"))
    return [chart for pair in zip(*both, strict=True) for chart in pair]


def _model_text(evaluation: Evaluation) -> str:
    text = evaluation.whole_model[0].describe().strip("\n")
    if len(text) <= MOST_MODEL_CHARACTERS:
        return text
    kept = text[:MOST_MODEL_CHARACTERS].rsplit("\n", 1)[0]
    rest = counted(text.count("\n", len(kept)), "more line")
    return f"{kept}\n\n… and {rest}, which the text report has."
