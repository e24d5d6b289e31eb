"""Permutation importance: how much worse held-out rows score once an attribute, or a word of a
text, is shuffled."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from mlrun.analysis.held_out import mean_and_spread, sampled
from mlrun.analysis.words import WordUses, telling_words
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
_CELLS_AT_ONCE = 4_000_000
_FEWEST_BATCHES = 8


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
    features = Table(tested.attributes, tested.take(scored.rows).cells)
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
    score = metric.of(scored)

    def figures_of(batch: _Batch) -> list[tuple[float, float]]:
        answers = _shuffled_answers(scored, models, batch, donors)
        scores = np.array([metric.of(replace(scored, answers=each)) for each in answers])
        losses = metric.better * (score - scores) + 0.0  # no negative zero
        return list(map(mean_and_spread, losses.reshape(-1, shuffles)))

    # A model's call has a price for each column, so one call answers for many shuffled columns.
    size = _CELLS_AT_ONCE // (shuffles * (stored // len(models) + scored.predicted.size))
    size = max(min(size, len(features.attributes) // _FEWEST_BATCHES), 1)
    batches = _batches(features, scored.predicted, size)
    done = tracked(thread_map(figures_of, batches, may_be_quick=True), len(batches), "shuffles")
    losses, spreads = np.reshape(list(chain.from_iterable(done)), (-1, 2)).T
    order = np.argsort(-losses, kind="stable")
    names = [name for batch in batches for name in batch.names]
    ranked = [names[at] for at in order]
    return Importance(metric, score, len(scored), shuffles, ranked, losses[order], spreads[order])


def _affordable_rows(features: Table) -> int:
    """Every attribute costs a prediction from all attributes, so wide tables get fewer rows."""
    width = len(features.attributes)
    stored = features.cells.nnz / len(features) if features.is_sparse else width
    return int(np.clip(_CELLS_PER_SHUFFLE / max(width * stored, 1), *_SAMPLE_BOUNDS))


class _Columns(NamedTuple):
    """Columns that are shuffled, each by itself."""

    features: Table
    columns: np.ndarray

    @property
    def names(self) -> list[str]:
        return [self.features.attributes[column].name for column in self.columns]

    def values(self) -> np.ndarray:
        return np.array([self.features.column(column) for column in self.columns])

    def exchanged(self, rows: np.ndarray, which: np.ndarray, donors: np.ndarray) -> Table:
        """These rows, each with its donor's value in one of the columns."""
        features, columns, values = self.features, self.columns[which], self.values()[which, donors]
        if features.is_sparse:
            from scipy.sparse import csr_array

            cells = features.cells[rows]
            cells.data[cells.indices == columns.repeat(np.diff(cells.indptr))] = 0
            starts = np.arange(len(rows) + 1, dtype=np.int32)
            cells = cells + csr_array((values, columns.astype(np.int32), starts), cells.shape)
        else:
            cells = features.cells.T.take(rows, axis=1).T
            cells[np.arange(len(rows)), columns] = values
        return Table(features.attributes, cells)


_Batch = _Columns | WordUses


def _batches(features: Table, predicted: np.ndarray, size: int) -> list[_Batch]:
    """A text is shuffled as a whole only where there are other columns to compare it with."""
    words = [
        WordUses(features, column, word)
        for column, attribute in enumerate(features.attributes)
        if attribute.type == "string"
        for word in telling_words(features, column, predicted)
    ]
    columns = np.arange(0 if words and len(features.attributes) == 1 else len(features.attributes))
    starts = range(0, len(columns), size)
    return [*(_Columns(features, columns[start : start + size]) for start in starts), *words]


def _shuffled_answers(
    scored: Predictions, models: Sequence[Model], batch: _Batch, donors: np.ndarray
) -> list[Answers]:
    """The answers after each shuffle of the batch's first member, then of its second, and so on.
    Only a row whose value changes is predicted again."""
    own = batch.values()[:, None]  # [member, shuffle, row]
    given = own[:, 0, donors]
    is_changed = (given != own) & ~(np.isnan(given) & np.isnan(own))
    rows, rounds = np.nonzero(is_changed.reshape(-1, len(scored)).T)
    members, shuffles = np.divmod(rounds, len(donors))
    predicted = np.repeat(scored.predicted[None], len(own) * len(donors), axis=0)
    decisions = np.repeat(scored.decisions[None], len(predicted), axis=0)
    starts = np.flatnonzero(np.diff(scored.splits[rows])) + 1
    for part in np.split(np.arange(len(rows)), starts) if len(rows) else ():
        of_split = rows[part]
        changed = batch.exchanged(of_split, members[part], donors[shuffles[part], of_split])
        answers = models[scored.splits[of_split[0]]].answer(changed)
        predicted[rounds[part], of_split] = answers.for_classes(len(scored.target.labels)).predicted
        decisions[rounds[part], of_split] = answers.decisions
    return list(map(Answers, predicted, decisions))
