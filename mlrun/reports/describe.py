"""The result of `describe`."""

import math
from collections import Counter
from typing import Any

import numpy as np

from mlrun.data.cell_texts import date_speller
from mlrun.data.dataset import Dataset
from mlrun.data.description import STATISTICS, ColumnSummary
from mlrun.data.doubts import advice_for, located_text
from mlrun.data.reading.plan import Doubt, Plan
from mlrun.reports.charts.labels import shortened
from mlrun.reports.report import (
    Report,
    columns_of,
    data_content,
    data_fields,
    fields,
    joined,
    section,
    table,
    whole_where_possible,
)
from mlrun.support.text import aligned, counted, decimals, listed, one_line, readable

_MOST_COLUMNS_LISTED = 80
_EXAMPLES = 15
"""Of a wider table, so many ordinary columns are shown, and so many with a role or a remark."""
_MOST_CLASSES_SHOWN = 50
_MOST_LABELS_SHOWN = 6
_LONGEST_LABEL_SHOWN = 24
_BAR_WIDTH = 30
_HEIGHTS = " ▁▂▃▄▅▆▇█"
_QUANTILES = STATISTICS[:5]


class Description(Report):
    formats = (*Report.formats, "yaml")

    dataset: Dataset
    roles: dict[str, str]
    summaries: list[ColumnSummary]
    id_like: set[str]
    duplicate_rows: int
    plan: Plan
    doubts: tuple[Doubt, ...]

    def render(self, format: str = "text") -> str:
        if format != "yaml":
            return super().render(format)
        from mlrun.data.reading.plan_file import plan_text

        return plan_text(self.plan, self.doubt_lines)

    @property
    def doubt_lines(self) -> list[str]:
        """Each doubt, and then what settles them."""
        lines = [located_text(doubt, self.dataset) for doubt in self.doubts]
        return list(map(one_line, lines + advice_for(self.doubts)))

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.dataset.warnings

    @property
    def class_name(self) -> str | None:
        return next((name for name, role in self.roles.items() if role == "class"), None)

    @property
    def missing_cells(self) -> int:
        return sum(summary.missing for summary in self.summaries)

    @property
    def class_balance(self) -> list[dict[str, Any]]:
        """Each class's rows, their weight and its share; nothing unless the class is nominal."""
        names = [attribute.name for attribute in self.dataset.attributes]
        if self.class_name is None:
            return []
        column = names.index(self.class_name)
        summary, cells = self.summaries[column], self.dataset.table.column(column)
        if not summary.attribute.is_nominal:
            return []
        labels, known = summary.attribute.labels, cells >= 0
        weights = np.bincount(
            cells[known].astype(np.intp), self.dataset.weights[known], len(labels)
        )
        total = float(weights.sum())
        return [
            {"label": label, "rows": rows, "weight": weight, "share": weight / (total or np.nan)}
            for label, rows, weight in zip(
                labels, summary.counts.tolist(), whole_where_possible(weights), strict=True
            )
        ]

    def content(self) -> dict[str, Any]:
        return {
            "data": {**data_content(self.dataset, self.roles), "class": self.class_name},
            "summary": self.figures(),
            "columns": [self._record(each) | _distribution(each) for each in self.summaries],
            "classes": self.class_balance,
            "doubts": [
                {"line": each.line or None, "column": each.column, "message": each.message}
                for each in self.doubts
            ],
        }

    def columns(self) -> dict[str, Any]:
        """One row for each attribute."""
        return columns_of([self._record(summary) for summary in self.summaries])

    def figures(self) -> dict[str, float]:
        return {
            "instances": len(self.dataset),
            "attributes": len(self.summaries),
            "missing_cells": self.missing_cells,
            "duplicate_rows": self.duplicate_rows,
            "constant_columns": len(self._names_with("constant")),
            "empty_columns": len(self._names_with("empty")),
            "id_like_columns": len(self._names_with("id-like")),
            "doubts": len(self.doubts),
        }

    def text(self) -> str:
        shown, rest = list(enumerate(self.summaries, start=1)), ""
        if len(shown) > _MOST_COLUMNS_LISTED:
            marked = [pair for pair in shown if self._marks(pair[1])]
            of_class = [pair for pair in marked if pair[1].attribute.name == self.class_name]
            ordinary = [pair for pair in shown if not self._marks(pair[1])]
            kept = dict(ordinary[:_EXAMPLES] + marked[:_EXAMPLES] + of_class)
            rest = _summed_up([summary for number, summary in shown if number not in kept])
            shown = sorted(kept.items())

        def with_values(*types: str) -> list[ColumnSummary]:
            return [each for _, each in shown if each.known and each.attribute.type in types]

        return joined(
            section("Data", self._overview()),
            section("Attributes", self._attribute_table(shown), rest),
            section("Numbers", _statistics_table(with_values("numeric"), STATISTICS)),
            section("Dates", _statistics_table(with_values("date"), ("min", "median", "max"))),
            section("Commonest values", _label_table(with_values("nominal", "string"))),
            section("Class balance", self._balance_table()),
            section("Doubts", "\n".join(self.doubt_lines)),
        )

    def _overview(self) -> str:
        rows, width = len(self.dataset), len(self.summaries)
        overview = data_fields(self.dataset, self.roles) | {"Attributes": width}
        notes = overview.pop("Notes")
        return fields(
            {
                **overview,
                "Class": one_line(self.class_name or ""),
                "Missing": _part(self.missing_cells, rows * width, "cell"),
                "Duplicates": _part(self.duplicate_rows, rows, "row"),
                **{
                    remark.capitalize(): one_line(listed(self._names_with(remark)))
                    for remark in ("constant", "empty", "id-like")
                },
                "Notes": notes,
            }
        )

    def _attribute_table(self, shown: list[tuple[int, ColumnSummary]]) -> str:
        numbers, summaries = zip(*shown, strict=True)
        columns = {
            "#": numbers,
            "Name": (each.attribute.name for each in summaries),
            "Type": (each.attribute.type for each in summaries),
            "Missing": (_part(each.missing, len(self.dataset)) for each in summaries),
            "Distinct": (each.distinct for each in summaries),
            "Unique": (each.unique for each in summaries),
            "": map(self._marks, summaries),
        }
        return table(columns, "><<>>><")

    def _balance_table(self) -> str:
        classes = self.class_balance
        if not any(each["weight"] for each in classes):
            return ""
        largest = max(each["weight"] for each in classes)
        shown = columns_of(classes[:_MOST_CLASSES_SHOWN])
        columns: dict[str, Any] = {"Class": shown["label"], "Rows": shown["rows"]}
        if (self.dataset.weights != 1).any():
            columns["Weight"] = map(decimals, shown["weight"])
        columns["Share"] = (f"{100 * share:.1f} %" for share in shown["share"])
        columns[""] = ("█" * math.ceil(_BAR_WIDTH * (each / largest)) for each in shown["weight"])
        hidden = len(classes[_MOST_CLASSES_SHOWN:])
        rest = f"\nand {counted(hidden, 'more class', 'more classes')}" if hidden else ""
        return table(columns, "<" + ">" * (len(columns) - 2) + "<") + rest

    def _marks(self, summary: ColumnSummary) -> str:
        role = self.roles.get(summary.attribute.name)
        return role if role == "id" else ", ".join(filter(None, [role, self._remark(summary)]))

    def _remark(self, summary: ColumnSummary) -> str | None:
        if summary.attribute.name in self.id_like:
            return "id-like"
        if summary.distinct == 1 and summary.known > 1:
            return "constant"
        return "empty" if summary.missing and not summary.known else None

    def _names_with(self, remark: str) -> list[str]:
        return [each.attribute.name for each in self.summaries if self._remark(each) == remark]

    def _record(self, summary: ColumnSummary) -> dict[str, Any]:
        attribute = summary.attribute
        return {
            "name": attribute.name,
            "type": attribute.type,
            "role": self.roles.get(attribute.name, "predictor"),
            "missing": summary.missing,
            "distinct": summary.distinct,
            "unique": summary.unique,
            **dict.fromkeys(STATISTICS),
            **_statistics(summary),
            "mode": next((label for label, _ in _commonest(summary, 1)), None),
            "remark": self._remark(summary),
        }


def _statistics(summary: ColumnSummary) -> dict[str, Any]:
    """Of a date column, the quantiles alone, in ISO 8601 and to the precision of its limits."""
    figures = summary.statistics
    if summary.attribute.type != "date" or not figures:
        return figures
    spell = date_speller(np.array([figures["min"], figures["max"]]), "")
    texts = spell(np.array([figures[name] for name in _QUANTILES]))
    return dict(zip(_QUANTILES, texts, strict=True))


def _distribution(summary: ColumnSummary) -> dict[str, Any]:
    attribute = summary.attribute
    if attribute.is_numeric:
        return {"histogram": summary.counts, "counts": None}
    every = zip(attribute.labels, summary.counts, strict=True)
    counts = every if attribute.is_nominal else _commonest(summary, _MOST_LABELS_SHOWN)
    return {"histogram": None, "counts": dict(counts)}


def _commonest(summary: ColumnSummary, most: int) -> list[tuple[str, int]]:
    if summary.attribute.is_numeric:
        return []
    codes = np.argsort(-summary.counts, kind="stable")[: min(most, summary.distinct)]
    return [(summary.attribute.labels[code], int(summary.counts[code])) for code in codes]


def _summed_up(summaries: list[ColumnSummary]) -> str:
    types = Counter(each.attribute.type for each in summaries)
    kinds = ", ".join(f"{count:,} {name}" for name, count in types.items())
    with_gaps = sum(each.missing > 0 for each in summaries)
    return (
        f"The other {len(summaries):,} attributes: {kinds}; {with_gaps:,} with missing cells.\n"
        "--format csv or json lists them all."
    )


def _statistics_table(summaries: list[ColumnSummary], names: tuple[str, ...]) -> str:
    rows = []
    for summary in summaries:
        figures = _statistics(summary)
        cells = (_figure(figures[name]) for name in names)
        rows.append((summary.attribute.name, *cells, _histogram(summary.counts)))
    heading = ("Name", *(name.capitalize() for name in names), "Histogram")
    return aligned([heading, *rows], "<" + ">" * len(names) + "<") if rows else ""


def _label_table(summaries: list[ColumnSummary]) -> str:
    rows = []
    for summary in summaries:
        common = _commonest(summary, _MOST_LABELS_SHOWN)
        rest = summary.distinct - len(common)
        values = ", ".join(
            f"{shortened(label, _LONGEST_LABEL_SHOWN)} ({rows})" for label, rows in common
        )
        rows.append((summary.attribute.name, values + (f" and {rest:,} more" if rest else "")))
    return aligned(rows, "<")


def _histogram(counts: np.ndarray) -> str:
    """A bin that has any row shows."""
    heights = np.ceil(counts / counts.max() * (len(_HEIGHTS) - 1)).astype(int)
    return "".join(_HEIGHTS[height] for height in heights)


def _figure(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return readable(value, places=3, smallest=0.1, digits=4)


def _part(count: int, total: int, noun: str = "") -> str:
    amount = counted(count, noun) if noun else str(count)
    if not count:
        return "none" if noun else amount
    percent = 100 * count / total
    return f"{amount} ({percent:.1f} %)" if percent >= 0.1 else f"{amount} (<0.1 %)"
