"""A fit and its predictions as numbers and bytes, which is how a store keeps them."""

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.support.errors import MlrunError
from mlrun.validation.answers import Answers
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run

_HAS_INTERVALS = "has_intervals"


class Truth(NamedTuple):
    """What is kept of a data set: enough to score predictions."""

    target: Attribute
    outcomes: np.ndarray
    weights: np.ndarray


class Record(NamedTuple):
    training_size: float
    training_seconds: float
    testing_seconds: float
    size: float | None
    facts: str
    tested: int
    arrays: bytes
    """Packed with zlib: the test rows' positions, their predictions, ZeroR's, the classes
    that a decision rule chose, if there is one, and the intervals, if `facts` says so."""


def record_of(run: Run, compression: int) -> Record:
    held_out, facts = run.predictions, dict(run.facts)
    if held_out.predicted.shape != (len(held_out), *held_out.baselines.shape[1:]):
        raise MlrunError(f"its predictions have the wrong shape, {held_out.predicted.shape}.")
    size = facts.pop("size", None)
    intervals = held_out.answers.intervals
    if intervals is not None:
        facts[_HAS_INTERVALS] = True
    arrays = (
        held_out.rows.astype("<u4").tobytes(),
        np.asarray(held_out.predicted, "<f8").tobytes(),
        np.asarray(held_out.baselines, "<f8").tobytes(),
        b"" if held_out.answers.chosen is None else held_out.decisions.astype("<u4").tobytes(),
        b""
        if intervals is None
        else intervals.astype(_interval_form(held_out.target)[0]).tobytes(),
    )
    return Record(
        float(run.training_size),
        run.training_seconds,
        run.testing_seconds,
        None if size is None else float(size),
        json.dumps(facts, default=float) if facts else "{}",
        len(held_out),
        zlib.compress(b"".join(arrays), compression),
    )


def pooled_predictions(records: Sequence[Record], truth: Truth) -> Predictions:
    """The inverse of recording: the predictions, each record being one split."""
    width = len(truth.target.labels) or 1
    parts: tuple[list[bytes], ...] = [], [], []
    choices, entries = [], 0
    intervals: list[np.ndarray | None] = []
    element, columns = _interval_form(truth.target)
    for record in records:
        rows_end, predicted_end = 4 * record.tested, (4 + 8 * width) * record.tested
        most = predicted_end + 8 * width * max(record.tested, 1)
        has_intervals = f'"{_HAS_INTERVALS}": true' in record.facts
        tail = has_intervals * record.tested * columns * element.itemsize
        raw = zlib.decompressobj().decompress(record.arrays, most + rows_end + tail + 1)
        raw, last = raw[: len(raw) - tail], raw[len(raw) - tail :]
        intervals.append(np.frombuffer(last, element).reshape(-1, columns) if tail else None)
        baseline_end = predicted_end + 8 * width
        if width > 1 and len(raw) == baseline_end + rows_end:
            raw, chosen = raw[:baseline_end], np.frombuffer(raw[baseline_end:], "<u4")
            if (chosen >= width).any():
                raise ValueError("a fold's decision is not a class")
            choices.append((slice(entries, entries + record.tested), chosen))
        entries += record.tested
        if len(raw) not in (baseline_end, most):
            raise ValueError("a fold's predictions have the wrong length")
        parts[0].append(raw[:rows_end])
        parts[1].append(raw[rows_end:predicted_end])
        parts[2].append(raw[predicted_end:])
    rows = np.frombuffer(b"".join(parts[0]), "<u4").astype(np.intp)
    shape = (-1, width) if len(truth.target.labels) else (-1,)
    predicted, baselines = (np.frombuffer(b"".join(p), "<f8").reshape(shape) for p in parts[1:])
    splits = np.repeat(np.arange(len(records)), [record.tested for record in records])
    baseline_rows = splits if len(baselines) == len(records) else np.arange(len(rows))
    outcomes, weights = truth.outcomes[rows], truth.weights[rows]
    answers = Answers(predicted).with_choices(choices).with_intervals(intervals)
    return Predictions(
        truth.target, rows, outcomes, weights, answers, splits, baselines, baseline_rows
    )


def _interval_form(target: Attribute) -> tuple[np.dtype, int]:
    """The type and number of a row's cells: two bounds, or a truth value for each label."""
    return (np.dtype("?"), len(target.labels)) if target.labels else (np.dtype("<f8"), 2)
