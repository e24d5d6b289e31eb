"""`mlrun.load_model`."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlrun.api.predict import predict
from mlrun.api.saved_models import ModelSource
from mlrun.api.show import show
from mlrun.data.matching import match_rows
from mlrun.data.single_row import RowReader
from mlrun.reports.model import ModelReport
from mlrun.reports.prediction_table import as_frame, predicted_columns
from mlrun.support.errors import MlrunError


class LoadedModel(ModelReport):
    """A trained model that stays in memory, to answer many calls. Every function that takes a
    model takes this too."""

    def __repr__(self) -> str:
        return f"<Model of {self.trained.schema.target.name}: {self.trained.learner}>"

    def predict(self, rows: Any, **settings: Any) -> pd.DataFrame:
        """What `mlrun.predict` gives, with the same settings, such as `reasons=3`.

        The rows are a DataFrame, a list of mappings from column names to values, one such mapping,
        or a mapping from names to lists."""
        if isinstance(rows, Mapping):
            is_table = bool(rows) and all(map(pd.api.types.is_list_like, rows.values()))
            rows = _frame_of(rows) if is_table else [rows]
        elif isinstance(rows, pd.Series):
            rows = [rows.to_dict()]
        if isinstance(rows, list | tuple):
            _check_mappings(rows)
            if len(rows) == 1 and not settings:
                return self._predict_one(rows[0])
            names = None if rows else [each.name for each in self.trained.schema.features]
            rows = pd.DataFrame(list(map(dict, rows)), columns=names)
        elif isinstance(rows, pd.DataFrame) and not settings and (row := _only_row(rows)):
            table = self._predict_one(row)
            table.index = rows.index
            return table
        return predict(self, rows, **settings)

    @cached_property
    def _reader(self) -> RowReader:
        return RowReader(self.trained.schema)

    def _predict_one(self, row: Mapping[str, Any]) -> pd.DataFrame:
        schema = self.trained.schema
        rows = match_rows(self._reader.read(row), schema)
        answers = self.trained.answer(rows.features)
        for warning in rows.dataset.warnings:
            warnings.warn(warning, stacklevel=3)
        columns = predicted_columns(schema.target, rows, np.arange(1), answers, {})
        return as_frame(columns, schema.target)


def load_model(model: ModelSource) -> LoadedModel:
    """Read a model file once; `.predict(rows)` then answers from memory."""
    shown = show(model)
    return LoadedModel(shown.trained, shown.file)


def _frame_of(columns: Mapping[str, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(dict(columns))
    except (TypeError, ValueError) as error:
        raise MlrunError(f"these columns make no table: {error}.") from None


def _check_mappings(rows: Sequence[Any]) -> None:
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, Mapping):
            raise MlrunError(
                f"row {number} is of type {type(row).__name__}, and so has no column names.",
                "Give each row as a mapping, such as {'age': 45}, or all as a DataFrame.",
            )


def _only_row(frame: pd.DataFrame) -> dict[str, Any] | None:
    """None also where Python objects would not say the same: a short float would gain digits,
    and only a plain index is simply one more column, if it has a name."""
    index = frame.index
    if (
        len(frame) != 1
        or isinstance(index, pd.MultiIndex | pd.DatetimeIndex | pd.PeriodIndex)
        or not frame.columns.is_unique
        or any(each.kind == "f" and each.itemsize < 8 for each in (index.dtype, *frame.dtypes))
    ):
        return None
    row = dict(zip(frame.columns.tolist(), frame.to_numpy(object)[0], strict=True))
    return row if index.name is None else {index.name: index[0]} | row
