"""The page of `describe`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlrun.analysis import distributions
from mlrun.analysis.distributions import Groups
from mlrun.analysis.held_out import sampled
from mlrun.data.description import STATISTICS, ColumnSummary
from mlrun.reports.charts.diagrams import draw_scatter_matrix
from mlrun.reports.charts.figures import legend_height, new_figure
from mlrun.reports.charts.looks import COLOURS
from mlrun.reports.describe import Description
from mlrun.reports.html.page import CHART_INCHES, Grid, data_title, drawing_of, write_page
from mlrun.reports.report import figure_text
from mlrun.support.files import PathLike
from mlrun.support.text import counted

MOST_COLUMNS_SHOWN = 250
MOST_DISTRIBUTIONS = 60
MOST_SCATTERED_COLUMNS = 5
MOST_SCATTERED_ROWS = 1500
_MOST_LABELS, _MOST_CLASS_LABELS = 12, 50
_MOST_RANKED = 500
_PANEL_INCHES = 1.2
_FIELDS = ("type", "role", "missing", "distinct", "unique", "remark")


class Distribution(NamedTuple):
    name: str
    is_histogram: bool
    labels: list[str]
    """One for each bar; of a histogram, its two ends."""
    counts: list[list[int]]
    """For each bar, the rows of each group."""
    note: str


def write(path: PathLike, report: Description, command: str) -> None:
    dataset, summaries = report.dataset, report.summaries
    names = [attribute.name for attribute in dataset.attributes]
    target = [] if report.class_name is None else [names.index(report.class_name)]
    groups = Groups([""], np.zeros(len(dataset), dtype=np.intp))
    for at in target:
        cells = dataset.table.column(at)
        groups = distributions.class_groups(dataset.attributes[at], cells, len(COLOURS))
    predictors = [
        at
        for at, each in enumerate(summaries)
        if each.known and names[at] not in report.roles and not each.attribute.is_unstructured
    ]
    drawn = [at for at in target + predictors if summaries[at].known]
    columns = report.columns()
    write_page(
        path,
        "description",
        title=data_title(dataset.origin, dataset.name),
        subtitle=f"{counted(len(dataset), 'row')}, {counted(len(names), 'attribute')}",
        information=[
            *((key.replace("_", " ").capitalize(), n) for key, n in report.figures().items()),
            ("Notes", "\n".join([*dataset.notes, *report.doubt_lines])),
        ],
        warnings=report.warnings,
        command=command,
        attributes=_grid(columns, _FIELDS),
        statistics=_grid(columns, STATISTICS),
        attributes_left_out=len(names[MOST_COLUMNS_SHOWN:]),
        class_name=report.class_name,
        groups=groups.labels,
        colours=COLOURS,
        distributions=[
            _distribution(summaries[at], dataset.table.column(at), groups, at in target)
            for at in drawn[:MOST_DISTRIBUTIONS]
        ],
        distributions_left_out=len(drawn[MOST_DISTRIBUTIONS:]),
        scatter=_scatter(report, predictors, groups),
    )


def _grid(columns: Mapping[str, Any], fields: Sequence[str]) -> Grid:
    """Of the attributes that have the first field."""
    header = ["name", *fields]
    records = zip(*(columns[field][:MOST_COLUMNS_SHOWN] for field in header), strict=True)
    rows = [
        ["" if cell is None else figure_text(cell) for cell in record]
        for record in records
        if record[1] is not None
    ]
    return Grid([field.capitalize() for field in header], rows)


def _distribution(
    summary: ColumnSummary, cells: np.ndarray, groups: Groups, is_class: bool
) -> Distribution:
    attribute = summary.attribute
    notes = [f"{summary.missing:,} missing"] * bool(summary.missing)
    if attribute.is_numeric:
        counts = distributions.histogram_by_group(cells, groups)
        ends = np.array([summary.statistics["min"], summary.statistics["max"]])
        labels = distributions.value_texts(attribute, ends)
        notes.insert(0, f"tallest bar {counted(counts.sum(axis=1).max(), 'row')}")
    else:
        most = _MOST_CLASS_LABELS if is_class else _MOST_LABELS
        codes = np.sort(np.argsort(-summary.counts, kind="stable")[:most])
        counts = distributions.counts_by_group(cells, len(attribute.labels), groups)[codes]
        labels = [attribute.labels[code] for code in codes]
        rarer = len(attribute.labels) - len(codes)
        notes += [f"and {counted(rarer, 'rarer value')}"] * bool(rarer)
    note = ", ".join(notes)
    return Distribution(attribute.name, attribute.is_numeric, labels, counts.tolist(), note)


def _scatter(report: Description, predictors: list[int], groups: Groups) -> dict[str, Any] | None:
    table, summaries = report.dataset.table, report.summaries
    numeric = [
        at
        for at in predictors
        if summaries[at].attribute.type == "numeric" and summaries[at].distinct > 1
    ][:_MOST_RANKED]
    if len(numeric) < 2:
        return None
    chosen = distributions.most_separating(table, numeric, groups, MOST_SCATTERED_COLUMNS)
    rows = sampled(len(table), MOST_SCATTERED_ROWS, seed=0)
    columns = {table.attributes[at].name: table.column(at)[rows] for at in chosen}
    width = CHART_INCHES + _PANEL_INCHES * (len(chosen) - 2)
    with new_figure(width, 0.9 * width + legend_height(groups.labels, width)) as figure:
        draw_scatter_matrix(figure, columns, groups.codes[rows], groups.labels, width)
        return {
            "drawing": drawing_of(figure, "Scatter matrix"),
            "inches": width,
            "columns": len(chosen) if len(chosen) < len(numeric) else None,
            "rows": len(rows) if len(rows) < len(table) else None,
        }
