"""Filtering files as Weka's command does, with the class kept in its place."""

from dataclasses import replace

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table, side_by_side
from mlrun.data.task import NO_CLASS, Task
from mlrun.filters.chain import FilterChain
from mlrun.filters.drop_matching import DropMatching
from mlrun.filters.filter import Filter
from mlrun.filters.numbering import class_position
from mlrun.filters.select import Select
from mlrun.support.errors import MlrunError


def filter_files(
    step: Filter, first: Dataset, class_column: int | None, second: Dataset | None = None
) -> list[Dataset]:
    """Fit the filter on the first file, and convert both. Selection takes the last column for the
    class if there is none."""
    files = [first] if second is None else [first, second]
    if _header(files[-1]) != _header(first):
        raise MlrunError(
            f"{files[-1].origin} and {first.origin} differ in their columns or labels.",
            "Give both files the same header.",
        )
    class_name = None if class_column is None else first.attributes[class_column].name
    for each in FilterChain(filters=(step,)).steps():
        names = [attribute.name for attribute in files[0].attributes]
        column = names.index(class_name) if class_name in names else None
        if column is None and isinstance(each, Select):
            column = len(names) - 1
        train, *others = (
            _task(file, None if each.takes_class_as_column else column) for file in files
        )
        transform, train = each.fit(train, seed=1)
        if isinstance(each, DropMatching):  # whose rule holds for any rows
            others = [each.fit(other, seed=1)[1] for other in others]
        else:
            others = [other.with_features(transform.apply(other.features)) for other in others]
        files = [
            replace(file, table=_table(task, class_position(train)), weights=task.weights)
            for file, task in zip(files, (train, *others), strict=True)
        ]
    return files


def _header(file: Dataset) -> list[Attribute | str]:
    return [each.name if each.type == "string" else each for each in file.attributes]


def _task(file: Dataset, class_column: int | None) -> Task:
    attributes = [replace(each, number=at) for at, each in enumerate(file.attributes, 1)]
    table = Table(attributes, file.table.cells)
    if class_column is None:
        return Task.without_class(table, file.weights)
    features = table.select([at for at in range(len(attributes)) if at != class_column])
    return Task(features, attributes[class_column], table.column(class_column), file.weights)


def _table(task: Task, place: int) -> Table:
    features = task.features
    if task.target is NO_CLASS:
        return features
    before, after = range(place), range(place, len(features.attributes))
    target = Table([task.target], task.outcomes[:, None])
    return side_by_side([features.select(before), target, features.select(after)])
