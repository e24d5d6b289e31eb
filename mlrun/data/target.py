"""Deciding whether the class column holds labels or quantities."""

import numpy as np

from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import Column, as_nominal, as_numeric, distinct, in_natural_order
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

MOST_INTEGER_CLASSES = 10
MOST_INTEGER_CLASSES_IF_NAMED = 100
MOST_CLASSES = 10_000
_ROWS_FOR_EACH_CLASS = 3
_ROWS_TO_DOUBT_DISTINCT_LABELS = 10
_CLASS_WORDS = {"class", "label", "category", "species", "type", "digit", "letter"}
_CLASS_NAMES = {"class", "label", "target", "outcome", "diagnosis", "survived", "churn"}
_OTHER_CLASS = "Name the column to predict with --class."


def target_column(dataset: Dataset, position: int, task: str | None) -> tuple[Column, list[str]]:
    """The class in the type that the task needs, and a note if its values decided the task."""
    attribute, values = dataset.attributes[position], dataset.table.column(position)
    name = attribute.name
    if np.isnan(values).all():
        raise MlrunError(f"the class '{name}' is missing in every row.", _OTHER_CLASS)
    if attribute.type == "picture":
        raise MlrunError(
            f"the class '{name}' holds pictures.",
            f"{_OTHER_CLASS} A folder of pictures needs a folder for each class.",
        )
    if task == "regression":
        if attribute.is_numeric:
            return (attribute, values), []
        return as_numeric(attribute, values, "--task regression needs a class of numbers."), []
    if task == "classification":
        column = as_nominal(attribute, values)
        if (count := len(column[0].labels)) > MOST_CLASSES:
            raise MlrunError(
                f"the class '{name}' has {count:,} different values, and the limit for "
                f"classification is {MOST_CLASSES:,}.",
                _OTHER_CLASS,
            )
        is_unordered = dataset.is_guessed(position) and not attribute.is_numeric
        return in_natural_order(*column) if is_unordered else column, []
    if attribute.type == "string":
        raise MlrunError(
            f"the class '{name}' is free text.",
            f"{_OTHER_CLASS} --task classification takes each text as a label.",
        )
    if not dataset.is_guessed(position) or attribute.type == "date":
        return (attribute, values), []
    if attribute.is_nominal:
        if len(attribute.labels) == len(values) >= _ROWS_TO_DOUBT_DISTINCT_LABELS:
            raise MlrunError(
                f"the class '{name}' has another label in every row "
                f"({listed(attribute.labels, 3)}), so nothing can be learnt.",
                _OTHER_CLASS,
            )
        return target_column(dataset, position, "classification")
    return _guessed_from_numbers((attribute, values))


def likelier_class_notes(dataset: Dataset, position: int) -> list[str]:
    """For a class that nobody chose, a hint if another column looks more like one."""
    attributes = dataset.attributes
    if not dataset.types_guessed:
        return []
    likely = [each for each in attributes if each.name.casefold() in _CLASS_NAMES]
    if attributes[0].name == "column1" and all(each.is_numeric for each in attributes[1:]):
        likely = [each for each in attributes[:1] if 2 * len(each.labels) in range(4, len(dataset))]
    if not likely or attributes[position] in likely:
        return []
    return [
        f"The class is the last column, '{attributes[position].name}'. If '{likely[0].name}' is "
        "the one to predict, name it with --class."
    ]


def _guessed_from_numbers(column: Column) -> tuple[Column, list[str]]:
    attribute, values = column
    levels = distinct(values)
    if (levels % 1).any():
        return column, []
    is_named = not _CLASS_WORDS.isdisjoint(name_words(attribute.name)[-1:])
    few = MOST_INTEGER_CLASSES_IF_NAMED if is_named else MOST_INTEGER_CLASSES
    known = np.count_nonzero(~np.isnan(values))
    holds = f"The class '{attribute.name}' holds {counted(len(levels), 'different whole number')}"
    if len(levels) > max(2, min(few, known / _ROWS_FOR_EACH_CLASS)):
        note = f"{holds}, so this is a regression; --task classification takes them as labels."
        return column, [note] * (len(levels) <= MOST_INTEGER_CLASSES_IF_NAMED)
    column = as_nominal(attribute, values)
    return column, [
        f"{holds} ({listed(column[0].labels)}), so this is a classification; "
        "--task regression takes them as quantities."
    ]
