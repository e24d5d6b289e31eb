"""Making a filter's output table, sparse where its input is and its method allows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import looked_up
from mlrun.data.table import Table, side_by_side
from mlrun.support.memory import require_memory_per_job

CellMap = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From a 2-D array of values, and each one's place among the chosen columns, to new values."""


def map_cells(
    features: Table,
    columns: np.ndarray,
    compute: CellMap,
    attributes: Sequence[Attribute] | None = None,
) -> Table:
    """Change each cell of some columns by itself. Sparse data stays sparse, unless 0 becomes
    another value in most columns."""
    if not len(columns):
        return features
    changed = list(features.attributes)
    for column, attribute in zip(columns.tolist(), attributes or (), strict=False):
        changed[column] = attribute
    places = np.arange(len(columns))[None]
    if features.is_sparse:
        moves_zero = compute(np.zeros(places.shape), places)[0] != 0
        if 2 * moves_zero.sum() <= len(changed):
            return Table(changed, _mapped_sparse(features, columns, compute, moves_zero))
    require_memory_per_job(
        16 * len(features) * len(changed),
        f"filtering {len(features):,} rows of {len(changed):,} columns",
    )
    if len(columns) == len(changed):
        return Table(changed, compute(features.values, places))
    values = np.array(features.values, order="F")
    values[:, columns] = compute(values[:, columns], places)
    return Table(changed, values)


def _mapped_sparse(
    features: Table, columns: np.ndarray, compute: CellMap, moves_zero: np.ndarray
) -> Any:
    from scipy.sparse import csr_array

    cells = features.cells.astype(np.float64)
    place_of = np.full(len(features.attributes), -1)
    place_of[columns] = np.arange(len(columns))
    places = place_of[cells.indices]
    chosen = places >= 0
    cells.data[chosen] = compute(cells.data[chosen, None], places[chosen, None])[:, 0]
    if moves_zero.any():
        filled = columns[moves_zero]
        values = features.select(filled.tolist()).values
        block = csr_array(compute(values, np.flatnonzero(moves_zero)[None]))
        cells.data[np.isin(cells.indices, filled)] = 0
        indices = filled.astype(block.indices.dtype)[block.indices]
        cells = cells + csr_array((block.data, indices, block.indptr), shape=cells.shape)
    cells.eliminate_zeros()
    return cells


def recoded(
    features: Table,
    columns: np.ndarray,
    values: Sequence[Sequence[float] | np.ndarray],
    attributes: Sequence[Attribute] | None = None,
) -> Table:
    """Replace the codes in these columns. `values` has, for each column, a value for each code."""
    starts, joined = np.cumsum([0, *map(len, values)]), np.concatenate([[], *values])
    return map_cells(
        features,
        columns,
        lambda codes, places: looked_up(codes + starts[places], joined),
        attributes,
    )


def replace_columns(features: Table, replacements: Mapping[int, Table]) -> Table:
    """Put each table's columns in the place of one column."""
    parts, first = [], 0
    for column in (*sorted(replacements), len(features.attributes)):
        if first < column:
            parts.append(features.select(range(first, column)))
        if column in replacements:
            parts.append(replacements[column])
        first = column + 1
    return side_by_side(parts) if replacements else features


def coordinates(
    attribute: Attribute,
    vectors: np.ndarray,
    codes: np.ndarray,
    finish: Callable[[np.ndarray], np.ndarray] = np.asarray,
    picture_side: int = 0,
) -> Table:
    """The vector of each cell's label, as the columns `name:1`, `name:2` and so on."""
    is_known = ~np.isnan(codes)
    require_memory_per_job(16 * len(codes) * vectors[:1].size, f"the vectors of '{attribute.name}'")
    known = finish(vectors[codes[is_known].astype(np.intp)])
    cells = np.full((len(codes), known.shape[1]), np.nan)
    cells[is_known] = known
    coordinate = partial(
        Attribute, number=attribute.number, is_coordinate=True, picture_side=picture_side
    )
    return Table([coordinate(f"{attribute.name}:{at + 1}") for at in range(known.shape[1])], cells)


def numbers_and_labels(features: Table, without: int | None = None) -> Table:
    """The columns that are neither texts nor pictures, less the one at `without`."""
    columns = enumerate(features.attributes)
    return features.select(
        [at for at, each in columns if at != without and not each.is_unstructured]
    )


def missing_cells(features: Table) -> tuple[np.ndarray, np.ndarray]:
    """The row and the column of each missing cell."""
    if not features.source.derived(_has_missing):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    cells = features.cells
    if not features.is_sparse:
        columns, rows = np.nonzero(np.isnan(cells.T))
        return rows, columns
    entries = np.flatnonzero(np.isnan(cells.data))
    return np.searchsorted(cells.indptr, entries, side="right") - 1, cells.indices[entries]


def _has_missing(table: Table) -> bool:
    return bool(np.isnan(table.cells.data if table.is_sparse else table.cells).any())


def as_numbers(features: Table, columns: np.ndarray) -> list[Attribute]:
    """The attributes of these columns once they hold plain numbers."""
    return [
        each if each.type == "numeric" else replace(each, type="numeric", labels=(), date_format="")
        for each in map(features.attributes.__getitem__, columns.tolist())
    ]
