"""The summary, the table of classes and the confusion matrix of one test."""

import math

import numpy as np

from mlrun.reports.weka_layout import class_table, confusion_matrix, padded, summary_lines
from mlrun.validation.evaluation import Figures
from mlrun.validation.metrics import CLASS_TITLES
from mlrun.validation.predictions import Predictions


def evaluation_text(
    predictions: Predictions, *, relative: bool, entropies: bool, per_class: bool
) -> str:
    """Without `relative`, the figures that need the training rows are left out."""
    labels, figures = predictions.target.labels, Figures(predictions)
    if len(predictions.scored()):
        summary = {n: v for n, v in figures.summary.items() if relative or n not in ("rae", "rrse")}
        lines = summary_lines(summary, figures.unlabelled_weight).split("\n")
        if entropies and relative and labels:
            place = next(at for at, line in enumerate(lines) if line.startswith("Mean absolute"))
            lines[place:place] = _entropy_lines(predictions.scored())
        parts = ["\n".join(lines)]
        if labels:
            classes, weighted, matrix = figures.classes, figures.weighted, figures.tally.confusion()
    else:
        parts = [summary_lines({"instances": 0}, figures.unlabelled_weight)]
        weighted = dict.fromkeys(CLASS_TITLES, math.nan)
        classes, matrix = dict.fromkeys(labels, weighted), np.zeros((len(labels), len(labels)))
    if labels and per_class:
        parts.append(f"=== Detailed Accuracy By Class ===\n\n{class_table(classes, weighted)}")
    if labels:
        parts.append(f"=== Confusion Matrix ===\n\n{confusion_matrix(matrix, labels)}")
    return "\n\n\n".join(parts)


def _entropy_lines(scored: Predictions) -> list[str]:
    """Kononenko and Bratko's information score, and the bits that it takes to send the classes
    with the help of their training shares, or of the model."""
    actual, least = scored.outcomes.astype(np.intp), math.ulp(0)
    given = np.maximum(scored.predicted[np.arange(len(scored)), actual], least)
    prior = np.maximum(scored.baselines[scored.baseline_rows, actual], least)
    with np.errstate(divide="ignore", invalid="ignore"):
        gains = np.log2(given) - np.log2(prior)
        information = np.where(given >= prior, gains, np.log2(1 - prior) - np.log2(1 - given))
    bits = {
        "K&B Information Score": information,
        "Class complexity | order 0": -np.log2(prior),
        "Class complexity | scheme": -np.log2(given),
        "Complexity improvement     (Sf)": gains,
    }
    totals = {title: float(scored.weights @ each) for title, each in bits.items()}
    score, of_priors, *_ = totals.values()
    share, weight = score / of_priors if of_priors else math.nan, scored.weights.sum()
    return [
        f"{'K&B Relative Info Score':<35}{padded(100 * share)} %",
        *(
            f"{title:<35}{padded(total)} bits{padded(total / weight)} bits/instance"
            for title, total in totals.items()
        ),
    ]
