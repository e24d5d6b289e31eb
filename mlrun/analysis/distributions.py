"""How the columns of a table are distributed within each class. Every row counts once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import date_speller
from mlrun.data.table import Table
from mlrun.support.text import significant

BINS = 20


class Groups(NamedTuple):
    labels: Sequence[str]
    codes: np.ndarray
    """Each row's position in `labels`."""


def class_groups(target: Attribute, cells: np.ndarray, most: int) -> Groups:
    """The classes, or the quarters of a numeric class. Beyond `most`, the rarer ones and the rows
    without a class share the last group."""
    known = ~np.isnan(cells)
    if target.is_numeric and known.any():
        edges = np.unique(np.quantile(cells[known], [0.25, 0.5, 0.75], method="lower"))
        texts = value_texts(target, edges)
        labels = [f"up to {texts[0]}", *map("over {}, up to {}".format, texts, texts[1:])]
        labels, codes = [*labels, f"over {texts[-1]}"], edges.searchsorted(cells)
    else:
        labels, codes = list(target.labels), np.nan_to_num(cells).astype(np.intp)
    codes, labels = np.where(known, codes, len(labels)), [*labels, "no class"]
    sizes = np.bincount(codes, minlength=len(labels))
    kept, rest = np.flatnonzero(sizes), []
    if len(kept) > most:
        kept, rest = np.sort(np.argsort(-sizes, kind="stable")[: most - 1]), ["all others"]
    positions = np.full(len(labels), len(kept))
    positions[kept] = np.arange(len(kept))
    return Groups([labels[code] for code in kept] + rest, positions[codes])


def counts_by_group(cells: np.ndarray, count: int, groups: Groups) -> np.ndarray:
    """For cells that are positions below `count`, or NaN: a row of group sizes for each."""
    known, width = ~np.isnan(cells), len(groups.labels)
    pairs = cells[known].astype(np.intp) * width + groups.codes[known]
    return np.bincount(pairs, minlength=count * width).reshape(count, width)


def histogram_by_group(cells: np.ndarray, groups: Groups) -> np.ndarray:
    """Bins of equal width from the least to the greatest; whole numbers are shared out evenly."""
    least = np.fmin.reduce(cells)
    half_span = np.fmax.reduce(cells) / 2 - least / 2  # halves cannot overflow
    if half_span < 5 * BINS and not np.nan_to_num(cells % 1).any():
        step = np.ceil((2 * half_span + 1) / BINS)
        return counts_by_group((cells - least) // step, int(2 * half_span // step) + 1, groups)
    bins = np.minimum(unit_scaled(cells) * BINS, BINS - 1)
    return counts_by_group(bins, BINS if half_span else 1, groups)


def most_separating(table: Table, columns: Sequence[int], groups: Groups, most: int) -> list[int]:
    """The columns in which the groups' means explain most of the variance, in their own order."""

    def explained(column: int) -> float:
        cells = unit_scaled(table.column(column))
        known = ~np.isnan(cells)
        deviations, codes = cells[known] - cells[known].mean(), groups.codes[known]
        between = np.bincount(codes, deviations) ** 2 / np.maximum(np.bincount(codes), 1)
        return round(between.sum() / ((deviations**2).sum() or 1), 12)

    return sorted(sorted(columns, key=explained, reverse=True)[:most])


def value_texts(attribute: Attribute, values: np.ndarray) -> list[str]:
    if attribute.type == "date":
        return list(date_speller(values, "")(values))
    return [significant(value, 6) for value in values]


def unit_scaled(cells: np.ndarray) -> np.ndarray:
    """From 0 for the least to 1 for the greatest."""
    offsets = cells / 2 - np.fmin.reduce(cells) / 2  # halves cannot overflow
    return offsets / (np.fmax.reduce(offsets) or 1)
