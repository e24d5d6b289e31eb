"""A fit and its predictions as numbers and bytes, which is how a store keeps them."""

import json
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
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


class FoldRecord(NamedTuple):
    training_size: float
    training_seconds: float
    testing_seconds: float
    size: float | None
    facts: str
    tested: int
    arrays: bytes
    """Packed with zlib: the test rows' positions, their predictions, ZeroR's, the classes
    that a decision rule chose, if there is one, and the intervals, if `facts` says so."""


def record_of(run: Run, compression: int) -> FoldRecord:
    held_out, facts = run.predictions, dict(run.facts)
    if held_out.predicted.shape != (len(held_out), *held_out.baselines.shape[1:]):
        raise MlrunError(f"its predictions have the wrong shape, {held_out.predicted.shape}.")
    size = facts.pop("size", None)
    intervals, (element, _) = held_out.answers.intervals, _interval_form(held_out.target)
    if intervals is not None:
        facts[_HAS_INTERVALS] = True
    arrays = (
        held_out.rows.astype("<u4").tobytes(),
        np.asarray(held_out.predicted, "<f8").tobytes(),
        np.asarray(held_out.baselines, "<f8").tobytes(),
        b"" if held_out.answers.chosen is None else held_out.decisions.astype("<u4").tobytes(),
        b"" if intervals is None else intervals.astype(element).tobytes(),
    )
    return FoldRecord(
        float(run.training_size),
        run.training_seconds,
        run.testing_seconds,
        None if size is None else float(size),
        json.dumps(facts, default=float) if facts else "{}",
        len(held_out),
        zlib.compress(b"".join(arrays), compression),
    )


def pooled_predictions(records: Sequence[FoldRecord], truth: Truth) -> Predictions:
    """The inverse of recording: the predictions, each record being one split."""
    parts = [*zip(*(_unpacked(record, truth.target) for record in records), strict=True)]
    rows, baselines = np.concatenate(parts[0], dtype=np.intp), np.concatenate(parts[2])
    splits = np.repeat(np.arange(len(records)), [record.tested for record in records])
    baseline_rows = splits if len(baselines) == len(records) else np.arange(len(rows))
    outcomes, weights, answers = truth.outcomes[rows], truth.weights[rows], Answers.joined(parts[1])
    return Predictions(
        truth.target, rows, outcomes, weights, answers, splits, baselines, baseline_rows
    )


def _unpacked(record: FoldRecord, target: Attribute) -> tuple[np.ndarray, Answers, np.ndarray]:
    """The test rows, the answers for them, and ZeroR's."""
    rows, predicted, baselines, chosen, intervals = _sections(record, target)
    shape = (-1, len(target.labels)) if target.labels else (-1,)
    element, columns = _interval_form(target)
    answers = Answers(
        np.frombuffer(predicted, "<f8").reshape(shape),
        np.frombuffer(chosen, "<u4").astype(np.intp) if chosen else None,
        np.frombuffer(intervals, element).reshape(-1, columns) if intervals else None,
    )
    if chosen and answers.decisions.max() >= len(target.labels):
        raise ValueError("a fold's decision is not a class")
    return np.frombuffer(rows, "<u4"), answers, np.frombuffer(baselines, "<f8").reshape(shape)


def _sections(record: FoldRecord, target: Attribute) -> list[bytes]:
    """The five parts of its `arrays`. Only their total length tells whether it has decisions, or
    a baseline for each row."""
    count, answer = record.tested, 8 * (len(target.labels) or 1)
    element, columns = _interval_form(target)
    intervals = count * columns * element.itemsize * (f'"{_HAS_INTERVALS}": true' in record.facts)
    middles = [(answer, 0), (answer * count, 0), (answer, 4 * count)]
    forms = [(4 * count, answer * count, *middle, intervals) for middle in middles]
    raw = zlib.decompressobj().decompress(record.arrays, max(map(sum, forms)) + 1)
    for sizes in forms:
        if sum(sizes) == len(raw):
            return [raw[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
    raise ValueError("a fold's predictions have the wrong length")


def _interval_form(target: Attribute) -> tuple[np.dtype, int]:
    """The type and number of a row's cells: two bounds, or a truth value for each label."""
    return (np.dtype("?"), len(target.labels)) if target.labels else (np.dtype("<f8"), 2)
