"""Taking the weights of the rows from a column."""

from dataclasses import replace

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.support.errors import MlrunError


def weighted_by(dataset: Dataset, position: int) -> Dataset:
    """The column multiplies any weights that the rows have already, as in ARFF."""
    attribute, weights = dataset.attributes[position], dataset.table.column(position)
    if attribute.type != "numeric":
        raise MlrunError(
            f"row weights are numbers, and the column '{attribute.name}' is {attribute.type}.",
            "Name another column with --row-weights.",
        )
    if len(wrong := np.flatnonzero(~(weights >= 0))):
        fault = "missing" if np.isnan(weights[wrong[0]]) else f"{weights[wrong[0]]:g}"
        raise MlrunError(
            f"the weight '{attribute.name}' is {fault} in row {wrong[0] + 1:,}.",
            "Give every row a weight of 0 or more; 0 leaves it out.",
        )
    if not weights.any():
        raise MlrunError(f"the weight '{attribute.name}' is 0 in every row.")
    return replace(dataset, weights=dataset.weights * weights)
