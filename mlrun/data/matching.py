"""Fitting new rows to the columns and labels that a model was trained on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import folded, namesakes
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import (
    TRUTHS,
    Column,
    as_nominal,
    as_numeric,
    as_texts,
    distinct,
    looked_up,
    number_in,
    with_columns,
)
from mlrun.data.table import Table
from mlrun.data.units import check_unit, date_warnings
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed


@stored("schema")
@dataclass(frozen=True)
class Schema:
    """What a model needs to know of its training data in order to read more."""

    features: tuple[Attribute, ...]
    target: Attribute
    ids: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    """The names of all the training file's columns, by which a file without a header is read."""
    time: str | None = None
    """The name of the column of times."""
    weight: Attribute | None = None
    """The column of row weights."""

    @property
    def like(self) -> tuple[Attribute, ...]:
        """For `load`. Columns that are not learnt from stay text, just as they were typed."""
        typed = {each.name: each for each in (*self.features, self.target, self.weight) if each}
        names = self.order or (*self.ids, *typed)
        return tuple(typed.get(name) or Attribute(name, "string") for name in names)


@dataclass(frozen=True, eq=False, repr=False)
class MatchedRows:
    dataset: Dataset
    """The rows as they were read, with the notes of the matching added."""
    features: Table
    target: Attribute
    """The schema's class, with any labels that only these rows have at the end."""
    outcomes: np.ndarray | None
    """None where the rows have no class column."""
    ids: dict[str, np.ndarray]
    """Those of the schema's identifier columns that the rows have, as text."""


def match_rows(dataset: Dataset, schema: Schema, needs_class: bool = False) -> MatchedRows:
    """The predictors, class and identifiers of a data set, or of one chunk of it."""
    matched = match(dataset, schema.features)
    notes, warnings = list(matched.notes), list(matched.warnings)
    wanted = [schema.target.name, *schema.ids, *(each.name for each in schema.features)]
    position, *others = namesakes(wanted, [each.name for each in dataset.attributes])
    target, outcomes = schema.target, None
    with located(dataset.origin):
        if position is not None:
            check_unit(target, dataset, position)
            target, outcomes = _converted(dataset, position, schema.target, notes)
        elif needs_class:
            raise _absent([target.name], dataset, wanted, "class column")
    if unseen := target.labels[len(schema.target.labels) :]:
        warnings.append(
            f"The class '{target.name}' has labels that the training data lacks: "
            f"{listed(unseen)}. No prediction for their rows can be right."
        )
    ids = dict(dataset.row_names) | {
        name: as_texts(dataset.attributes[at], dataset.table.column(at))
        for name, at in zip(schema.ids, others, strict=False)
        if at is not None
    }
    dataset = replace(dataset, notes=tuple(notes), warnings=tuple(warnings))
    return MatchedRows(dataset, matched.table, target, outcomes, ids)


def match(dataset: Dataset, attributes: Sequence[Attribute]) -> Dataset:
    """Just these columns, found by name, with their labels' codes. An unseen label becomes
    missing. A string attribute keeps the texts of `dataset`."""
    wanted = [attribute.name for attribute in attributes]
    found = namesakes(wanted, [attribute.name for attribute in dataset.attributes])
    positions = [at for at in found if at is not None]
    notes, warnings = list(dataset.notes), list(dataset.warnings)
    changed: dict[int, np.ndarray] = {}
    matched = list(attributes)
    with located(dataset.origin):
        if absent := [name for name, at in zip(wanted, found, strict=True) if at is None]:
            raise _absent(absent, dataset, wanted, "column")
        for column, (known, at) in enumerate(zip(attributes, positions, strict=True)):
            given = dataset.attributes[at]
            check_unit(known, dataset, at)
            if known.type == given.type == "date":
                warnings += date_warnings(known, dataset.table.column(at))
            if known.type == given.type == "string":
                matched[column] = replace(given, name=known.name)
            elif (given.type, given.labels) != (known.type, known.labels):
                attribute, values = _converted(dataset, at, known, notes)
                if known.is_nominal:
                    values = _without_unseen(attribute, values, len(known.labels), notes, warnings)
                else:
                    matched[column] = attribute
                changed[column] = values
    table = with_columns(dataset.table.select(positions), matched, changed)
    return replace(dataset, table=table, notes=tuple(notes), warnings=tuple(warnings))


def _absent(names: list[str], dataset: Dataset, wanted: list[str], noun: str) -> MlrunError:
    present = [attribute.name for attribute in dataset.attributes]
    suggestion = did_you_mean(names[0], set(present) - set(wanted))
    quoted = listed(f"'{name}'" for name in names)
    subject = f"the {noun} {quoted} is" if len(names) == 1 else f"the {noun}s {quoted} are"
    return MlrunError(
        f"{subject} in the training data, but not here.{suggestion}",
        f"The columns here are: {listed(present)}.",
    )


def _converted(dataset: Dataset, position: int, known: Attribute, notes: list[str]) -> Column:
    """The column in the known type; unseen labels follow the known ones."""
    given, values = dataset.attributes[position], dataset.table.column(position)
    if known.is_numeric:
        if given.type == known.type or np.isnan(values).all():
            return known, values
        if known.type == "date" or given.type == "date":
            raise MlrunError(
                f"the column '{known.name}' is {given.type} here, "
                f"but {known.type} in the training data."
            )
        return known, as_numeric(given, values, "It is numeric in the training data.")[1]
    given, values = as_nominal(given, values)
    if known.type == "string":
        return replace(known, labels=given.labels), values
    codes = _known_codes(given.labels, known, dataset.types_guessed, notes)
    unseen = [int(code) for code in distinct(values) if math.isnan(codes[int(code)])]
    for code, at in enumerate(unseen, start=len(known.labels)):
        codes[at] = code
    labels = known.labels + tuple(given.labels[at] for at in unseen)
    return replace(known, labels=labels), looked_up(values, codes)


def _known_codes(
    labels: Sequence[str], known: Attribute, any_case: bool, notes: list[str]
) -> list[float]:
    """Each label's code, NaN if it has none. 1.0 is the label 1; spreadsheets turn true to TRUE;
    files for C4.5 may end a row with a full stop; databases write true and yes as 1."""
    truths = {TRUTHS.get(folded(label)) for label in known.labels}
    is_switch = any_case and len(known.labels) == 2 and truths == {0, 1}

    def key(label: str) -> str | float:
        number = TRUTHS.get(folded(label), number_in(label)) if is_switch else number_in(label)
        if math.isnan(number) or abs(number) >= 2**53:
            return folded(label).removesuffix(".") if any_case else label
        return number

    exact = {label: code for code, label in enumerate(known.labels)}
    alike: dict[str | float, float] = {}
    for code, label in enumerate(known.labels):
        alike[key(label)] = math.nan if key(label) in alike else code
    codes = [
        exact[label] if label in exact else alike.get(key(label), math.nan) for label in labels
    ]
    if respelt := [
        f"{label} as {known.labels[int(code)]}"
        for label, code in zip(labels, codes, strict=True)
        if label not in exact and not math.isnan(code)
    ]:
        notes.append(f"In '{known.name}', read {listed(respelt)}, as in the training data.")
    return codes


def _without_unseen(
    attribute: Attribute, codes: np.ndarray, known_count: int, notes: list[str], warnings: list[str]
) -> np.ndarray:
    unseen = codes >= known_count
    if unseen.any():
        (warnings if unseen.mean() > 0.5 else notes).append(
            f"'{attribute.name}' has labels that the training data lacks, taken as missing in "
            f"{counted(unseen.sum(), 'row')}: {listed(attribute.labels[known_count:])}."
        )
    return np.where(unseen, np.nan, codes)
