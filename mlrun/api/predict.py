"""`mlrun.predict`."""

import warnings
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.analysis.options import PredictOptions
from mlrun.api.outputs import check_unused
from mlrun.api.saved_models import ModelSource, trained_model
from mlrun.api.settings import ALREADY_TRAINED, Settings
from mlrun.data.checks.drift import Drift
from mlrun.data.load import read_in_chunks
from mlrun.data.matching import MatchedRows, match_rows
from mlrun.data.read_options import ReadOptions
from mlrun.data.writers.csv import csv_pieces
from mlrun.reports.prediction_table import as_frame, predicted_columns, reason_columns, scale_note
from mlrun.saving.trained import damage_reported
from mlrun.spec.component import components_in
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_csv_name, write_text
from mlrun.support.threads import thread_map, using_jobs
from mlrun.validation.run_options import RunOptions

if TYPE_CHECKING:
    import pandas as pd

    from mlrun.analysis.contributions.reasons import Reasoner

_MOST_REMARKS = 20
_MOST_PROBABILITIES = 4_000_000
_MOST_ROWS_IN_A_PART = 50_000


class Predictor:
    """Predictions chunk by chunk, so that memory does not grow with the rows."""

    def __init__(
        self, model: ModelSource, data: Any, output: PathLike | None = None, **settings: Any
    ) -> None:
        check_unused([output], model, data, settings)
        check_csv_name(output)
        given = Settings(settings)
        self._reading, self._run = given.take(ReadOptions), given.take(RunOptions)
        options = given.take(PredictOptions)
        self._id, self._reasons = options.id, options.reasons or 0
        given.refuse_rest(ALREADY_TRAINED)
        self.trained, self._data = trained_model(model), data
        self.remarks: dict[str, str] = {}
        """What reading has noted so far, each with its kind: Note or Warning."""
        self.left_out: Collection[int] = ()
        """The lines, or the rows of a DataFrame from 1, that are totals or remarks."""

    def chunks(self) -> Iterator[dict[str, Any]]:
        schema, done = self.trained.schema, 0
        schema = schema if self._id is None else replace(schema, ids=(self._id,))
        drift = Drift(schema)
        with using_jobs(self._run.jobs):
            for chunk in read_in_chunks(self._data, self._reading, schema):
                rows, self.left_out = match_rows(chunk, schema, drift=drift), chunk.plan.leave_out
                if self._id is not None and not rows.ids:
                    raise MlrunError(f"there is no column '{self._id}'.", where=chunk.origin)
                yield from self._answers(rows, done)
                done += len(chunk)
                if len(self.remarks) < _MOST_REMARKS:
                    self.remarks |= dict.fromkeys(rows.dataset.notes, "Note")
                    self.remarks |= dict.fromkeys(rows.dataset.warnings, "Warning")
        self.remarks |= dict.fromkeys(drift.warnings(), "Warning")

    def _answers(self, rows: MatchedRows, done: int) -> Iterator[dict[str, Any]]:
        """A chunk in parts, which go to threads. With many classes, its probabilities would far
        outweigh it."""
        trained, count = self.trained, len(rows.features)
        step = _MOST_PROBABILITIES // (trained.baseline.size + 4 * self._reasons) + 1
        # IBk's ranges widen from row to row, and would start afresh in each part.
        if not any(getattr(each, "widens", False) for each in components_in(trained.learner)):
            step = min(step, _MOST_ROWS_IN_A_PART)
        reasoner = self._reasoner if self._reasons else None

        def answered(start: int) -> dict[str, Any]:
            part = np.arange(start, min(start + step, count))
            features = rows.features if count <= step else rows.features.take(part)
            # Without rows, a made-up one shows which columns the answers have.
            asked = features if count else trained.background_rows.take([0])
            answers, reasons = trained.answer(asked).take(slice(len(part))), {}
            if reasoner:
                with damage_reported(trained.origin):
                    reasons = reason_columns(reasoner.reasons(features, answers, self._reasons))
            return predicted_columns(trained.schema.target, rows, part, answers, reasons, done)

        return thread_map(answered, range(0, max(count, 1), step))

    @cached_property
    def _reasoner(self) -> "Reasoner":
        from mlrun.analysis.contributions.reasons import Reasoner

        with damage_reported(self.trained.origin):
            reasoner = Reasoner(self.trained, self.trained.background_rows)
        self.remarks[scale_note(self.trained.schema.target, reasoner.is_sampled)] = "Note"
        return reasoner

    def csv(self) -> Iterator[str]:
        for number, columns in enumerate(self.chunks()):
            yield from csv_pieces(columns, header=number == 0)


def predict(
    model: ModelSource, data: Any, output: PathLike | None = None, **settings: Any
) -> "pd.DataFrame | None":
    """Each row's prediction and probabilities: as a DataFrame, which has the index of a DataFrame
    given as data, or streamed to a CSV file. Doubts about the rows are Python warnings."""
    predictor, table = Predictor(model, data, output, **settings), None
    if output is None:
        table = _as_frame(predictor, data)
    else:
        write_text(output, predictor.csv())
    for remark, kind in predictor.remarks.items():
        if kind == "Warning":
            warnings.warn(remark, stacklevel=2)
    return table


def _as_frame(predictor: Predictor, data: Any) -> "pd.DataFrame":
    import pandas as pd

    chunks = list(predictor.chunks())
    columns = {name: np.concatenate([each[name] for each in chunks]) for name in chunks[0]}
    table = as_frame(columns, predictor.trained.schema.target)
    if isinstance(data, pd.DataFrame):
        table.index = data.index.delete([row - 1 for row in predictor.left_out])
    return table
