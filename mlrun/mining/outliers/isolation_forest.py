"""The isolation forest (Liu, Ting and Zhou, 2008), by scikit-learn."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.encoding import Encoding
from mlrun.mining.outliers.detector import Detector, detectors
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.extras import require_extra
from mlrun.support.threads import thread_map

_BATCH_ROWS = 8192


@detectors.register("isolation-forest")
@dataclass(frozen=True, kw_only=True)
class IsolationForest(Detector):
    """Score a row by how few random cuts set it apart.

    Scores lie between 0 and 1. Its time grows only in step with the rows.
    """

    trees: int = option(100, "How many trees to grow.", at_least=1, at_most=10_000)
    tree_rows: int = option(256, "How many rows are drawn for each tree.", at_least=2)

    def scores(self, points: Points, seed: int) -> np.ndarray:
        require_extra("sklearn", "sklearn", self.name)
        from sklearn import ensemble

        # Cuts do not depend on a column's scale, but single precision does.
        encoding = Encoding.fit(points.table, points.weights, "normalise")
        matrix = encoding.matrix(points.table, np.float32, "C")
        drawn = min(self.tree_rows, len(points))
        forest = ensemble.IsolationForest(
            n_estimators=self.trees, max_samples=drawn, random_state=seed
        ).fit(matrix)
        batches = (matrix[at : at + _BATCH_ROWS] for at in range(0, len(points), _BATCH_ROWS))
        return -np.concatenate(list(thread_map(forest.score_samples, batches)))
