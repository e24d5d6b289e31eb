"""The .632+ estimate of Efron and Tibshirani (1997), as a weighting of predictions."""

from dataclasses import replace

import numpy as np

from mlrun.validation.metrics import find_metric
from mlrun.validation.predictions import Predictions


def blend_632_plus(
    out_of_bag: Predictions, training: Predictions
) -> tuple[Predictions, dict[str, float]]:
    """Weight both kinds of prediction so that their pooled error is the .632+ estimate, and every
    other figure agrees with it. The error is the share of wrong rows, or the squared error."""
    error = find_metric("error_rate" if training.kind == "classification" else "mse").of
    tests = np.bincount(out_of_bag.rows, minlength=len(training))
    out_of_bag = replace(out_of_bag, weights=out_of_bag.weights / tests[out_of_bag.rows])
    apparent, held_out = error(training), error(out_of_bag)
    chance = _no_information_error(training.scored())
    overfitting = 0.0
    if held_out > apparent and chance > apparent:
        overfitting = (min(held_out, chance) - apparent) / (chance - apparent)
    share = 0.632 / (1 - 0.368 * overfitting)
    tested = training.take(tests > 0)
    blended = Predictions.pooled(
        [
            replace(out_of_bag, weights=out_of_bag.weights * share),
            replace(tested, weights=tested.weights * (1 - share)),
        ]
    )
    return blended, {
        "training_error": apparent,
        "out_of_bag_error": held_out,
        "no_information_error": chance,
        "out_of_bag_share": share,
    }


def _no_information_error(scored: Predictions) -> float:
    """The error if every prediction were paired with every outcome."""
    shares = scored.weights / scored.weights.sum()
    if scored.kind == "regression":
        centre = shares @ scored.outcomes
        return float(shares @ ((scored.outcomes - centre) ** 2 + (scored.predicted - centre) ** 2))
    actual = np.bincount(scored.classes, shares, scored.class_count)
    return float(1 - actual @ np.bincount(scored.decisions, shares, scored.class_count))
