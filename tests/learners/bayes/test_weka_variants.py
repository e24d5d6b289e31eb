"""The expected figures are those of Weka 3.9.7."""

import subprocess
import sys

import pytest

import mlrun
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners

EXPLORERS_COPY = (
    "BayesNet -D -Q weka.classifiers.bayes.net.search.local.K2 -- -P 1 -S BAYES "
    "-E weka.classifiers.bayes.net.estimate.SimpleEstimator -- -A 0.5"
)


@pytest.mark.parametrize(
    ("learner", "correct", "rmse"),
    [("NaiveBayes -K", 51, 0.2743), ("NaiveBayes -D", 49, 0.3135), (EXPLORERS_COPY, 50, 0.2681)],
)
def test_figures_on_data_with_gaps(learner, correct, rmse):
    summary = mlrun.evaluate("labor.arff", learner).summary
    assert (summary["correct"], summary["rmse"]) == (correct, pytest.approx(rmse, abs=5e-5))


def test_cuts_that_tie_are_chosen_as_in_weka():
    assert mlrun.evaluate("iris.arff", "NaiveBayes -D", folds=5).summary["correct"] == 138


def test_a_model_loads_in_a_process_that_has_fitted_none(tmp_path):
    path = tmp_path / "kernels.model"
    mlrun.train("iris.arff", "NaiveBayes -K", output=path)
    subprocess.run([sys.executable, "-m", "mlrun", "show", path], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("learner", "line"),
    [
        ("NaiveBayes -K", "K2: mean (weight)  68.7273 (2) 70.6364 (1)"),
        ("NaiveBayes -D", "'All'"),
        ("BayesNet", "LogScore Bayes: -39.49991749"),
        ("BayesNet", "LogScore BDeu: -46.69773452"),
        ("BayesNet", "LogScore MDL: -46.72727827"),
    ],
)
def test_the_printed_model(learner, line):
    assert line in mlrun.evaluate("weather.numeric.arff", learner).text()


@pytest.mark.parametrize(
    ("learner", "message"),
    [("NaiveBayes -K -D", "exclude each other"), ("BayesNet -Q search.local.K2", "only with")],
)
def test_what_would_give_another_model_is_refused(learner, message):
    with pytest.raises(MlrunError, match=message):
        learners.build(learner)
