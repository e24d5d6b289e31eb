"""From a data set to what a learner is fitted on, or tested on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.casting import Casting
from mlrun.data.checks.drift import profiles_of
from mlrun.data.checks.giveaways import giveaway_warnings
from mlrun.data.checks.identifiers import has_id_name
from mlrun.data.checks.repeats import by_first_appearance, class_fixing_identifiers, copy_groups
from mlrun.data.checks.soundness import check_magnitudes, task_warnings
from mlrun.data.checks.times import evident_time, row_times
from mlrun.data.dataset import Dataset
from mlrun.data.doubts import settled
from mlrun.data.load import read_as
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.plan import Column, Plan, Role
from mlrun.data.reading.schema import Schema
from mlrun.data.reading.stated import stated_by, stated_for_test
from mlrun.data.retyping import with_columns
from mlrun.data.roles import Roles
from mlrun.data.row_weights import weighted_by
from mlrun.data.table import Table
from mlrun.data.target import likelier_class_notes, target_column
from mlrun.data.task import Task
from mlrun.spec.options import option_name
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import counted, listed


class Problem(NamedTuple):
    dataset: Dataset
    """Every column, with the class in the type that the task gave it, and all notes so far."""
    task: Task
    ids: Mapping[str, np.ndarray]
    """The identifier columns by name, as text."""
    group: str | None = None
    """The name of the column of groups."""
    time: str | None = None
    """The name of the column of times, which is a predictor too unless it is ignored."""
    weight: Attribute | None = None
    """The column of row weights."""

    def column(self, name: str | None) -> tuple[Attribute, np.ndarray] | None:
        """The column of that name, whatever its role."""
        at = None if name is None else self.dataset.position_of(name)
        return None if at is None else (self.dataset.attributes[at], self.dataset.table.column(at))

    @property
    def plan(self) -> Plan:
        """How the data was read, with each column's role."""
        roles: dict[str | None, Role] = dict.fromkeys(self.ids, "id")
        roles |= {each.name: "predictor" for each in self.task.features.attributes}
        roles[self.time] = "time" if roles.get(self.time) == "predictor" else "time-only"
        roles |= {self.group: "group", self.task.target.name: "class"}
        roles[self.weight.name if self.weight else None] = "weight"
        plan = plan_of(self.dataset)
        columns = (replace(each, role=roles.get(each.name, "ignored")) for each in plan.columns)
        return replace(plan, columns=tuple(columns), task=self.task.kind)

    @property
    def schema(self) -> Schema:
        task, table = self.task, self.dataset.table
        places = {attribute.name: at for at, attribute in enumerate(table.attributes)}
        time = None if self.time is None else table.attributes[places[self.time]]
        plan = replace(self.plan, leave_out={}, positions=())
        schema = Schema(
            task.features.attributes, task.target, plan, (), tuple(self.ids), time, self.weight
        )
        others = schema.attributes[len(schema.features) :]
        parts = task.features, table.select([places[each.name] for each in others])
        return replace(schema, profiles=tuple(each for part in parts for each in profiles_of(part)))


class Predictors(NamedTuple):
    dataset: Dataset
    """Every column, and all notes so far."""
    features: Table
    ids: Mapping[str, np.ndarray]


def plan_of(dataset: Dataset) -> Plan:
    """With an entry for each column, also where the file declares its types."""
    read = {column.name: column for column in dataset.plan.columns}
    columns = (read.get(each.name) or Column.declared_by(each) for each in dataset.attributes)
    return replace(dataset.plan, columns=tuple(columns))


def pose(dataset: Dataset, roles: Roles) -> Problem:
    with located(dataset.origin):
        casting = Casting(_with_rows(dataset), roles)
        is_class_guessed = casting.named.holder("class") is None
        casting.give_subjects()
        position = casting.give_class()
        casting.give_identifiers()
        dataset, weight = _settled_and_weighted(casting)
        task_kind = roles.task or (dataset.pinned.task if roles.class_ is None else None)
        (target, outcomes), notes = target_column(dataset, position, task_kind)
        if is_class_guessed:
            notes = likelier_class_notes(dataset, position) + notes
        if target != dataset.attributes[position]:
            attributes = list(dataset.attributes)
            attributes[position] = target
            table = with_columns(dataset.table, attributes, {position: outcomes})
            dataset = replace(dataset, table=table)
        check_magnitudes(target, outcomes, dataset.weights)
        task = Task(
            _features(dataset, casting),
            target.numbered(position + 1),
            outcomes,
            dataset.weights,
        )
        task, group = _grouped(task, dataset, casting, notes)
        time, times, time_notes = _times(dataset, casting)
    task = replace(task, times=times)
    warnings = task_warnings(task, dataset.types_guessed, is_class_guessed)
    dataset = replace(
        dataset,
        notes=(*dataset.notes, *casting.notes, *notes, *time_notes),
        warnings=(*dataset.warnings, *warnings, *giveaway_warnings(task)),
    )
    return Problem(dataset, task, _ids(dataset, casting), group, time, weight)


def predictors(dataset: Dataset, roles: Roles) -> Predictors:
    """For work that needs no class: one is left out only if it is named."""
    with located(dataset.origin):
        casting = Casting(_with_rows(dataset), roles)
        casting.give_identifiers()
        dataset, _ = _settled_and_weighted(casting)
    dataset = replace(dataset, notes=(*dataset.notes, *casting.notes))
    return Predictors(dataset, _features(dataset, casting), _ids(dataset, casting))


def pose_like(
    source: object,
    problem: Problem,
    options: ReadOptions,
    own_words: str | None = None,
    optional: Sequence[str] = (),
) -> Problem:
    """Test data, with the predictors and labels of `problem`. Classes that only the test data
    has follow the known ones in its target. `own_words` override the training file's options.
    It may lack the `optional` columns."""
    schema = problem.schema.with_optional(optional)
    stated = stated_for_test(options, own_words, schema)
    try:
        return _posed_by(read_as(source, stated), schema)
    except MlrunError as error:
        if stated.inherited and "--test-options" not in error.advice:
            names = listed(f"--{option_name(each)}" for each in sorted(stated.inherited))
            cause = (
                f"It was read with the training file's {names}; --test-options gives it its own."
            )
            error.advice = f"{error.advice}\n  {cause}".strip()
        raise


def pose_by_schema(source: object, schema: Schema, options: ReadOptions) -> Problem:
    return _posed_by(read_as(source, stated_by(options, schema)), schema)


def _posed_by(dataset: Dataset, schema: Schema) -> Problem:
    from mlrun.data.matching import match_rows

    with located(dataset.origin):
        rows = match_rows(_with_rows(dataset), schema, needs_class=True)
        assert rows.outcomes is not None
        if np.isnan(rows.outcomes).all():
            raise MlrunError(
                f"the class '{rows.target.name}' is missing in every row, so none can be scored.",
                "For predictions alone, use mlrun train and mlrun predict.",
            )
        dataset, weight = rows.dataset, None
        if schema.weight and (at := dataset.position_of(schema.weight.name)) is not None:
            dataset, weight = weighted_by(dataset, at), dataset.attributes[at]
        elif schema.weight:
            note = f"The test rows have no weight '{schema.weight.name}', so they count alike."
            dataset = replace(dataset, notes=(*dataset.notes, note))
    time, times = None, None
    at = dataset.position_of(schema.time.name) if schema.time else None
    if schema.time and at is not None and dataset.attributes[at].type == schema.time.type:
        time, times = schema.time.name, dataset.table.column(at)
    task = Task(rows.features, rows.target, rows.outcomes, dataset.weights, times=times)
    return Problem(dataset, task, rows.ids, time=time, weight=weight)


def _with_rows(dataset: Dataset) -> Dataset:
    if not len(dataset):
        settled(dataset, ())  # a doubt about the rows may be the cause
        raise MlrunError("there are no rows of data, only a header.")
    return dataset


def _settled_and_weighted(casting: Casting) -> tuple[Dataset, Attribute | None]:
    named, weights = casting.named, casting.named.holder("weight")
    parsed = (*casting.predictors, named.holder("class"), weights, named.time)
    dataset = settled(casting.dataset, {casting.name(at) for at in parsed if at is not None})
    if weights is None:
        return dataset, None
    return weighted_by(dataset, weights), dataset.attributes[weights]


def _features(dataset: Dataset, casting: Casting) -> Table:
    kept = casting.predictors
    numbered = [dataset.attributes[at].numbered(at + 1) for at in kept]
    return Table(numbered, dataset.table.select(kept).cells)


def _ids(dataset: Dataset, casting: Casting) -> Mapping[str, np.ndarray]:
    return dataset.identifiers({casting.name(at): at for at in casting.named.ids})


def _grouped(
    task: Task, dataset: Dataset, casting: Casting, notes: list[str]
) -> tuple[Task, str | None]:
    """With the name of the group, unless the groups are copies."""
    if casting.may_guess_group and dataset.types_guessed:
        kept, open_columns = casting.predictors, set(casting.open)
        named = (n for n, at in enumerate(kept) if at in open_columns and has_id_name(dataset, at))
        if found := class_fixing_identifiers(task, named):
            reason = "it is named like an identifier and rows that share it share the class"
            casting.give_group([kept[n] for n in found], reason)
            task = task.with_features(_features(dataset, casting))
    if (position := casting.named.holder("group")) is None:
        groups, copy_notes = copy_groups(task, casting.roles.copies, dataset.types_guessed)
        notes += copy_notes
        return replace(task, groups=groups), None
    if casting.roles.copies == "together":
        raise MlrunError(
            "rows cannot stay together both by their group and as copies.",
            "Leave out --copies, or --ignore the column of groups.",
        )
    name, values = casting.name(position), dataset.table.column(position)
    if np.isnan(values).all():
        raise MlrunError(f"the group column '{name}' is missing in every row.")
    if unknown := int(np.isnan(values).sum()):
        notes.append(
            f"'{name}' is missing in {counted(unknown, 'row')}, taken together as one group."
        )
    return replace(task, groups=by_first_appearance(values)), name


def _times(dataset: Dataset, casting: Casting) -> tuple[str | None, np.ndarray | None, list[str]]:
    """The name of the time, each row's time, and notes."""
    at = casting.named.time
    if is_guess := at is None and casting.roles.time is None:
        at = evident_time(dataset, casting.open, casting.named.holder("group") is None)
    if at is None:
        return None, None, []
    return casting.name(at), *row_times(dataset.attributes[at], dataset.table.column(at), is_guess)
