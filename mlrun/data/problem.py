"""Giving a data set's columns their roles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes, pick_column, pick_columns
from mlrun.data.dataset import Dataset
from mlrun.data.giveaways import giveaway_warnings
from mlrun.data.identifiers import evident_identifiers, is_plainly_an_id
from mlrun.data.load import load
from mlrun.data.read_options import ReadOptions
from mlrun.data.repeats import by_first_appearance, copy_groups, subject_columns
from mlrun.data.retyping import as_texts, distinct, with_columns
from mlrun.data.roles import Roles
from mlrun.data.row_weights import weighted_by
from mlrun.data.table import Table
from mlrun.data.target import likelier_class_notes, target_column
from mlrun.data.task import Task
from mlrun.data.times import evident_time, row_times
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import counted

if TYPE_CHECKING:
    from mlrun.data.matching import Schema

_LARGEST_MAGNITUDE = 1e75
_LEAST_MEAN_WEIGHT = 0.1
_SUBJECT_NOTE = (
    "'{}' is taken as a group and not as a predictor, since it is named like an identifier and "
    "rows that share it mostly share the class; --id none keeps it in."
)


class Problem(NamedTuple):
    dataset: Dataset
    """Every column, with the class in the type that the task gave it, and all notes so far."""
    task: Task
    ids: dict[str, np.ndarray]
    """The identifier columns by name, as text."""
    group: str | None = None
    """The name of the column of groups."""
    time: str | None = None
    """The name of the column of times, which is a predictor too unless it is ignored."""
    weight: Attribute | None = None
    """The column of row weights."""

    @property
    def schema(self) -> "Schema":
        from mlrun.data.matching import Schema

        names = tuple(attribute.name for attribute in self.dataset.attributes)
        features, target = self.task.features.attributes, self.task.target
        return Schema(features, target, tuple(self.ids), names, self.time, self.weight)


class Predictors(NamedTuple):
    dataset: Dataset
    """Every column, and all notes so far."""
    features: Table
    ids: dict[str, np.ndarray]


def pose(dataset: Dataset, roles: Roles) -> Problem:
    with located(dataset.origin):
        named = _named_roles(dataset, roles)
        dataset, weight = _weighted(dataset, named)
        position = _class_position(dataset, roles, named)
        (target, outcomes), notes = target_column(dataset, position, roles.task)
        if roles.class_ is None:
            notes = likelier_class_notes(dataset, position) + notes
        if target != dataset.attributes[position]:
            attributes = list(dataset.attributes)
            attributes[position] = target
            table = with_columns(dataset.table, attributes, {position: outcomes})
            dataset = replace(dataset, table=table)
        _check_magnitudes(target, outcomes, dataset.weights)
        named[position] = "--class"
        chosen = _predictors(dataset, roles, named)
        target = _with_span(_numbered(target, position), dataset.table, position)
        task = Task(chosen.features, target, outcomes, dataset.weights)
        may_guess = dataset.types_guessed and roles.group is None and not _keeps_ids_in(roles)
        subjects = (
            [task.features.attributes[at] for at in subject_columns(task)] if may_guess else []
        )
        if subjects:
            places = [each.number - 1 for each in subjects]
            named |= dict.fromkeys(places, "--id") | {places[0]: "--group"}
            chosen = _predictors(dataset, roles, named, places)
            task = task.with_features(chosen.features)
            notes = [*notes, _SUBJECT_NOTE.format(subjects[0].name)]
        groups, group_notes = _groups(dataset, named)
        if groups is None:
            groups, group_notes = copy_groups(task, roles.copies, dataset.types_guessed)
        elif roles.copies == "together":
            raise MlrunError(
                "rows cannot stay together both by their group and as copies.",
                "Leave out --copies, or --ignore the column of groups.",
            )
        time, times, time_notes = _times(dataset, roles, named)
    task = replace(task, groups=groups, times=times)
    dataset = replace(
        dataset,
        notes=(*chosen.dataset.notes, *notes, *group_notes, *time_notes),
        warnings=(
            *dataset.warnings,
            *_class_warnings(task, dataset.types_guessed and roles.class_ is None),
            *_weight_warnings(task.weights),
            *giveaway_warnings(task),
        ),
    )
    group = next((dataset.attributes[at].name for at in named if named[at] == "--group"), None)
    return Problem(dataset, task, chosen.ids, group, time, weight)


def predictors(dataset: Dataset, roles: Roles) -> Predictors:
    """For work that needs no class: one is left out only if `roles` names it."""
    with located(dataset.origin):
        named = _named_roles(dataset, roles)
        return _predictors(_weighted(dataset, named)[0], roles, named)


def pose_like(
    source: object, problem: Problem, options: ReadOptions, own_words: str | None = None
) -> Problem:
    """Test data, with the predictors and labels of `problem`. Classes that only the test data
    has follow the known ones in its target. `own_words` override the training file's options."""
    from mlrun.data.second_file import read_second

    read = partial(pose_by_schema, source, problem.schema)
    return read_second(read, lambda posed: len(posed.task), source, options, own_words)


def pose_by_schema(source: object, schema: "Schema", options: ReadOptions) -> Problem:
    from mlrun.data.matching import match_rows

    dataset = load(source, options, schema.like)
    with located(dataset.origin):
        _require_rows(dataset)
        rows = match_rows(dataset, schema, needs_class=True)
        assert rows.outcomes is not None
        if np.isnan(rows.outcomes).all():
            raise MlrunError(
                f"the class '{rows.target.name}' is missing in every row, so none can be scored.",
                "For predictions alone, use mlrun train and mlrun predict.",
            )
        dataset, weight = _weighted_like(rows.dataset, schema)
    names = [attribute.name for attribute in rows.features.attributes]
    time = schema.time if schema.time in names else None
    times = None if time is None else rows.features.column(names.index(time))
    task = Task(rows.features, rows.target, rows.outcomes, dataset.weights, times=times)
    return Problem(dataset, task, rows.ids, time=time, weight=weight)


def _weighted(dataset: Dataset, named: dict[int, str]) -> tuple[Dataset, Attribute | None]:
    at = next((at for at, flag in named.items() if flag == "--row-weights"), None)
    return (dataset, None) if at is None else (weighted_by(dataset, at), dataset.attributes[at])


def _weighted_like(dataset: Dataset, schema: "Schema") -> tuple[Dataset, Attribute | None]:
    if schema.weight is None:
        return dataset, None
    (at,) = namesakes([schema.weight.name], [each.name for each in dataset.attributes])
    if at is not None:
        return weighted_by(dataset, at), dataset.attributes[at]
    note = f"The test rows have no weight '{schema.weight.name}', so they count alike."
    return replace(dataset, notes=(*dataset.notes, note)), None


def _named_time(dataset: Dataset, roles: Roles) -> int | None:
    if roles.time is None or roles.time.lower() == "none":
        return None
    return pick_column(dataset.attributes, roles.time)


def _times(
    dataset: Dataset, roles: Roles, named: dict[int, str]
) -> tuple[str | None, np.ndarray | None, list[str]]:
    """The name of the time, each row's time, and notes."""
    at = _named_time(dataset, roles)
    if roles.time is None:
        at = evident_time(dataset, (at for at in range(len(dataset.attributes)) if at not in named))
    if at is None:
        return None, None, []
    attribute = dataset.attributes[at]
    if named.get(at) in ("--class", "--row-weights"):
        raise _two_roles(attribute, "--time", named[at])
    return attribute.name, *row_times(attribute, dataset.table.column(at), roles.time is None)


def _require_rows(dataset: Dataset) -> None:
    if not len(dataset):
        raise MlrunError("there are no rows of data, only a header.")


def _check_magnitudes(target: Attribute, outcomes: np.ndarray, weights: np.ndarray) -> None:
    """Errors are squared, weighted and summed, which has to stay within floating point."""
    sizes = {"the rows' weights reach": weights.max()}
    if target.is_numeric:
        sizes[f"the class '{target.name}' reaches"] = np.nanmax(np.abs(outcomes))
    for subject, size in sizes.items():
        if size and not 1 / _LARGEST_MAGNITUDE <= size <= _LARGEST_MAGNITUDE:
            raise MlrunError(
                f"{subject} {size:.3g}, which is too far from 1 to compute errors with.",
                f"Rescale, to between {1 / _LARGEST_MAGNITUDE:g} and {_LARGEST_MAGNITUDE:g}.",
            )


def _named_roles(dataset: Dataset, roles: Roles) -> dict[int, str]:
    """The option that claims each column."""
    _require_rows(dataset)
    attributes = dataset.attributes
    named = dict.fromkeys(pick_columns(attributes, roles.ignore), "--ignore")
    choices = {"--class": roles.class_, "--group": roles.group, "--row-weights": roles.row_weights}
    for flag, choice in choices.items():
        if choice is not None:
            position = pick_column(attributes, choice)
            if position in named and (flag == "--class" or named[position] != "--ignore"):
                raise _two_roles(attributes[position], flag, named[position])
            named[position] = flag
    if (at := _named_id(dataset, roles)) is not None and named.setdefault(at, "--id") == "--class":
        raise _two_roles(attributes[at], "--class", "--id")
    return named


def _two_roles(attribute: Attribute, flag: str, other: str) -> MlrunError:
    return MlrunError(f"both {flag} and {other} name the column '{attribute.name}'.")


def _keeps_ids_in(roles: Roles) -> bool:
    return roles.id is not None and roles.id.lower() == "none"


def _named_id(dataset: Dataset, roles: Roles) -> int | None:
    if roles.id is None or _keeps_ids_in(roles):
        return None
    return pick_column(dataset.attributes, roles.id)


def _class_position(dataset: Dataset, roles: Roles, named: dict[int, str]) -> int:
    chosen = [at for at, flag in named.items() if flag == "--class"]
    taken = {*named, _named_time(dataset, roles)}
    chosen = chosen or [at for at in range(len(dataset.attributes)) if at not in taken]
    while len(chosen) > 2 and not _keeps_ids_in(roles) and is_plainly_an_id(dataset, chosen[-1]):
        chosen.pop()
    if not chosen:
        raise MlrunError("no column is left to be the class.", "Leave out fewer columns.")
    return chosen[-1]


def _predictors(
    dataset: Dataset, roles: Roles, named: dict[int, str], subjects: Sequence[int] = ()
) -> Predictors:
    attributes, table = dataset.attributes, dataset.table
    free = [at for at in range(len(attributes)) if at not in named]
    evident = {} if _keeps_ids_in(roles) else evident_identifiers(dataset, free)
    evident = {at: reason for at, reason in evident.items() if at != _named_time(dataset, roles)}
    notes = [
        f"'{attributes[at].name}' is taken as an identifier and not as a predictor, since "
        f"{reason}; --id none keeps it in."
        for at, reason in evident.items()
    ]
    ids = dict(dataset.row_names) | {
        attributes[at].name: as_texts(attributes[at], table.column(at))
        for at in (_named_id(dataset, roles), *evident, *subjects)
        if at is not None
    }
    kept = [at for at in free if at not in evident]
    numbered = [_with_span(_numbered(attributes[at], at), table, at) for at in kept]
    features = Table(numbered, table.select(kept).cells)
    return Predictors(replace(dataset, notes=(*dataset.notes, *notes)), features, ids)


def _numbered(attribute: Attribute, position: int) -> Attribute:
    return replace(attribute, number=position + 1)


def _with_span(attribute: Attribute, table: Table, position: int) -> Attribute:
    if attribute.type != "date":
        return attribute
    moments = table.column(position)
    span = float(np.fmin.reduce(moments)), float(np.fmax.reduce(moments))
    return attribute if np.isnan(span[0]) else replace(attribute, span=span)


def _groups(dataset: Dataset, named: dict[int, str]) -> tuple[np.ndarray | None, list[str]]:
    position = next((at for at, flag in named.items() if flag == "--group"), None)
    if position is None:
        return None, []
    name, values = dataset.attributes[position].name, dataset.table.column(position)
    levels, unknown = distinct(values), np.isnan(values)
    if not len(levels):
        raise MlrunError(f"the group column '{name}' is missing in every row.")
    note = f"'{name}' is missing in {counted(unknown.sum(), 'row')}, taken together as one group."
    return by_first_appearance(values), [note] * bool(unknown.any())


def _weight_warnings(weights: np.ndarray) -> list[str]:
    if weights.sum() >= _LEAST_MEAN_WEIGHT * np.count_nonzero(weights):
        return []
    return [
        f"The weights add up to {weights.sum():.3g}, and learners take that for the number of "
        "rows, as in Weka. Many will learn little: scale the weights to a mean of 1."
    ]


def _class_warnings(task: Task, is_guessed: bool) -> list[str]:
    unknown = np.count_nonzero(~task.has_class)
    if is_guessed and 2 * unknown > len(task):
        fault = f"is missing in {unknown:,} of the {len(task):,} rows"
    elif np.fmin.reduce(task.outcomes) == np.fmax.reduce(task.outcomes):
        fault = "has the same value in every row, so there is nothing to learn"
    else:
        return []
    return [f"The class '{task.target.name}' {fault}. --class names another column."]
