from dataclasses import replace

import numpy as np
import pytest

from mlrun.api.evaluate import evaluate
from tests.learners.made_tasks import made, mixed
from tests.tasks import fitted, rows_like, sample


def test_the_rule_is_printed_as_weka_prints_it():
    assert fitted("OneR -B 2", sample("labor")).describe() == (
        "wage-increase-first-year:\n\t< 2.9\t-> bad\n\t< 3.85\t-> good\n\t< 4.15\t-> bad\n"
        "\t>= 4.15\t-> good\n\t?\t-> good\n(48/57 instances correct)"
    )
    assert fitted("OneR", sample("vote")).describe() == (
        "physician-fee-freeze:\n\tn\t-> democrat\n\ty\t-> republican\n\t?\t-> democrat\n"
        "(416/435 instances correct)"
    )


@pytest.mark.parametrize(("data", "correct"), [("iris", 138), ("labor", 41), ("diabetes", 549)])
def test_cross_validation_gives_wekas_figures(data, correct):
    assert evaluate(f"{data}.arff", "OneR").to_dict()["summary"]["correct"] == correct


@pytest.mark.parametrize(("learner", "answer"), [("oner", 1), ("OneR", 0)])
def test_unseen_values_get_the_majority_or_the_first_class(learner, answer):
    task = made([0, 1, 1], [0, 1, 1], [3])
    assert fitted(learner, task).predict(rows_like(task, 2, np.nan))[:, answer].all()


def test_a_weight_counts_as_so_many_rows():
    task = mixed()
    times = (2 * task.weights).astype(int)
    repeated = task.take(np.repeat(np.arange(len(task)), times)).with_weights(np.ones(times.sum()))
    assert (
        fitted("oner", task.with_weights(times)).describe() == fitted("oner", repeated).describe()
    )


@pytest.mark.parametrize("values", [[1, np.nextafter(1, 2)], [1e308, 1.7e308]])
def test_a_cut_parts_any_two_values(values):
    task = made(values, [0, 1])
    assert fitted("oner --min-bucket 1", task).predict(task.features).tolist() == [[1, 0], [0, 1]]


def test_without_a_usable_attribute_it_is_zeror():
    model = fitted("oner", made([np.nan] * 3, [0, 1, 1]))
    assert model.describe() == "ZeroR predicts class value: b"


def test_the_explanation_names_the_interval():
    iris = sample("iris")
    explanation = fitted("oner", iris).explain(rows_like(iris, [5, 3, 4, 0.8]))
    assert explanation == "petalwidth = 0.8 (>= 0.8 and < 1.75) -> Iris-versicolor"


def test_damaged_models_are_refused():
    model = fitted("oner", sample("iris"))
    for change in ({"column": 4}, {"answers": model.answers + 1}, {"cuts": model.cuts[1:]}):
        with pytest.raises(ValueError, match="the rule"):
            replace(model, **change)
