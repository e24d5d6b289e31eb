"""In-sample against out-of-sample scores, as the training set grows or an option changes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlrun.analysis.curve import Curve
from mlrun.analysis.held_out import mean_and_spread, sampled
from mlrun.analysis.variation import Variation
from mlrun.support.memory import require_memory
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Split, resample_variants

MOST_IN_SAMPLE_ROWS = 5000
_SCORES = ("in_sample", "in_sample_std", "out_of_sample", "out_of_sample_std")

Result = TypeVar("Result")
Fit = tuple[Predictions, float]
"""The predictions for a split's test rows, and the score on its training rows."""


def learning_curve(
    learner: Learner, setup: Setup, metric: Metric, percentages: Sequence[float]
) -> Curve:
    """Each split's test rows stay, and its training rows are cut down to nested samples."""
    rising = sorted(set(percentages))

    def run(split: Split) -> tuple[list[int], list[Fit]]:
        parts = _nested_samples(split, rising, setup.scheme.goes_forward())
        fits = [_fits([learner], part, setup, metric)[0] for part in parts]
        return [len(part.train_rows) for part in parts], fits

    sizes, fits = zip(*_over_splits(run, setup, len(rising)), strict=True)
    rows, distinct = np.unique(np.mean(sizes, axis=0), return_index=True)
    scores = {name: column[distinct] for name, column in _scores(fits, metric).items()}
    return Curve({"training_rows": rows, **scores}, {})


def validation_curve(learner: Learner, setup: Setup, metric: Metric, varied: Variation) -> Curve:
    variants, values = varied.variants(learner), varied.column()
    fits = _over_splits(lambda split: _fits(variants, split, setup, metric), setup, len(variants))
    scores = _scores(fits, metric)
    merit = metric.better * scores["out_of_sample"]
    best = None if np.isnan(merit).all() else values[np.nanargmax(merit)]
    return Curve({"value": values, **scores}, {"best_value": best})


def _over_splits(run: Callable[[Split], Result], setup: Setup, points: int) -> list[Result]:
    task = setup.problem.task
    tests = len(setup.tested.task) * getattr(setup.scheme, "repeats", 1)
    require_memory(
        8 * points * tests * (task.class_count + 5),
        f"a curve of {points:,} points",
        "Try fewer values.",
    )
    return list(tracked(thread_map(run, setup.splits()), setup.scheme.split_count(task), "folds"))


def _fits(variants: Sequence[Learner], split: Split, setup: Setup, metric: Metric) -> list[Fit]:
    seen = split.train_rows[sampled(len(split.train_rows), MOST_IN_SAMPLE_ROWS, split.seed)]
    if split.test_task is None:
        together = split._replace(test_rows=np.append(split.test_rows, seen))
        both, cut = resample_variants(variants, [together]), len(split.test_rows)
        held_out = [each.take(np.arange(cut)) for each in both]
        in_sample = [each.take(slice(cut, None)) for each in both]
    else:
        held_out = resample_variants(variants, [split])
        in_sample = resample_variants(variants, [split._replace(test_rows=seen, test_task=None)])
    return [
        (replace(tested, costs=setup.costs), metric.of(replace(trained, costs=setup.costs)))
        for tested, trained in zip(held_out, in_sample, strict=True)
    ]


def _scores(by_split: Iterable[Sequence[Fit]], metric: Metric) -> dict[str, np.ndarray]:
    """The out-of-sample score is of the pooled predictions, as in an evaluation."""
    rows = []
    for fits in zip(*by_split, strict=True):
        held_out, in_sample = zip(*fits, strict=True)
        pooled = Predictions.pooled(held_out)
        _, spread = mean_and_spread(metric.per_split(pooled))
        rows.append((*mean_and_spread(np.array(in_sample)), metric.of(pooled), spread))
    return dict(zip(_SCORES, np.array(rows).T, strict=True))


def _nested_samples(split: Split, percentages: Sequence[float], by_time: bool) -> list[Split]:
    """The latest timestamps, whole groups, or else rows in the classes' proportions. The rows keep
    their order. `places` says how soon each row joins the sample."""
    task, rows, random = split.task, split.train_rows, np.random.default_rng(split.seed)
    if by_time and task.times is not None:
        places = np.unique(-task.times[rows], return_inverse=True)[1]
    elif task.groups is not None:
        groups, units = np.unique(task.groups[rows], return_inverse=True)
        places = random.permutation(len(groups))[units]
    else:
        idle = np.isnan(task.outcomes[rows]) | (task.weights[rows] == 0)
        strata = np.where(idle, 0, task.classes[rows] + 1 if task.class_count else 1)
        order, sizes = np.lexsort((random.random(len(rows)), strata)), np.bincount(strata)
        ranks = np.arange(len(rows)) - (sizes.cumsum() - sizes)[strata[order]]
        places = np.empty(len(rows), dtype=np.intp)
        # Each class's first row comes early, and the others in proportion to the class's size.
        entering = np.lexsort((idle[order], ranks / sizes[strata[order]]))
        places[order[entering]] = np.arange(len(rows))
    counts = [max(1, round((places.max() + 1) * each / 100)) for each in percentages]
    return [split._replace(train_rows=rows[places < count]) for count in counts]
