import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mlrun
from mlrun.api.curve import curve


def held_out(data, learner, label, **settings):
    rows = mlrun.evaluate(data, learner, **settings).predictions
    return (rows["actual"] == label).to_numpy(), rows[f"p_{label}"].to_numpy()


@pytest.mark.parametrize(
    ("data", "learner"), [("diabetes.arff", "J48"), ("glass.arff", "knn -k 5")]
)
def test_curves_and_areas_are_scikit_learns(data, learner):
    kinds = (curve(kind, data, learner).curves for kind in ("roc", "pr", "calibration"))
    for roc, pr, calibration in zip(*kinds, strict=True):
        actual, scores = held_out(data, learner, roc.label)
        fp_rate, tp_rate, thresholds = metrics.roc_curve(actual, scores, drop_intermediate=False)
        assert_allclose(list(roc.points.values()), [thresholds, fp_rate, tp_rate])
        assert_allclose(roc.figures["roc_area"], metrics.roc_auc_score(actual, scores))
        precision, recall, _ = metrics.precision_recall_curve(actual, scores)
        assert_allclose(pr.points["precision"], precision[-2::-1])
        assert_allclose(pr.points["recall"], recall[-2::-1])
        assert_allclose(pr.figures["prc_area"], metrics.average_precision_score(actual, scores))
        observed, claimed = calibration_curve(actual, scores, n_bins=10, strategy="uniform")
        assert_allclose(calibration.points["observed"], observed)
        assert_allclose(calibration.points["probability"], claimed)
        assert_allclose(calibration.figures["brier"], metrics.brier_score_loss(actual, scores))


@pytest.mark.parametrize(
    "settings", [{}, {"validation": "bootstrap", "samples": 5}, {"repeats": 2}]
)
@pytest.mark.parametrize(("kind", "area"), [("roc", "roc_area"), ("pr", "prc_area")])
def test_areas_are_the_reports(kind, area, settings):
    classes = mlrun.evaluate("iris.arff", "J48", **settings).classes
    curves = curve(kind, "iris.arff", "J48", **settings).curves
    assert [each.figures[area] for each in curves] == [each[area] for each in classes]


def test_a_threshold_gives_what_the_threshold_learner_scores():
    label, costs = "Iris-versicolor", {"Iris-versicolor": {"Iris-virginica": 5}}
    (found,) = curve("threshold", "iris.arff", "naive-bayes", positive=label, costs=costs).curves
    for at in (0.05, 0.5, 0.9):
        spec = {"learner": "threshold", "base": "naive-bayes", "positive": label, "at": at}
        report = mlrun.evaluate("iris.arff", spec, costs=costs)
        point = np.flatnonzero(found.points["threshold"] >= at)[-1]
        for name in ("precision", "recall", "f_measure", "average_cost"):
            assert_allclose(found.points[name][point], (report.summary | report.classes[1])[name])


def test_the_threshold_curve_is_of_the_rarest_class_that_has_rows():
    (found,) = curve("threshold", "glass.arff", "J48").curves
    assert found.label == "tableware"
