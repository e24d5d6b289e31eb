"""A decision rule changes the decisions and leaves the probabilities, wherever it stands."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.validation.learner import fit_model, learners
from tests.tasks import mixed_task

BASE = "naive-bayes"
AT = 0.05
RULES = {
    "threshold": {"learner": "threshold", "base": BASE, "positive": "b", "at": AT},
    "costs": {"learner": "cost-sensitive", "base": BASE, "costs": {"b": {"a": 19, "c": 19}}},
}
WRAPPERS = {
    "filtered": lambda spec: {"learner": "filtered", "base": spec, "filters": ["balance"]},
    "tuned": lambda spec: {"learner": "tuned", "base": spec, "tune": {"learner": [spec]}},
    "bagging": lambda spec: {"learner": "bagging", "base": spec, "size": 1},
    "vote": lambda spec: {"learner": "vote", "members": [spec, spec]},
    "stacking": lambda spec: {"learner": "stacking", "members": ["knn -k 9"], "combiner": spec},
    "self-training": lambda spec: {"learner": "self-training", "base": spec},
    "local": lambda spec: {"learner": "local", "base": spec},
}
ILL = "tested_positive"
SCREENING = {"learner": "threshold", "base": BASE, "positive": ILL, "at": AT}
SCREENING_COSTS = {ILL: {"tested_negative": 19}}


def answers(spec):
    task = mixed_task("classification")
    return fit_model(learners.build(spec), task, 1).answer(task.features)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_threshold_passes_through_a_wrapper(wrapper):
    plain, ruled = (answers(WRAPPERS[wrapper](spec)) for spec in (BASE, RULES["threshold"]))
    assert_allclose(ruled.predicted, plain.predicted)
    assert ((ruled.decisions == 2) == (plain.predicted[:, 2] >= AT)).all()
    assert (ruled.decisions != plain.decisions).any()


@pytest.mark.parametrize("rule", RULES)
def test_adjusted_probabilities_favour_the_same_decisions(rule):
    adjusted = answers(RULES[rule] | {"adjust-probabilities": True})
    assert (adjusted.predicted.argmax(axis=1) == answers(RULES[rule]).decisions).all()
    assert_allclose(adjusted.predicted.sum(axis=1), 1)


def test_a_member_with_a_rule_votes_for_its_decision():
    ruled, other = answers(RULES["threshold"]), answers("knn -k 9")
    vote = {"learner": "vote", "members": ["knn -k 9", RULES["threshold"]], "weights": [2, 1]}
    votes = 2 * other.predicted + np.eye(other.predicted.shape[1])[ruled.decisions]
    assert (answers(vote).decisions == votes.argmax(axis=1)).all()
    assert_allclose(answers(vote).predicted, (2 * other.predicted + ruled.predicted) / 3)


@pytest.mark.parametrize(
    "spec", [SCREENING, {"learner": "cost-sensitive", "base": BASE, "costs": SCREENING_COSTS}]
)
def test_written_predictions_have_the_decision_and_true_probabilities(spec, tmp_path):
    def tables(learner):
        mlrun.train("diabetes.arff", learner, tmp_path / "saved.model")
        held_out = mlrun.evaluate("diabetes.arff", learner).predictions
        return held_out, mlrun.predict(tmp_path / "saved.model", "diabetes.arff")

    for ruled, plain in zip(tables(spec), tables(BASE), strict=True):
        assert_allclose(ruled[f"p_{ILL}"], plain[f"p_{ILL}"])
        assert ((ruled.predicted == ILL) == (plain[f"p_{ILL}"] >= AT)).all()


def test_a_store_keeps_the_decisions(tmp_path):
    store, metric = tmp_path / "runs.sqlite", f"recall[{ILL}]"
    mlrun.compare("diabetes.arff", [BASE, SCREENING], store=store, validation="training")
    results = mlrun.results(store, metric=[metric, "log_loss"]).results
    alone = mlrun.evaluate("diabetes.arff", SCREENING, validation="training").figures()
    plain_recall, recall, plain_loss, loss = (each["mean"] for each in results)
    assert plain_recall < recall == pytest.approx(alone[metric])
    assert loss == plain_loss


def test_tuning_judges_a_threshold_by_its_decisions():
    spec = SCREENING | {"tune": {"at": [0.5, AT]}, "tuning": {"metric": f"recall[{ILL}]"}}
    assert mlrun.train("diabetes.arff", spec).trained.facts()["chosen"].endswith(str(AT))


def test_an_explanation_judges_the_decisions():
    report = mlrun.explain("diabetes.arff", SCREENING, top=1000, shuffles=1)
    summary = mlrun.evaluate("diabetes.arff", SCREENING).summary
    assert report.importance.score == pytest.approx(summary["accuracy"])
    assert len(report.mistakes) == summary["incorrect"]
    assert min(report.mistake_columns()["probability"]) < 2 * AT


def test_with_costs_the_baseline_is_the_cheapest_constant_answer():
    report = mlrun.evaluate("diabetes.arff", BASE, costs=SCREENING_COSTS)
    assert report.to_dict()["baseline"]["total_cost"] == 500  # the healthy, all called ill
