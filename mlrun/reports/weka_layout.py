"""The summary, the per-class table and the confusion matrix, character for character as in Weka."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mlrun.support.text import decimals, one_line
from mlrun.validation.metrics import CLASS_TITLES, METRICS

_SUMMARY_ORDER = (
    *("correct", "incorrect", "kappa", "total_cost", "average_cost", "correlation"),
    *("mae", "rmse", "rae", "rrse", "instances"),
)
_CLASS_WIDTHS = (9, 9, 11, 9, 11, 9, 10, 10)


def summary_lines(summary: Mapping[str, float], unlabelled: float) -> str:
    lines = [summary_line(name, summary) for name in _SUMMARY_ORDER if name in summary]
    if unlabelled:
        lines.append(f"{'Ignored Class Unknown Instances':<43}{padded(unlabelled)}")
    return "\n".join(lines)


def summary_line(name: str, summary: Mapping[str, float]) -> str:
    metric, value = METRICS[name], summary[name]
    if name in ("correct", "incorrect"):
        figures = f"{padded(value)}     {padded(100 * value / summary['instances'])} %"
    else:
        figures = f"{padded(100 * value)} %" if metric.is_percentage else padded(value)
    return f"{metric.title:<35}{figures}"


def padded(value: float, width: int = 12, places: int = 4) -> str:
    """A number whose point, shown or not, is always in the same column."""
    return point_aligned(decimals(value, places), width, places)


def point_aligned(text: str, width: int, places: int) -> str:
    whole, point, fraction = text.partition(".")
    whole_width = width - places - (places > 0)
    if len(whole) > whole_width:
        return text
    return f"{whole:>{whole_width}}{point}{fraction}".ljust(width)


def class_table(classes: Mapping[str, Mapping[str, float]], weighted: Mapping[str, float]) -> str:
    def line(start: str, cells: Sequence[str], end: str) -> str:
        return f"{start:<17}{''.join(map(str.ljust, cells, _CLASS_WIDTHS))}{end}"

    def cells(figures: Mapping[str, float]) -> list[str]:
        return [_three_places(figures[name]) for name in CLASS_TITLES]

    return "\n".join(
        [
            line("", list(CLASS_TITLES.values()), "Class"),
            *(line("", cells(figures), one_line(label)) for label, figures in classes.items()),
            line("Weighted Avg.", cells(weighted), ""),
        ]
    )


def confusion_matrix(matrix: np.ndarray, labels: Sequence[str]) -> str:
    fractional = bool((np.abs(matrix - matrix.round()) >= 0.01).any())
    point_width, places = (3, 2) if fractional else (0, 0)
    digits = int(math.log(max(matrix.max(), 1)) / math.log(10))
    width = 1 + max(digits + point_width, int(math.log(len(labels)) / math.log(26)))
    letters = [_letters(position) for position in range(len(labels))]
    header = "".join(f" {letter:>{width - point_width}}{'':{point_width}}" for letter in letters)
    rows = [
        "".join(f" {padded(cell, width, places)}" for cell in row)
        + f" | {letter:>{width}} = {one_line(label)}"
        for row, letter, label in zip(matrix.tolist(), letters, labels, strict=True)
    ]
    return "\n".join([f"{header}   <-- classified as", *rows])


def _three_places(value: float) -> str:
    """Halves go up in the shortest decimal form, which is not the summary's rule."""
    if math.isnan(value):
        return "?"
    is_half = repr(value).endswith("5") and len(repr(value).partition(".")[2]) == 4
    return f"{value + math.copysign(1e-9, value) * is_half:.3f}"


def _letters(position: int) -> str:
    """a to z, then aa, ab and so on."""
    earlier, last = divmod(position, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("a") + last)
