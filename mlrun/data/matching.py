"""Fitting new rows to the columns and labels that a model was trained on."""

import math
from collections.abc import Mapping, Sequence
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
    ids: Mapping[str, np.ndarray]
    """Those of the schema's identifier columns that the rows have, as text."""


def match_rows(
    dataset: Dataset, schema: Schema, needs_class: bool = False, drift: Drift | None = None
) -> MatchedRows:
    """The predictors, class and identifiers of a data set. For one chunk of it, the `drift` of
    its predictors is counted there, and gives no warning here."""
    dataset = settled(dataset, is_trained=True)
    matcher, target, outcomes = _Matcher(dataset, schema), schema.target, None
    with located(dataset.origin):
        features, unseen_counts = matcher.features()
        matcher.check_units()
        if needs_class or target.name in matcher.places:
            matcher.require([target.name], "class column")
            target, outcomes = matcher.converted(target)
    counter = drift or Drift(schema)
    counter.add(features, unseen_counts)
    warnings = matcher.warnings + ([] if drift else counter.warnings())
    warnings += new_class_warnings(target, schema.target)
    ids = {name: matcher.places[name] for name in schema.ids if name in matcher.places}
    dataset = replace(dataset, notes=tuple(matcher.notes), warnings=tuple(warnings))
    return MatchedRows(dataset, features, target, outcomes, dataset.identifiers(ids))


def new_class_warnings(target: Attribute, trained: Attribute) -> list[str]:
    if not (unseen := target.labels[len(trained.labels) :]):
        return []
    return [
        f"The class '{target.name}' has labels that the training data lacks: "
        f"{listed(unseen)}. No prediction for their rows can be right."
    ]


class _Matcher:
    def __init__(self, dataset: Dataset, schema: Schema) -> None:
        self.dataset, self.schema, self.table = dataset, schema, dataset.table
        self.notes, self.warnings = list(dataset.notes), list(dataset.warnings)
        self.names = [each.name for each in dataset.attributes]
        wanted = [schema.target.name, *schema.ids, *(each.name for each in schema.attributes)]
        wanted = list(dict.fromkeys(wanted))
        found = zip(wanted, namesakes(wanted, self.names), strict=True)
        self.places = {name: at for name, at in found if at is not None}
        """Where in `table` the schema's columns are."""
        if absent := [name for name in schema.optional if name not in self.places]:
            self.places |= {name: at for at, name in enumerate(absent, len(self.names))}
            gaps = np.full((len(dataset), len(absent)), np.nan)
            self.table = side_by_side([self.table, Table(list(map(Attribute, absent)), gaps)])

    def require(self, names: list[str], noun: str) -> None:
        if absent := [name for name in names if name not in self.places]:
            suggestion = did_you_mean(absent[0], set(self.names) - set(self.places))
            quoted = listed(f"'{name}'" for name in absent)
            subject = f"{noun} {quoted} is" if len(absent) == 1 else f"{noun}s {quoted} are"
            raise MlrunError(
                f"the {subject} in the training data, but not here.{suggestion}",
                f"The columns here are: {listed(self.names)}.",
            )

    def features(self) -> tuple[Table, np.ndarray]:
        """The schema's features, with their labels' codes. An unseen label becomes missing, and
        each column's are counted. A string attribute keeps the texts of the new rows."""
        attributes = list(self.schema.features)
        self.require([each.name for each in attributes], "column")
        table = self.table.select([self.places[each.name] for each in attributes])
        unseen_counts, changed = np.zeros(len(attributes), int), {}
        for at, (known, given) in enumerate(zip(attributes, table.attributes, strict=True)):
            if known.is_unstructured and known.type == given.type:
                attributes[at] = replace(given, name=known.name)
            elif (given.type, given.labels) != (known.type, known.labels):
                attributes[at], changed[at] = self.converted(known)
                if known.is_nominal:
                    unseen = attributes[at].labels[len(known.labels) :]
                    attributes[at] = replace(known, unseen_labels=unseen)
                    unseen_counts[at] = np.count_nonzero(changed[at] >= len(known.labels))
                    changed[at] = with_unseen_hidden(changed[at], len(known.labels))
                    self._remark_on_unseen(attributes[at], unseen_counts[at])
        return with_columns(table, attributes, changed), unseen_counts

    def check_units(self) -> None:
        plans = self.schema.plan, self.dataset.plan
        have_units = all(plan.is_guessed for plan in plans)
        trained, given = ({each.name: each.unit for each in plan.columns} for plan in plans)
        for known, profile in zip(self.schema.attributes, self.schema.profiles, strict=True):
            at = self.places.get(known.name, len(self.names))
            if at < len(self.names) and self.table.attributes[at].type == known.type:
                units = trained.get(known.name, ""), given.get(self.names[at], "")
                units = units if have_units else ("", "")
                if known.type == "date" or any(units):
                    check_unit(known, profile, units, self.table.column(at))

    def converted(self, known: Attribute) -> Column:
        """Its column in the known type; unseen labels follow the known ones."""
        position = self.places[known.name]
        given, values = self.table.attributes[position], self.table.column(position)
        if given.type != known.type and not np.isnan(values).all():
            types = given.type, known.type
            if "picture" in types or ("date" in types and known.is_numeric):
                raise MlrunError(
                    f"the column '{known.name}' is {given.type} here, but {known.type} in the "
                    "training data."
                )
            if known.is_numeric:
                _, values = as_numeric(given, values, "It is numeric in the training data.")
        if known.is_numeric:
            return known, values
        given, values = as_nominal(given, values)
        if known.is_unstructured:
            return replace(known, labels=given.labels), values
        codes = self._known_codes(given.labels, known)
        used = distinct(values).astype(np.intp)
        unseen = used[np.isnan(codes[used])]
        codes[unseen] = len(known.labels) + np.arange(len(unseen))
        labels = known.labels + tuple(given.labels[at] for at in unseen.tolist())
        return replace(known, labels=labels), looked_up(values, codes)

    def _known_codes(self, labels: Sequence[str], known: Attribute) -> np.ndarray:
        """Each label's code, NaN if it has none."""
        codes: dict[str, float] = {label: code for code, label in enumerate(known.labels)}
        others = [label for label in labels if label not in codes]
        if others and (respelt := _respelt(others, known.labels, self.dataset.types_guessed)):
            codes |= {label: codes[trained] for label, trained in respelt.items()}
            pairs = listed(f"{label} as {trained}" for label, trained in respelt.items())
            self.notes.append(f"In '{known.name}', read {pairs}, as in the training data.")
        return np.array([codes.get(label, math.nan) for label in labels], np.float64)

    def _remark_on_unseen(self, attribute: Attribute, rows: int) -> None:
        if rows:
            (self.warnings if 2 * rows > len(self.table) else self.notes).append(
                f"'{attribute.name}' has labels that the training data lacks, taken as missing in "
                f"{counted(rows, 'row')}: {listed(attribute.unseen_labels)}. "
                "Only the filter hierarchy can use them."
            )


def _respelt(labels: list[str], known: Sequence[str], any_case: bool) -> dict[str, str]:
    """The labels that are another spelling of just one known label. 1.0 is the label 1;
    spreadsheets turn true to TRUE; files for C4.5 may end a row with a full stop; databases write
    true and yes as 1."""
    is_switch = any_case and len(known) == 2 and set(map(TRUTHS.get, map(folded, known))) == {0, 1}

    def key(label: str) -> str | float:
        number = TRUTHS.get(folded(label), number_in(label)) if is_switch else number_in(label)
        if math.isnan(number) or abs(number) >= 2**53:
            return folded(label).removesuffix(".") if any_case else label
        return number

    by_key: dict[str | float, str | None] = {}
    for label, its_key in zip(known, map(key, known), strict=True):
        by_key[its_key] = None if its_key in by_key else label
    return {label: found for label in labels if (found := by_key.get(key(label))) is not None}
