"""The rows to explore: filtered, and with the class held apart where nothing can learn from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import pick_column
from mlrun.data.dataset import Dataset
from mlrun.data.problem import predictors
from mlrun.data.retyping import distinct, with_columns
from mlrun.data.roles import Roles
from mlrun.data.table import Table
from mlrun.data.target import target_column
from mlrun.data.task import NO_CLASS, Task
from mlrun.filters.filter import Filter, NoClassError, fit_filters, refuse_unstructured
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import counted, listed


@dataclass(frozen=True, eq=False)
class Rows:
    dataset: Dataset
    """Every column and row, and all notes so far."""
    roles: dict[str, str]
    """The role of each column that is not measured."""
    features: Table
    weights: np.ndarray
    positions: np.ndarray
    """Where the rows are in the data set, since a filter may have dropped some."""
    ids: dict[str, np.ndarray]
    target: Attribute | None
    outcomes: np.ndarray
    """As in a task; all NaN without a target."""

    def __len__(self) -> int:
        return len(self.positions)

    def require_labels(self, purpose: str) -> None:
        if self.target and not self.target.is_nominal:
            raise MlrunError(
                f"{purpose} needs labels, and the class '{self.target.name}' is "
                f"{self.target.type}.",
                "--task classification takes its values as labels; --ignore only leaves it out.",
                self.dataset.origin,
            )


def prepare(
    dataset: Dataset, roles: Roles, steps: Sequence[Filter], seed: int, baskets: bool
) -> Rows:
    for flag, column in (("--group", roles.group), ("--time", roles.time)):
        if column is not None:
            raise MlrunError(
                f"{flag} does not apply here, since no data is split.", "Use --ignore."
            )
    if roles.task is not None and roles.class_ is None:
        raise MlrunError("--task says what the class holds, and there is none.", "Add --class.")
    chosen = predictors(dataset, roles)
    unknown = np.full(len(dataset), np.nan)
    measured = {attribute.name for attribute in chosen.features.attributes}
    used = {a.name: "not used" for a in dataset.attributes if a.name not in measured}
    used |= dict.fromkeys(chosen.ids, "id")
    if roles.row_weights is not None:
        used[dataset.attributes[pick_column(dataset.attributes, roles.row_weights)].name] = "weight"
    with located(dataset.origin):
        if roles.class_ is None:
            target, outcomes, notes = None, unknown, _class_hint(dataset, measured)
        else:
            position = pick_column(dataset.attributes, roles.class_)
            (target, outcomes), notes = target_column(dataset, position, roles.task)
            used[target.name] = "class"
        # Groups follow their rows through the filters, so these tell which rows are left.
        numbers = np.arange(len(dataset))
        features, basket_notes = (
            _with_absences(chosen.features) if baskets else (chosen.features, [])
        )
        task = Task(features, target or NO_CLASS, unknown, chosen.dataset.weights, numbers)
        task = _filtered(task, steps, seed)
        _check_measurable(task)
    kept = numbers if task.groups is None else task.groups
    if dropped := len(dataset) - len(kept):
        notes.append(f"The filters dropped {counted(dropped, 'row')}.")
    dataset = replace(chosen.dataset, notes=(*chosen.dataset.notes, *notes, *basket_notes))
    ids = {name: cells[kept] for name, cells in chosen.ids.items()}
    return Rows(dataset, used, task.features, task.weights, kept, ids, target, outcomes[kept])


def _with_absences(features: Table) -> tuple[Table, list[str]]:
    """Baskets mark what is absent as missing. Filled in, such columns would be constant."""
    attributes, columns = list(features.attributes), {}
    for at, attribute in enumerate(features.attributes):
        is_lone = attribute.is_nominal and len(attribute.labels) == 1
        if is_lone and (absent := np.isnan(features.column(at))).any():
            attributes[at] = replace(attribute, labels=(*attribute.labels, "?"))
            columns[at] = absent * 1.0
    if not columns:
        return features, []
    names = listed((f"'{attributes[at].name}'" for at in columns), 3)
    note = f"Where there is only one label, a missing cell counts as a second one, '?': {names}."
    return with_columns(features, tuple(attributes), columns), [note]


def _filtered(task: Task, steps: Sequence[Filter], seed: int) -> Task:
    try:
        return fit_filters(steps, task, seed)[1]
    except NoClassError as error:
        raise MlrunError(
            f"{error.message.partition(',')[0]}, which filters never see here.",
            "--class only judges the result. Use a filter that needs no class.",
        ) from None


def _check_measurable(task: Task) -> None:
    refuse_unstructured(task.features, "distances cannot be measured on")
    if not task.features.attributes:
        raise MlrunError("no column is left to measure distances on.", "Leave out fewer columns.")
    if not task.weights.any():
        raise MlrunError("no row is left that has a weight above 0.")


def _class_hint(dataset: Dataset, measured: set[str]) -> list[str]:
    last = dataset.attributes[-1]
    if not last.is_nominal or last.name not in measured:
        return []
    labels = len(distinct(dataset.table.column(len(dataset.attributes) - 1)))
    hint = (
        f"'{last.name}' looks like a class, but is used like any other column; "
        "--class last sets it aside."
    )
    return [hint] * (2 <= labels <= len(dataset) / 2)
