"""Why a figure is undefined."""

import math

from mlrun.support.text import listed, one_line
from mlrun.validation.evaluation import Evaluation


def undefined_reasons(evaluation: Evaluation) -> list[str]:
    undefined = {name for name, value in evaluation.summary.items() if math.isnan(value)}
    if "mse" in undefined:
        return ["The errors are too large to square; divide the class by a power of 10."]
    reasons = []
    if undefined & {"rae", "rrse"}:
        reasons.append("The relative errors are undefined because ZeroR makes no error.")
    if "r2" in undefined:
        reasons.append("R squared is undefined because all test rows have the same value.")
    if "rmsle" in undefined:
        reasons.append("RMSLE is undefined because a value or a prediction is negative.")
    if "mape" in undefined:
        reasons.append("MAPE is undefined because an actual value is 0.")
    if evaluation.predictions.kind == "classification":
        reasons += _class_reasons(evaluation)
    return reasons


def _class_reasons(evaluation: Evaluation) -> list[str]:
    actual, predicted = evaluation.tally.actual[0] > 0, evaluation.tally.predicted_counts[0] > 0
    causes = {
        "No test row is of class {}: TP rate, recall, F-measure, MCC and areas": ~actual,
        "No row was predicted as {}: precision, F-measure and MCC": ~predicted,
        "Every test row is of class {}: FP rate, MCC and ROC area": actual & (actual.sum() == 1),
        "Every row was predicted as {}: MCC and its average": predicted & (predicted.sum() == 1),
    }
    labels = evaluation.predictions.target.labels
    reasons = [
        cause.format(listed(f"'{one_line(labels[at])}'" for at in applies.nonzero()[0]))
        + " are undefined."
        for cause, applies in causes.items()
        if applies.any()
    ]
    if actual.sum() == 1:
        reasons.append("Kappa and balanced accuracy need test rows of two classes or more.")
    if any(map(math.isnan, evaluation.weighted.values())):
        reasons.append("An average is undefined if the figure of any class with test rows is.")
    return reasons
