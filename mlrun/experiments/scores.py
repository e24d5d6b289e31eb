"""A cell's figures, split by split, from the predictions in a store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mlrun.experiments.layout import Cell, Source
from mlrun.experiments.measures import Measure
from mlrun.experiments.records import FoldRecord, Truth
from mlrun.experiments.store import Store
from mlrun.validation.bootstrap import blend_632_plus
from mlrun.validation.losses import ROW_LOSSES, Losses
from mlrun.validation.metrics import Metric, find_metric
from mlrun.validation.predictions import Predictions
from mlrun.validation.tally import Tally

OF_EVERY_FIT = ("training_rows", "test_rows", "training_seconds", "testing_seconds", "size")

_POOLED_SCHEMES = ("loo", "bootstrap", "prequential")


@dataclass(frozen=True, eq=False)
class Scores:
    cell: Cell
    finished: int
    """How many of its fits the store has."""
    failure: str = ""
    figures: dict[str, np.ndarray] = field(default_factory=dict)
    """By name, one for each split; empty unless every fit is there."""
    row_losses: dict[str, np.ndarray] = field(default_factory=dict)
    """By metric, where a single split leaves only its rows to test on."""
    warning: str = ""
    """The first that a fit gave."""
    pooled: dict[str, float] = field(default_factory=dict)
    """The figure of all predictions together, for each metric that some split leaves undefined."""
    of_zeror: dict[str, float] = field(default_factory=dict)
    """By metric, what ZeroR gets on the same splits."""

    @property
    def status(self) -> str:
        if self.figures or self.failure:
            return "done" if self.figures else "failed"
        return "unfinished" if self.finished else "not run"


def has_one_test_set(source: Source) -> bool:
    return source.scheme.name in ("holdout", "test") and source.repeats == 1


def score(cell: Cell, measures: Sequence[Measure], truth: Truth, store: Store) -> Scores:
    records, source = store.records(cell), cell.source
    if len(records) < cell.fit_count:
        return Scores(cell, len(records), store.failure(cell))
    costs = None if source.costs is None else np.array(source.costs)
    predictions = replace(store.predictions(records, truth), costs=costs)
    if not len(predictions.scored()):
        return Scores(cell, len(records), "no test row has a class, so there is nothing to score.")
    with store.expecting_damage():
        figures, warning = _of_the_fits(records), _first_warning(records)
    pooled = source.scheme.name in _POOLED_SCHEMES
    if pooled:
        figures = {
            name: (np.sum if name.endswith("_seconds") else np.mean)(values, keepdims=True)
            for name, values in figures.items()
        } | {"test_rows": np.array([float(len(np.unique(predictions.rows)))])}
    if source.scheme.name == "bootstrap":
        predictions = _blended(predictions)
    tally = Tally(predictions, per_split=not pooled)
    metrics = [find_metric(measure.name) for measure in measures if measure.is_of_predictions]
    figures |= {metric.name: metric.from_tally(tally) for metric in metrics}
    losses = _row_losses(predictions, measures) if has_one_test_set(source) else {}
    together = {m.name: m.of(predictions) for m in metrics if np.isnan(figures[m.name]).any()}
    zeror = Tally(predictions.of_baseline(), per_split=not pooled)
    of_zeror = {metric.name: _mean_or_pooled(metric, zeror) for metric in metrics}
    return Scores(cell, len(records), "", figures, losses, warning, together, of_zeror)


def _mean_or_pooled(metric: Metric, tally: Tally) -> float:
    figures = metric.from_tally(tally)
    return metric.of(tally.scored) if np.isnan(figures).all() else float(np.nanmean(figures))


def _of_the_fits(records: Sequence[FoldRecord]) -> dict[str, np.ndarray]:
    rows = [
        (each.training_size, each.tested, each.training_seconds, each.testing_seconds, each.size)
        for each in records
    ]
    return dict(zip(OF_EVERY_FIT, np.array(rows, dtype=float).T, strict=True))


def _first_warning(records: Sequence[FoldRecord]) -> str:
    for facts in map(json.loads, dict.fromkeys(record.facts for record in records)):
        if facts.get("converged") == "no":
            return "it did not converge."
        if "warning" in facts:
            return str(facts["warning"])
    return ""


def _blended(predictions: Predictions) -> Predictions:
    of_all_rows = predictions.splits == predictions.split_count - 1
    return blend_632_plus(predictions.take(~of_all_rows), predictions.take(of_all_rows))[0]


def _row_losses(predictions: Predictions, measures: Sequence[Measure]) -> dict[str, np.ndarray]:
    losses = Losses.of(predictions.scored())
    return {m.name: ROW_LOSSES[m.name](losses) for m in measures if m.name in ROW_LOSSES}
