"""Permutation importance: how much worse held-out rows score once an attribute, or a word of a
text, is shuffled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mlrun.analysis.held_out import mean_and_spread, sampled
from mlrun.analysis.words import WordUses, telling_words, word_name
from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.support.memory import require_memory
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map
from mlrun.validation.answers import Answers
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.learner import Model
from mlrun.validation.metrics import Metric
from mlrun.validation.predictions import Predictions

MOST_ATTRIBUTES = 10_000
_SAMPLE_BOUNDS = (200, 5000)
_CELLS_PER_SHUFFLE = 5e7
_CELLS_WORTH_THREADS = 20_000


class Importance(NamedTuple):
    """The arrays have an entry for each attribute, the most important first."""

    metric: Metric
    score: float
    """With nothing shuffled."""
    rows: int
    shuffles: int
    names: list[str]
    losses: np.ndarray
    spreads: np.ndarray


def check_width(features: Table) -> None:
    if len(features.attributes) > MOST_ATTRIBUTES:
        raise MlrunError(
            f"importance takes at most {MOST_ATTRIBUTES:,} attributes, and there are "
            f"{len(features.attributes):,}.",
            "Use --only mistakes, or mlrun rank.",
        )


def permutation_importance(
    evaluation: Evaluation,
    models: Sequence[Model],
    metric: Metric,
    shuffles: int,
    most_rows: int | None,
) -> Importance:
    """`models` has the model of each split. Values are shuffled across all splits' test rows, so
    that a small fold, or a fold of one group, still gets other values. Going forward they stay
    within their stretch of time, or any trend would be judged by how badly it extrapolates."""
    scored, seed = evaluation.held_out.scored(), evaluation.setup.seed
    tested = evaluation.setup.tested.task.features
    scored = scored.take(sampled(len(scored), most_rows or _affordable_rows(tested), seed))
    cells = tested.take(scored.rows).cells
    features = Table(tested.attributes, cells if tested.is_sparse else np.ascontiguousarray(cells))
    stored = features.cells.nnz if features.is_sparse else features.cells.size
    require_memory(
        16 * shuffles * (stored + scored.predicted.size),
        f"{shuffles:,} shuffles of {len(scored):,} rows",
        "Use a smaller --sample, or fewer --shuffles.",
    )
    random = np.random.default_rng(seed)
    donors = np.array([random.permutation(len(scored)) for _ in range(shuffles)])
    if evaluation.setup.scheme.goes_forward():
        donors = np.take_along_axis(donors, scored.splits[donors].argsort(kind="stable"), axis=1)
    score, figures = metric.of(scored), []
    shuffled = _things_to_shuffle(features, scored.predicted)
    for thing in tracked(shuffled, len(shuffled), "attributes"):
        answers = _shuffled_answers(scored, models, features, thing, donors)
        scores = np.array([metric.of(replace(scored, answers=each)) for each in answers])
        figures.append(mean_and_spread(metric.better * (score - scores) + 0.0))
    losses, spreads = np.reshape(figures, (-1, 2)).T
    order = np.argsort(-losses, kind="stable")
    names = [shuffled[at].name for at in order]
    return Importance(metric, score, len(scored), shuffles, names, losses[order], spreads[order])


def _affordable_rows(features: Table) -> int:
    """Every attribute costs a prediction from all attributes, so wide tables get fewer rows."""
    width = len(features.attributes)
    stored = features.cells.nnz / len(features) if features.is_sparse else width
    return int(np.clip(_CELLS_PER_SHUFFLE / max(width * stored, 1), *_SAMPLE_BOUNDS))


class _Shuffled(NamedTuple):
    name: str
    values: Callable[[], np.ndarray]
    changed: Callable[[np.ndarray, np.ndarray], Table]
    """From rows and their donors, those rows with their donors' values."""


def _things_to_shuffle(features: Table, predicted: np.ndarray) -> list[_Shuffled]:
    """A text is shuffled as a whole only where there are other columns to compare it with."""
    things = []
    for column, attribute in enumerate(features.attributes):
        words = telling_words(features, column, predicted) if attribute.type == "string" else []
        if not words or len(features.attributes) > 1:
            changed = partial(_with_column, features, column)
            things.append(_Shuffled(attribute.name, partial(features.column, column), changed))
        for word in words:
            uses = WordUses(features, column, word)
            things.append(_Shuffled(word_name(attribute.name, word), uses.counts, uses.exchanged))
    return things


def _shuffled_answers(
    scored: Predictions,
    models: Sequence[Model],
    features: Table,
    thing: _Shuffled,
    donors: np.ndarray,
) -> list[Answers]:
    """The predictions after each shuffle. Only a row whose value changes is predicted again."""
    own = thing.values()
    given = own[donors]
    entries, shuffles = np.nonzero(((given != own) & ~(np.isnan(given) & np.isnan(own))).T)
    predicted = np.repeat(scored.predicted[None], len(donors), axis=0)
    decisions = np.repeat(scored.decisions[None], len(donors), axis=0)

    def predict(part: np.ndarray) -> None:
        rows, rounds = entries[part], shuffles[part]
        changed = thing.changed(rows, donors[rounds, rows])
        answers = models[scored.splits[rows[0]]].answer(changed)
        predicted[rounds, rows] = answers.for_classes(len(scored.target.labels)).predicted
        decisions[rounds, rows] = answers.decisions

    starts = np.flatnonzero(np.diff(scored.splits[entries])) + 1
    parts = np.split(np.arange(len(entries)), starts) if len(entries) else []
    spread = thread_map if len(entries) * len(features.attributes) > _CELLS_WORTH_THREADS else map
    list(spread(predict, parts))
    return list(map(Answers, predicted, decisions))


def _with_column(features: Table, column: int, rows: np.ndarray, donors: np.ndarray) -> Table:
    cells, values = features.cells[rows], features.column(column)[donors]
    if features.is_sparse:
        from scipy.sparse import csr_array

        cells.data[cells.indices == column] = 0
        positions = np.full(len(rows), column, np.int32), np.arange(len(rows) + 1, dtype=np.int32)
        cells = cells + csr_array((values, *positions), cells.shape)
    else:
        cells[:, column] = values
    return Table(features.attributes, cells)
