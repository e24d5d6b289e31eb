"""The page of `compare`, `experiment` and `results`."""

from typing import Any

import numpy as np

from mlrun.experiments.comparison import Ranking, Row
from mlrun.experiments.layout import Source
from mlrun.experiments.measures import Measure
from mlrun.reports.charts.diagrams import draw_boxes, draw_ranks, rows_height
from mlrun.reports.charts.figures import new_figure
from mlrun.reports.comparison import ComparisonReport
from mlrun.reports.comparison_tables import comparison_blocks, problems
from mlrun.reports.html.page import CHART_INCHES, Drawing, data_title, drawing_of, write_page
from mlrun.support.files import PathLike
from mlrun.support.text import counted

MOST_BOX_CHARTS = 24
MOST_LEARNERS_DRAWN = 40


def write(path: PathLike, report: ComparisonReport, command: str) -> None:
    comparison = report.comparison
    layout = comparison.layout
    names = [entrant.name for entrant in layout.entrants]
    spread = [
        (table.measure, row)
        for table in comparison.tables
        for row in table.rows
        if any(result.count > 1 for result in row.results)
    ]
    first, count = layout.sources[0], len(layout.sources)
    data = data_title(first.file, first.name) if count == 1 else f"{count} data sets"
    write_page(
        path,
        "comparison",
        title=f"{counted(len(names), 'learner')} on {data}",
        subtitle=layout.validation,
        information=[*map(_about, layout.sources), ("Notes", "\n".join(report.notes))],
        warnings=[*report.warnings, *problems(comparison)],
        command=command,
        blocks=comparison_blocks(comparison),
        boxes=[_boxes(measure, row, names) for measure, row in spread[:MOST_BOX_CHARTS]],
        boxes_left_out=len(spread[MOST_BOX_CHARTS:]),
        diagrams=[
            _diagram(table.measure, table.ranking, names)
            for table in comparison.tables
            if table.ranking
        ],
        most_learners=MOST_LEARNERS_DRAWN if len(names) > MOST_LEARNERS_DRAWN else None,
    )


def _about(source: Source) -> tuple[str, str]:
    task = f"{source.file}: {source.kind} of '{source.class_name}'"
    return source.name, "\n".join([task, *source.notes])


def _boxes(measure: Measure, row: Row, names: list[str]) -> Drawing:
    merits = np.array([measure.better * result.mean for result in row.results])
    scale, unit = (100, " (%)") if measure.is_percentage else (1, "")
    samples: dict[str, Any] = {
        names[at]: scale * row.results[at].scores.figures[measure.name]
        for at in sorted(_best(merits))
    }
    with new_figure(CHART_INCHES, rows_height(list(samples))) as figure:
        draw_boxes(figure, row.source.name, samples, measure.title + unit, CHART_INCHES)
        return drawing_of(figure, f"{measure.title} by fold on {row.source.name}")


def _diagram(measure: Measure, ranking: Ranking, names: list[str]) -> Drawing:
    means = ranking.mean_ranks
    ranks = {f"{names[at]} ({means[at]:.2f})": means[at] for at in _best(-means)}
    count = int(np.sum(~np.isnan(means)))
    title = f"Mean rank: {measure.title}"
    with new_figure(CHART_INCHES, rows_height(list(ranks)) + 0.7) as figure:
        draw_ranks(figure, title, ranks, count, ranking.critical_difference, CHART_INCHES)
        return drawing_of(figure, title)


def _best(merits: np.ndarray) -> list[int]:
    """The learners to draw, best first."""
    order = np.argsort(-merits, kind="stable")[:MOST_LEARNERS_DRAWN]
    return [at for at in order.tolist() if not np.isnan(merits[at])]
