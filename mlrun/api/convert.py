"""`mlrun.convert`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.api.outputs import check_unused
from mlrun.api.settings import Settings
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.load import read
from mlrun.data.problem import Problem, pose, predictors
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles, named_roles
from mlrun.data.table import Table, side_by_side
from mlrun.data.task import NO_CLASS, Task
from mlrun.data.writers.save import csv_losses, save
from mlrun.data.writers.write_options import ConvertOptions
from mlrun.filters.filter import Filter, fit_filters
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PathLike
from mlrun.support.text import listed
from mlrun.support.threads import using_jobs
from mlrun.validation.run_options import RunOptions

_LEAK_NOTE = (
    "The filters were fitted on all rows, so validating on this output can leak. "
    "For a fair score, give them to mlrun evaluate with --filter."
)


def convert(data: Any, output: PathLike | None = None, **settings: Any) -> Dataset:
    """Write a path, a Dataset or a DataFrame as ARFF, CSV or Parquet, and return what was written.

    Without an output, nothing is written. The settings are the command's options, such as
    `ignore=["name"]`, `filters=["impute"]` or `sparse=True`.
    """
    check_unused([output], data, settings)
    given = Settings(settings)
    reading, roles, run = given.take(ReadOptions), given.take(Roles), given.take(RunOptions)
    writing, steps = given.take(ConvertOptions), given.take_filters()
    given.refuse_rest()
    if output is not None:
        writing = writing.for_file(output)
    with using_jobs(run.jobs):
        # Identifiers and groups are written too, so they keep the types of their values.
        dataset = read(data, reading, replace(roles, id=None, group=None))
        with located(dataset.origin):
            dataset = _rearranged(dataset, roles, steps, run.seed, writing.to)
        dataset = _with_weights(dataset, writing.weights)
        if writing.to == "csv":
            dataset = replace(dataset, warnings=dataset.warnings + csv_losses(dataset))
        if output is not None:
            save(dataset, output, writing)
    return dataset


def _rearranged(
    dataset: Dataset, roles: Roles, steps: Sequence[Filter], seed: int, to: str | None
) -> Dataset:
    """The columns that are not ignored, with the predictors filtered and the class last."""
    problem, roles = None, replace(roles, copies="apart")  # nothing is split here
    named = roles.class_, roles.task, roles.id, roles.group, roles.row_weights
    if steps or any(named) or dataset.pinned.task:
        problem = _problem(dataset, roles)
    elif dataset.types_guessed and to != "csv":
        # A class of 0s and 1s must stay a class in a format that has types.
        with suppress(MlrunError):
            problem = pose(dataset, roles)
    cast = named_roles(dataset.attributes, replace(roles, class_=None), dataset.pinned)
    left_out = ("ignored", "weight") if to == "arff" else ("ignored",)
    kept = [at for at in range(len(dataset.attributes)) if cast.of.get(at) not in left_out]
    if problem is None and dataset.doubts:
        dataset = replace(predictors(dataset, roles).dataset, notes=dataset.notes)
    if not kept:
        raise MlrunError("--ignore leaves no column to write.")
    if problem is not None:
        weights = problem.dataset.weights if to == "arff" or steps else dataset.weights
        dataset = replace(problem.dataset, weights=weights)
        if to == "arff":
            dataset = replace(dataset, warnings=(*dataset.warnings, *_lost_in_arff(problem)))
        kept.sort(key=lambda at: dataset.attributes[at] == problem.task.target)
        if steps:
            return _filtered(dataset, problem.task, kept, steps, seed)
    if kept == list(range(len(dataset.attributes))):
        return dataset
    return replace(dataset, table=dataset.table.select(kept))


def _lost_in_arff(problem: Problem) -> Iterator[str]:
    if problem.time:
        yield f"ARFF cannot mark a time. When you evaluate, add --time '{problem.time}'."
    if problem.ids:
        advice = "Leave it out with --ignore, here or when you evaluate."
        if problem.group:
            advice = f"When you evaluate, add --group '{problem.group}', and --ignore any other."
        yield (
            f"ARFF cannot mark identifiers, so learners will use {listed(problem.ids)} as a "
            f"predictor. {advice}"
        )


def _problem(dataset: Dataset, roles: Roles) -> Problem:
    names = {attribute.name for attribute in dataset.attributes}
    if roles.class_ != "none" or "none" in names:
        return pose(dataset, roles)
    chosen = predictors(dataset, replace(roles, class_=None))
    task = Task.without_class(chosen.features, dataset.weights)
    return Problem(chosen.dataset, task, chosen.ids)


def _filtered(
    dataset: Dataset, task: Task, kept: list[int], steps: Sequence[Filter], seed: int
) -> Dataset:
    """Identifiers and groups go round the filters, and come first."""
    used = {attribute.name for attribute in (*task.features.attributes, task.target)}
    carried = [at for at in kept if dataset.attributes[at].name not in used]
    if carried:
        # Filters keep each row's group, which therefore tells where a row came from.
        task = replace(task, groups=np.arange(len(task)))
    _, task = fit_filters(steps, task, seed)
    parts = [task.features]
    if carried and task.groups is not None:
        parts.insert(0, dataset.table.select(carried).take(task.groups))
    if task.target is not NO_CLASS:
        parts.append(Table([task.target], task.outcomes[:, None]))
    table = _joined(parts, renamed=parts.index(task.features))
    return replace(dataset, table=table, weights=task.weights, notes=(*dataset.notes, _LEAK_NOTE))


def _joined(parts: Sequence[Table], renamed: int) -> Table:
    """Side by side. Where a new column in the part `renamed` has a taken name, it gets a number."""
    table = side_by_side(parts)
    if not table.attributes:
        raise MlrunError("the filters leave no column to write.")
    taken = {
        each.name for at, part in enumerate(parts) if at != renamed for each in part.attributes
    }
    attributes = list(table.attributes)
    first = sum(len(part.attributes) for part in parts[:renamed])
    for at, attribute in enumerate(parts[renamed].attributes, start=first):
        name, number = attribute.name, 1
        while name in taken:
            number += 1
            name = f"{attribute.name}_{number}"
        taken.add(name)
        attributes[at] = replace(attribute, name=name)
    return Table(attributes, table.cells)


def _with_weights(dataset: Dataset, choice: str) -> Dataset:
    if choice == "keep":
        return dataset
    table = dataset.table
    if choice == "column":
        # First, so that the last column is still the class.
        table = _joined([Table([Attribute("weight")], dataset.weights[:, None]), table], renamed=0)
    return replace(dataset, table=table, weights=np.ones(len(table)))
