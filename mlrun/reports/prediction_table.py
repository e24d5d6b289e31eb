"""Predictions as columns, for `evaluate --predictions` and `predict`."""

import re
from collections.abc import Mapping
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import as_texts
from mlrun.validation.answers import Answers

if TYPE_CHECKING:
    import pandas as pd

    from mlrun.analysis.contributions.reasons import Reasons
    from mlrun.data.matching import MatchedRows
    from mlrun.validation.evaluation import Evaluation


def held_out_columns(evaluation: "Evaluation") -> dict[str, Any]:
    """In the data's own row order; a row that was tested several times has a line for each."""
    held_out = evaluation.held_out
    ordered = held_out.take(np.argsort(held_out.rows, kind="stable"))
    repeats = getattr(evaluation.setup.scheme, "repeats", 1)
    repeat, fold = np.divmod(ordered.splits, held_out.split_count // repeats)
    problem, tested = evaluation.setup.problem, evaluation.setup.tested
    carried = filter(None, map(tested.column, (problem.group, problem.time)))
    texts = dict(tested.ids) | {
        attribute.name: as_texts(attribute, cells) for attribute, cells in carried
    }
    ids = {name: cells[ordered.rows] for name, cells in texts.items()}
    splits = {"repeat": repeat + 1, "fold": fold + 1} if repeats > 1 else {"fold": fold + 1}
    actual = {"actual": decoded_target(ordered.target, ordered.outcomes)}
    answers = answer_columns(ordered.target, ordered.answers)
    return with_row_ids(ordered.rows, ids, splits | actual | answers)


def predicted_columns(
    target: Attribute,
    rows: "MatchedRows",
    part: np.ndarray,
    answers: Answers,
    further: Mapping[str, Any],
    rows_before: int = 0,
) -> dict[str, Any]:
    """What `predict` gives for the rows at the positions `part`."""
    columns = answer_columns(target, answers) | dict(further)
    if rows.outcomes is not None:
        columns = {"actual": decoded_target(rows.target, rows.outcomes[part]), **columns}
    ids = {name: texts[part] for name, texts in rows.ids.items()}
    return with_row_ids(rows_before + part, ids, columns)


def reason_columns(reasons: "Reasons") -> dict[str, Any]:
    columns = {"baseline": reasons.baseline}
    for at in range(reasons.names.shape[1]):
        columns[f"reason_{at + 1}"] = reasons.names[:, at]
        columns[f"contribution_{at + 1}"] = reasons.contributions[:, at]
    return columns | {"other_contributions": reasons.others}


def contribution_scale(target: Attribute) -> str:
    """What a row's baseline and contributions add up to."""
    if target.is_nominal:
        return "the probability of the predicted class"
    unit = "milliseconds since 1970" if target.type == "date" else "its own units"
    return f"the predicted '{target.name}', in {unit}"


def scale_note(target: Attribute, is_sampled: bool) -> str:
    sampled = " They are estimated by sampling." * is_sampled
    return f"The baseline and the contributions add up to {contribution_scale(target)}.{sampled}"


def answer_columns(target: Attribute, answers: Answers) -> dict[str, Any]:
    predicted = answers.predicted
    columns = {"predicted": decoded_target(target, answers.decisions)}
    if answers.intervals is not None:
        columns |= _interval_columns(target, answers.intervals)
    return columns | {f"p_{label}": predicted[:, at] for at, label in enumerate(target.labels)}


def _interval_columns(target: Attribute, intervals: np.ndarray) -> dict[str, Any]:
    if not target.is_nominal:
        lower, upper = intervals.T
        return {"lower": decoded_target(target, lower), "upper": decoded_target(target, upper)}
    sets, positions = np.unique(intervals, axis=0, return_inverse=True)
    texts = ["|".join(compress(target.labels, each)) for each in sets]
    return {"labels": np.array(texts, dtype=object)[positions.ravel()]}


def with_row_ids(
    rows: np.ndarray, ids: Mapping[str, np.ndarray], columns: Mapping[str, Any]
) -> dict[str, Any]:
    """Puts the row number, from 1, and the identifiers before the columns."""
    taken = {"row", *columns}
    renamed = {f"{name}_id" if name in taken else name: cells for name, cells in ids.items()}
    return {"row": rows + 1, **renamed, **columns}


def as_frame(columns: Mapping[str, Any], target: Attribute) -> "pd.DataFrame":
    """Classes that are whole numbers or truth values have that type, as in the user's own frame."""
    import pandas as pd

    columns = dict(columns)
    if target.labels and not any(isinstance(_python_value(each), str) for each in target.labels):
        for name in {"actual", "predicted"} & set(columns):
            values = {label: _python_value(label) for label in set(columns[name]) - {None}}
            columns[name] = [values.get(label, np.nan) for label in columns[name]]
    return pd.DataFrame(columns)


def _python_value(label: str) -> int | str:
    if re.fullmatch(r"0|-?[1-9]\d*", label):
        return int(label)
    return {"True": True, "False": False}.get(label, label)


def decoded_target(target: Attribute, cells: np.ndarray) -> np.ndarray:
    """Class values as the data has them: labels, dates or numbers."""
    if target.type == "date":
        return as_texts(target, cells)
    if not target.is_nominal:
        return cells
    codes = np.where(np.isnan(cells), -1, cells).astype(np.intp)
    return np.array([*target.labels, None], dtype=object)[codes]
