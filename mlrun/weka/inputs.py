"""Data as Weka takes it: every column is used, and nothing but a CSV's types is guessed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import pick_column, pick_columns
from mlrun.data.dataset import Dataset
from mlrun.data.load import load, read_as
from mlrun.data.matching import match_rows
from mlrun.data.problem import Problem, pose
from mlrun.data.reading.schema import Schema
from mlrun.data.reading.stated import stated_by
from mlrun.data.retyping import Column, looked_up, with_columns
from mlrun.data.roles import Roles
from mlrun.data.task import Task
from mlrun.support.errors import located
from mlrun.weka.invocation import Invocation, Remark

AS_WRITTEN = Roles(id="none", time="none", copies="apart")


def dataset_of(source: str, call: Invocation) -> Dataset:
    """In a file without types, text is nominal, with the labels in their order of appearance."""
    dataset = load(source, call.reading)
    if not dataset.types_guessed:
        return dataset
    attributes, columns = list(dataset.attributes), {}
    for at, attribute in enumerate(attributes):
        if dataset.is_guessed(at) and not attribute.is_numeric:
            attributes[at], columns[at] = _by_appearance(attribute, dataset.table.column(at))
    table = with_columns(dataset.table, attributes, columns)
    return replace(dataset, table=table, declared=frozenset(each.name for each in attributes))


def _by_appearance(attribute: Attribute, codes: np.ndarray) -> Column:
    order = [int(code) for code in dict.fromkeys(codes[codes >= 0].tolist())]
    positions = np.zeros(len(attribute.labels))
    positions[order] = np.arange(len(order))
    labels = tuple(attribute.labels[code] for code in order)
    return replace(attribute, type="nominal", labels=labels), looked_up(codes, positions)


def class_position(dataset: Dataset, call: Invocation) -> int | None:
    """The column that -c names. A number is always a position, even if a column has that name."""
    if (named := call.get("-c")) is None:
        return None
    with located(dataset.origin):
        return pick_column(_unnamed(dataset) if _is_position(named) else dataset.attributes, named)


def columns_in(dataset: Dataset, flag_range: str) -> list[int]:
    """The columns of a range such as `first-3,5`, in file order; `0` is none."""
    choices = [] if flag_range in ("0", "") else flag_range.split(",")
    with located(dataset.origin):
        return sorted(pick_columns(_unnamed(dataset), choices))


def _is_position(word: str) -> bool:
    return word.isdecimal() or word in ("first", "last")


def _unnamed(dataset: Dataset) -> list[Attribute]:
    return [Attribute(str(number)) for number in range(1, len(dataset.attributes) + 1)]


def problem_of(source: str, call: Invocation) -> Problem:
    dataset = dataset_of(source, call)
    position = class_position(dataset, call)
    name = dataset.attributes[-1 if position is None else position].name
    return pose(dataset, replace(AS_WRITTEN, class_=name))


def test_problem(source: str, schema: Schema, call: Invocation) -> Problem:
    """Rows for a trained model, which may all lack their class."""
    rows = match_rows(read_as(source, stated_by(call.reading, schema)), schema)
    outcomes = np.full(len(rows.features), np.nan) if rows.outcomes is None else rows.outcomes
    return Problem(
        rows.dataset, Task(rows.features, rows.target, outcomes, rows.dataset.weights), {}
    )


def remarks(*datasets: Dataset) -> Iterator[Remark]:
    for dataset in datasets:
        yield from (Remark("Note", text) for text in dataset.notes)
        yield from (Remark("Warning", text) for text in dataset.warnings)
