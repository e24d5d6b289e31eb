"""Growing LightGBM's trees on all rows and, in step with that, on folds that say when to stop."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from mlrun.data.table import Table
from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.learners.boosting.library import lightgbm, read_trees
from mlrun.support.progress import tracked
from mlrun.support.threads import thread_map
from mlrun.validation.resampling import Split

STEP = 10
"""Rounds between two looks at the folds' loss."""
_PATIENCE = 30
_EXTRA_ROUNDS = 0.1
"""The share of rounds that all rows can bear beyond what is best for a fold."""
_LEAST_GAIN = 2e-4
"""As a share of the first loss. Without it, classes that part cleanly would never stop."""
_WIDEST_DENSE = 128
_RARE_SHARE, _BINS_OF_RARE_COLUMNS = 0.1, 4
"""Of a rare word, little matters but whether it is there."""

_FIXED_PARAMETERS = {
    # Fits run side by side instead, so that no sum depends on the number of threads.
    "num_threads": 1,
    "verbosity": -1,
    "boost_from_average": False,
    "min_data_in_bin": 1,
    "histogram_pool_size": 64,
}


class Training:
    """A booster for each split and a last one for all rows, which share one binning of the rows."""

    def __init__(
        self,
        features: Table,
        outcomes: np.ndarray,
        weights: np.ndarray,
        start: np.ndarray,
        parameters: Mapping[str, Any],
        splits: Sequence[Split],
        schedule: Callable[[int], dict[str, Any]],
    ) -> None:
        """`schedule` gives the parameters that change, from the rounds done so far."""
        self.is_nominal = np.array([each.is_nominal for each in features.attributes])
        self.scores, self.schedule = len(start), schedule
        is_sparse = features.is_sparse and len(features.attributes) > _WIDEST_DENSE
        # Left to choose a layout, LightGBM would time both.
        layout = "force_row_wise" if is_sparse else "force_col_wise"
        parameters = {**_FIXED_PARAMETERS, layout: True, **parameters}
        if is_sparse:
            is_rare = np.diff(features.by_column.indptr) < _RARE_SHARE * len(outcomes)
            bins = np.where(is_rare & ~self.is_nominal, _BINS_OF_RARE_COLUMNS, 255)
            parameters["max_bin_by_feature"] = bins.tolist()
        library = lightgbm()
        rows = library.Dataset(
            _sparse_matrix(features) if is_sparse else features.values,
            outcomes,
            weight=None if (weights == 1).all() else weights,
            init_score=start.repeat(len(outcomes)),
            categorical_feature=np.flatnonzero(self.is_nominal).tolist(),
            params=parameters,
        ).construct()
        self.can_split = any(map(rows.feature_num_bin, range(rows.num_feature())))
        self.boosters = []
        for number, split in enumerate(splits, 1):
            seeded = parameters | {"seed": parameters["seed"] + number}
            booster = library.Booster(seeded, rows.subset(split.train_rows))
            self.boosters.append(booster.add_valid(rows.subset(split.test_rows), "fold"))
        self.boosters.append(library.Booster(parameters, rows))
        self.fold_weights = [weights[split.test_rows].sum() for split in splits]

    def grow(self, most_rounds: int) -> tuple[int, list[BoostedTrees]]:
        """The number of rounds that is best on the folds, and each booster's trees."""
        if self.can_split:
            best = self._best_rounds(most_rounds)
        else:
            best = 1
            for booster in self.boosters:
                booster.update()
        kept = [best] * len(self.fold_weights) + [round(best * (1 + _EXTRA_ROUNDS))]
        pairs = zip(self.boosters, kept, strict=True)
        return best, list(thread_map(self._trees, pairs, may_be_quick=True))

    def _best_rounds(self, most_rounds: int) -> int:
        losses: dict[int, float] = {}
        last_gain = 0
        for done in tracked(range(0, most_rounds, STEP), -(-most_rounds // STEP), "boosting"):
            rounds = min(done + STEP, most_rounds)
            advance = partial(self._advance, done, rounds)
            *fold_losses, _ = thread_map(advance, self.boosters, may_be_quick=True)
            if not fold_losses:
                continue
            losses[rounds] = float(np.dot(fold_losses, self.fold_weights))
            if not done or losses[last_gain] - losses[rounds] > _LEAST_GAIN * abs(losses[STEP]):
                last_gain = rounds
            elif rounds - last_gain >= _PATIENCE + _EXTRA_ROUNDS * last_gain:
                break
        return min(losses, key=losses.__getitem__, default=most_rounds)

    def _advance(self, done: int, rounds: int, booster: Any) -> float:
        # LightGBM keeps its verbosity for each thread, and a reset restarts its random thresholds.
        changes = {"verbosity": -1, "extra_seed": booster.params["seed"] + 1009 * done}
        booster.reset_parameter(changes | self.schedule(done))
        for _ in range(done, rounds):
            booster.update()
        return sum(result[2] for result in booster.eval_valid())

    def _trees(self, booster_and_rounds: tuple[Any, int]) -> BoostedTrees:
        booster, rounds = booster_and_rounds
        return read_trees(booster.model_to_string(rounds), self.scores, self.is_nominal)


def _sparse_matrix(features: Table) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix(features.cells)
