import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun


def noise(rows=200):
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.random((rows, 3)), columns=list("uvw")).assign(
        y=["a", "b"] * (rows // 2)
    )


@pytest.mark.parametrize(("data", "learner"), [("labor", "knn -k 3"), ("cpu", "zeror")])
def test_leave_one_out_in_one_pass_equals_a_fold_for_each_row(data, learner):
    frame = mlrun.load(f"{data}.arff").to_pandas()
    frame.iloc[[3, 30], -1] = None
    one_pass = mlrun.evaluate(frame, learner, validation="loo")
    fitted = mlrun.evaluate(frame, learner, folds=len(frame))
    assert len(one_pass.evaluation.facts) == 1
    assert one_pass.summary == pytest.approx(fitted.summary)
    pd.testing.assert_frame_equal(one_pass.predictions, fitted.predictions, check_dtype=False)


def test_repeats_are_the_runs_of_the_next_seeds():
    runs = [mlrun.evaluate("glass.arff", "knn", seed=seed).summary["correct"] for seed in (4, 5)]
    assert mlrun.evaluate("glass.arff", "knn", seed=4, repeats=2).summary["correct"] == sum(runs)


@pytest.mark.parametrize(("data", "error"), [("glass", "error_rate"), ("cpu", "mse")])
def test_the_bootstrap_reports_efron_and_tibshiranis_estimate(data, error):
    report = mlrun.evaluate(f"{data}.arff", "knn -k 3", validation="bootstrap")
    table, figures = report.predictions, report.evaluation.estimate
    loss = (
        table.actual != table.predicted
        if data == "glass"
        else (table.actual - table.predicted) ** 2
    )
    held_out = loss.groupby(table.row).mean().mean()
    apparent = mlrun.evaluate(f"{data}.arff", "knn -k 3", validation="training").summary[error]
    overfitting = (held_out - apparent) / (figures["no_information_error"] - apparent)
    share = 0.632 / (1 - 0.368 * overfitting)
    assert report.summary[error] == pytest.approx((1 - share) * apparent + share * held_out)


def test_the_bootstrap_is_not_fooled_by_a_learner_that_memorises_noise():
    report = mlrun.evaluate(noise(), "knn", validation="bootstrap")
    assert report.evaluation.estimate["no_information_error"] == pytest.approx(0.5)
    assert report.summary["accuracy"] == pytest.approx(0.5, abs=0.1)


def test_groups_stop_the_leak_from_repeated_measurements():
    visits = pd.concat([noise(100).assign(patient=range(100))] * 3, ignore_index=True)
    leaky = mlrun.evaluate(visits, "knn", class_="y", ignore="patient", copies="apart")
    grouped = mlrun.evaluate(visits, "knn", class_="y", group="patient")
    assert leaky.summary["accuracy"] > 0.95
    assert grouped.summary["accuracy"] < 0.65


def test_a_test_file_may_not_share_a_group():
    visits = noise(20).assign(patient=[f"p{row // 2}" for row in range(20)])
    settings = {"class_": "y", "group": "patient"}
    assert (
        mlrun.evaluate(visits[:14], "knn", test=visits[14:], **settings).summary["instances"] == 6
    )
    with pytest.raises(mlrun.MlrunError, match=r"some of the same groups of 'patient': p7\."):
        mlrun.evaluate(visits[:15], "knn", test=visits[15:], **settings)


def test_a_holdout_of_a_file_sorted_by_class_gets_a_warning():
    assert "sorted by class" in mlrun.evaluate("iris.arff", "knn", order="file").warnings[0]


def test_prequential_predicts_from_earlier_rows_alone():
    stream = pd.DataFrame({"x": [0.5] * 4, "y": [2.5, 4.5, 8.0, 1.0]})
    report = mlrun.evaluate(stream, "zeror", validation="prequential")
    assert_allclose(report.predictions.predicted, [2.5, 3.5, 5])
    with pytest.raises(mlrun.MlrunError, match=r"(?s)oner cannot learn row by row.*naive-bayes"):
        mlrun.evaluate("iris.arff", "oner", validation="prequential")


def test_episodes_score_chance_without_learning_and_give_an_interval():
    blind = mlrun.evaluate("glass.arff", "zeror", ways=4, shots=2, episodes=20)
    assert blind.summary["accuracy"] == pytest.approx(0.25)
    report = mlrun.evaluate("iris.arff", "knn", shots=1, episodes=50).to_dict()
    accuracies = [fold["accuracy"] for fold in report["folds"]]
    margin = 1.96 * np.std(accuracies, ddof=1) / np.sqrt(50)
    assert report["estimate"]["interval_low"] == pytest.approx(np.mean(accuracies) - margin, 1e-4)


def test_a_class_that_only_the_test_file_has_counts_as_wrong():
    train = pd.DataFrame({"x": [0.1, 0.9], "y": ["a", "b"]})
    test = pd.DataFrame({"y": ["b", "c"], "x": [0.8, 0.2]})
    assert mlrun.evaluate(train, "knn", test=test).confusion == [[0, 0, 0], [0, 1, 0], [1, 0, 0]]


def test_results_do_not_depend_on_jobs():
    one, many = (mlrun.evaluate("vote.arff", "bagging --size 3", jobs=jobs) for jobs in (1, 4))
    pd.testing.assert_frame_equal(one.predictions, many.predictions, check_exact=True)


def test_an_option_of_another_scheme_is_refused():
    with pytest.raises(mlrun.MlrunError, match="--folds does not apply to holdout validation"):
        mlrun.evaluate("iris.arff", "knn", validation="holdout", folds=5)


def test_a_learners_own_estimates_do_not_lean_on_a_rows_relatives():
    people = noise(150).assign(patient=range(150))
    people["y"] = np.where((people.u > 0.5) ^ (people.patient % 4 == 0), "a", "b")
    visits, settings = pd.concat([people] * 3, ignore_index=True), {"class_": "y"}
    leaky, grouped = (
        mlrun.train(visits, "knn -k 30 --choose-k", **settings, **roles).trained
        for roles in ({"ignore": "patient", "copies": "apart"}, {"group": "patient"})
    )
    assert leaky.facts()["k"] == 1 < grouped.facts()["k"]
    forest = mlrun.train(visits, "random-forest --trees 5", **settings, group="patient")
    assert "Out-of-bag error: not worked out" in str(forest)
