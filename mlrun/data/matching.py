"""Fitting new rows to the columns and labels that a model was trained on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.checks.drift import Drift
from mlrun.data.checks.units import check_unit
from mlrun.data.columns import folded, namesakes
from mlrun.data.dataset import Dataset
from mlrun.data.doubts import settled
from mlrun.data.reading.schema import Schema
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
from mlrun.data.table import Table, side_by_side
from mlrun.data.unseen_labels import with_unseen_hidden
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.text import counted, listed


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


def match_rows(
    dataset: Dataset, schema: Schema, needs_class: bool = False, drift: Drift | None = None
) -> MatchedRows:
    """The predictors, class and identifiers of a data set. For one chunk of it, the `drift` of
    its predictors is counted there, and gives no warning here."""
    dataset = settled(dataset, is_trained=True)
    notes, warnings = list(dataset.notes), list(dataset.warnings)
    wanted = [schema.target.name, *schema.ids, *(each.name for each in schema.features)]
    position, *others = namesakes(wanted, [each.name for each in dataset.attributes])
    target, outcomes = schema.target, None
    with located(dataset.origin):
        features, unseen_counts = _features(dataset, schema, notes, warnings)
        _check_units(dataset, schema)
        if position is not None:
            target, outcomes = _converted(dataset, position, schema.target, notes)
        elif needs_class:
            raise _absent([target.name], dataset, wanted, "class column")
    counter = drift or Drift(schema)
    counter.add(features, unseen_counts)
    warnings += [] if drift else counter.warnings()
    warnings += new_class_warnings(target, schema.target)
    ids = dict(dataset.row_names) | {
        name: as_texts(dataset.attributes[at], dataset.table.column(at))
        for name, at in zip(schema.ids, others, strict=False)
        if at is not None
    }
    dataset = replace(dataset, notes=tuple(notes), warnings=tuple(warnings))
    return MatchedRows(dataset, features, target, outcomes, ids)


def new_class_warnings(target: Attribute, trained: Attribute) -> list[str]:
    if not (unseen := target.labels[len(trained.labels) :]):
        return []
    return [
        f"The class '{target.name}' has labels that the training data lacks: "
        f"{listed(unseen)}. No prediction for their rows can be right."
    ]


def _with_optional_columns(dataset: Dataset, schema: Schema) -> Dataset:
    """Those that the rows lack are added, empty."""
    found = namesakes(schema.optional, [attribute.name for attribute in dataset.attributes])
    absent = [
        Attribute(name) for name, at in zip(schema.optional, found, strict=True) if at is None
    ]
    if not absent:
        return dataset
    empty = Table(absent, np.full((len(dataset.table), len(absent)), np.nan))
    return replace(dataset, table=side_by_side([dataset.table, empty]))


def _features(
    dataset: Dataset, schema: Schema, notes: list[str], warnings: list[str]
) -> tuple[Table, np.ndarray]:
    """The schema's features, found by name, with their labels' codes. An unseen label becomes
    missing, and is counted. A string attribute keeps the texts of `dataset`."""
    dataset, attributes = _with_optional_columns(dataset, schema), schema.features
    wanted = [attribute.name for attribute in attributes]
    found = namesakes(wanted, [attribute.name for attribute in dataset.attributes])
    if absent := [name for name, at in zip(wanted, found, strict=True) if at is None]:
        raise _absent(absent, dataset, wanted, "column")
    positions = [at for at in found if at is not None]
    matched, unseen = list(attributes), np.zeros(len(attributes), int)
    changed: dict[int, np.ndarray] = {}
    for column, (known, at) in enumerate(zip(attributes, positions, strict=True)):
        given = dataset.attributes[at]
        if known.is_unstructured and known.type == given.type:
            matched[column] = replace(given, name=known.name)
        elif (given.type, given.labels) != (known.type, known.labels):
            attribute, values = _converted(dataset, at, known, notes)
            if known.is_nominal:
                unseen[column] = np.count_nonzero(values >= len(known.labels))
                values = _without_unseen(attribute, values, len(known.labels), notes, warnings)
                matched[column] = replace(
                    known, unseen_labels=attribute.labels[len(known.labels) :]
                )
            else:
                matched[column] = attribute
            changed[column] = values
    return with_columns(dataset.table.select(positions), matched, changed), unseen


def _check_units(dataset: Dataset, schema: Schema) -> None:
    names = [attribute.name for attribute in dataset.attributes]
    plans = schema.plan, dataset.plan
    trained, given = ({each.name: each.unit for each in plan.columns} for plan in plans)
    places = namesakes([each.name for each in schema.attributes], names)
    for known, at in zip(schema.attributes, places, strict=True):
        if at is not None and dataset.attributes[at].type == known.type:
            units = trained.get(known.name, ""), given.get(names[at], "")
            units = units if all(plan.is_guessed for plan in plans) else ("", "")
            if known.type == "date" or any(units):
                check_unit(known, schema.profile_of[known.name], units, dataset.table.column(at))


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
    if (given.type == "picture") != (known.type == "picture") and not np.isnan(values).all():
        raise _other_type(given, known)
    if known.is_numeric:
        if given.type == known.type or np.isnan(values).all():
            return known, values
        if known.type == "date" or given.type == "date":
            raise _other_type(given, known)
        return known, as_numeric(given, values, "It is numeric in the training data.")[1]
    given, values = as_nominal(given, values)
    if known.is_unstructured:
        return replace(known, labels=given.labels), values
    codes = _known_codes(given.labels, known, dataset.types_guessed, notes)
    unseen = [int(code) for code in distinct(values) if math.isnan(codes[int(code)])]
    for code, at in enumerate(unseen, start=len(known.labels)):
        codes[at] = code
    labels = known.labels + tuple(given.labels[at] for at in unseen)
    return replace(known, labels=labels), looked_up(values, codes)


def _other_type(given: Attribute, known: Attribute) -> MlrunError:
    return MlrunError(
        f"the column '{known.name}' is {given.type} here, but {known.type} in the training data."
    )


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
            f"{counted(unseen.sum(), 'row')}: {listed(attribute.labels[known_count:])}. "
            "Only the filter hierarchy can use them."
        )
    return with_unseen_hidden(codes, known_count)
