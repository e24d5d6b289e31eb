from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn import metrics as sk

from mlrun import MlrunError
from mlrun.data.attribute import Attribute
from mlrun.validation.answers import Answers
from mlrun.validation.metrics import METRICS, find_metric
from mlrun.validation.predictions import Predictions

ROWS = 120


def predictions(classes, weighted=True):
    rng = np.random.default_rng(classes)
    weights = rng.integers(1, 4, ROWS).astype(float) if weighted else np.ones(ROWS)
    splits = np.arange(ROWS) // 30
    if not classes:
        outcomes = rng.integers(1, 30, ROWS).astype(float)
        predicted = np.abs(outcomes + rng.integers(-8, 9, ROWS))
        target, baselines = Attribute("y"), np.array([14.0, 15, 16, 15])
    else:
        outcomes = rng.integers(classes, size=ROWS).astype(float)
        votes = rng.integers(1, 5, (ROWS, classes)) + 2 * (outcomes[:, None] == range(classes))
        predicted = votes / votes.sum(axis=1, keepdims=True)
        target = Attribute("y", "nominal", tuple("abc"[:classes]))
        baselines = np.full((4, classes), 1 / classes)
    rows = np.arange(ROWS)
    return Predictions(
        target, rows, outcomes, weights, Answers(predicted), splits, baselines, splits
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_classification_figures_equal_scikit_learns(classes):
    p = predictions(classes)
    y, called, weights = p.outcomes, p.decisions, {"sample_weight": p.weights}
    truth = y[:, None] == range(classes)
    expected = {
        "accuracy": sk.accuracy_score(y, called, **weights),
        "balanced_accuracy": sk.balanced_accuracy_score(y, called, **weights),
        "kappa": sk.cohen_kappa_score(y, called, **weights),
        "log_loss": sk.log_loss(y, p.predicted, **weights),
        "brier": sk.brier_score_loss(y, p.predicted, **weights),
        "mae": sk.mean_absolute_error(truth, p.predicted, **weights),
    }
    for prefix, average in (("", "weighted"), ("macro_", "macro")):
        how = {"average": average, **weights}
        expected |= {
            f"{prefix}precision": sk.precision_score(y, called, **how),
            f"{prefix}recall": sk.recall_score(y, called, **how),
            f"{prefix}f_measure": sk.f1_score(y, called, **how),
            f"{prefix}roc_area": sk.roc_auc_score(truth, p.predicted, **how),
            f"{prefix}prc_area": sk.average_precision_score(truth, p.predicted, **how),
        }
    assert {name: METRICS[name].of(p) for name in expected} == pytest.approx(expected)


def test_regression_figures_equal_those_of_repeated_rows_in_other_libraries():
    p = predictions(0)
    y, guess = (np.repeat(each, p.weights.astype(int)) for each in (p.outcomes, p.predicted))
    expected = {
        "correlation": pearsonr(y, guess)[0],
        "spearman": spearmanr(y, guess)[0],
        "mse": sk.mean_squared_error(y, guess),
        "median_absolute_error": sk.median_absolute_error(y, guess),
        "mape": sk.mean_absolute_percentage_error(y, guess),
        "r2": sk.r2_score(y, guess),
        "rmsle": sk.root_mean_squared_log_error(y, guess),
    }
    assert {name: METRICS[name].of(p) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("classes", [0, 3])
def test_all_splits_at_once_equal_each_split_alone(classes):
    p = replace(predictions(classes), costs=np.arange(9.0).reshape(3, 3))
    for metric in METRICS.values():
        if p.kind in metric.tasks:
            alone = [metric.of(p.take(p.splits == split)) for split in range(4)]
            assert metric.per_split(p).tolist() == pytest.approx(alone, nan_ok=True), metric.name


def test_rows_without_a_class_count_nowhere():
    p = predictions(2)
    unlabelled = replace(p, outcomes=np.where(p.rows < 40, np.nan, p.outcomes))
    for name in ("instances", "roc_area", "prc_area", "rae"):
        assert METRICS[name].of(unlabelled) == METRICS[name].of(p.take(p.rows >= 40))


def test_a_large_offset_does_not_cancel_the_correlation():
    p = predictions(0)
    shifted = replace(p, outcomes=p.outcomes + 1e10, answers=Answers(p.predicted + 1e10))
    assert METRICS["correlation"].of(shifted) == pytest.approx(METRICS["correlation"].of(p))


def test_a_metric_is_found_by_its_usual_names_or_suggested():
    assert find_metric("AUC") == find_metric("weighted.roc-area") == METRICS["roc_area"]
    with pytest.raises(MlrunError, match=r"no metric 'acuracy'\. Did you mean 'accuracy'\?"):
        find_metric("acuracy")
    with pytest.raises(MlrunError, match="no metric 'kappa' for regression"):
        find_metric("kappa", "regression")
