"""Single rows: the worst mistakes, and why one row gets its prediction."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mlrun.data.background import background_of
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner, Model, fit_model
from mlrun.validation.predictions import Predictions


class DescribedModel(NamedTuple):
    model: Model
    description: str
    """Which model it is, and whether it has seen the row."""
    background: Table


def worst_mistakes(predictions: Predictions, most: int) -> Predictions:
    """The wrong answers with the highest probability, or the largest errors; each row once."""
    scored = predictions.scored()
    wrong = scored.take(scored.decisions != scored.outcomes)
    if wrong.kind == "classification":
        right = wrong.predicted[np.arange(len(wrong)), wrong.outcomes.astype(np.intp)]
        order = np.lexsort((wrong.rows, right, -wrong.answers.confidence))
    else:
        order = np.lexsort((wrong.rows, -np.abs(wrong.predicted / 2 - wrong.outcomes / 2)))
    first = np.unique(wrong.rows[order], return_index=True)[1]
    return wrong.take(order[np.sort(first)[:most]])


def find_row(number: int | None, id: str | None, ids: Mapping[str, np.ndarray], count: int) -> int:
    """The position of the row with this number, from 1, or else with this identifier."""
    if number is not None:
        if number > count:
            raise MlrunError(f"there is no row {number}; the data has {counted(count, 'row')}.")
        return number - 1
    if not ids:
        raise MlrunError("the data has no identifier column.", "Name one with --id, or use --row.")
    found = np.flatnonzero(np.any([cells == id for cells in ids.values()], axis=0))
    if len(found) != 1:
        raise MlrunError(
            f"{counted(len(found), 'row has', 'rows have')} the identifier '{id}'.",
            f"Pick one with --row: {listed(found + 1)}."
            if len(found)
            else f"Identifiers are read from: {listed(ids)}.",
        )
    return int(found[0])


def model_without_row(learner: Learner, setup: Setup, row: int) -> DescribedModel:
    """The model that the validation tests the row with; where it has none, one of the rest."""
    task = setup.problem.task
    for number, split in enumerate(setup.splits(), start=1):
        if row in split.test_rows:
            train, seed = split.train, split.seed
            which = f"The model of split {number}"
            break
    else:
        others = np.arange(len(task)) != row
        others = others if task.groups is None else task.groups != task.groups[row]
        seed, which = setup.seed, "No split tests this row. A model of the rest"
        if task.times is not None:
            earlier = task.is_counted & (task.times < task.times[row])
            if earlier.any():
                others, which = others & earlier, "No split tests this row. A model of earlier ones"
        train = task.take(others)
    apart = "of another file" if setup.test else "without this one"
    description = f"{which}, trained on {counted(len(train), 'row')} {apart}."
    return DescribedModel(fit_model(learner, train, seed), description, background_of(train))


def tree_within(model: object) -> str:
    """The DOT text of a tree, which filters or other wrappers may hold."""
    while not hasattr(model, "dot"):
        model = getattr(model, "model", None)
        if model is None:
            raise MlrunError(
                "--dot needs a model that is a single tree.",
                "Use c45, J48, id3, stump or regression-tree.",
            )
    return model.dot()
