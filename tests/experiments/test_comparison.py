import shutil
from functools import partial

import numpy as np
import pytest
from scipy import stats

import mlrun
from mlrun import MlrunError
from mlrun.support.files import find_file

compare = partial(mlrun.compare, jobs=1)


def test_labor_as_in_wekas_experimenter_whatever_the_jobs():
    one, many = (compare("labor.arff", ["NaiveBayes", "IBk"], jobs=jobs) for jobs in (1, 2))
    bayes, neighbour = one.results
    assert (round(bayes["mean"], 4), round(neighbour["mean"], 4)) == (0.9357, 0.8430)
    assert (round(neighbour["t"], 4), round(neighbour["p"], 4)) == (1.4818, 0.1416)
    assert many.to_dict() == one.to_dict()


def test_marks_follow_the_direction_and_tasks_may_be_mixed():
    metrics = ["accuracy", "error_rate", "size", "instances"]
    report = compare(["iris.arff", "cpu.arff"], ["zeror", "knn"], metric=metrics, folds=3)
    verdicts = {(r["metric"], r["data"]): r["verdict"] for r in report.results[1::2]}
    assert verdicts == {
        ("accuracy", "iris"): "better",
        ("error_rate", "iris"): "better",
        ("size", "iris"): "worse",
        ("size", "cpu"): "worse",
        ("instances", "iris"): None,
        ("instances", "cpu"): None,
    }
    folds = report.folds.query("data == 'iris' and learner == 'knn'")
    assert list(folds["repeat"]) == list(np.repeat(range(1, 11), 3))
    second = mlrun.evaluate("iris.arff", "knn", folds=3, seed=2).to_dict()["folds"]
    assert list(folds.accuracy[3:6]) == [fold["accuracy"] for fold in second]


def test_one_class_is_compared_on_the_data_sets_that_have_it(tmp_path):
    store, data = tmp_path / "study.sqlite", ["vote.arff", "iris.arff"]
    report = compare(data, "zeror", metric="Recall[democrat],recall[Republican]", store=store)
    # ZeroR calls everybody a democrat, and gets a third of the irises right.
    figures = {"recall[democrat]": 1, "recall[Republican]": 0, "accuracy": pytest.approx(1 / 3)}
    assert {each["metric"]: each["mean"] for each in report.results} == figures
    assert report.figures()["recall[democrat][zeror on vote]"] == 1
    assert mlrun.results(store).results == report.results
    with pytest.raises(MlrunError, match=r"'demo' is not a class of 'Class'\. Did you mean"):
        compare(data, "zeror", metric="recall[demo]")


def test_one_split_is_tested_on_its_rows():
    split = {"validation": "holdout", "repeats": 1}
    report = compare("vote.arff", ["oner", "naive-bayes"], metric="accuracy,mae,kappa", **split)
    accuracy, error, kappa = report.results[1::2]
    runs = [
        mlrun.evaluate("vote.arff", learner, order="stratified", **split).evaluation.predictions
        for learner in ("oner", "naive-bayes")
    ]
    first, second = (run.decisions == run.outcomes for run in runs)
    exact = stats.binomtest((first & ~second).sum(), (first != second).sum())
    assert (accuracy["test"], accuracy["p"]) == ("McNemar's test", pytest.approx(exact.pvalue))
    paired = stats.ttest_rel(*(abs(run.predicted[:, 1] - run.outcomes) for run in runs))
    assert (error["t"], error["p"]) == pytest.approx((paired.statistic, paired.pvalue))
    assert kappa["reason"] == "one split gives one kappa, which is no sum over test rows"


def test_copies_among_training_rows_leave_a_test_file_its_test():
    rows = mlrun.load("iris.arff").to_pandas()
    padded = rows.iloc[np.tile(np.arange(0, 150, 2), 3)]
    report = compare(padded, ["zeror", "knn"], test=rows[1::2])
    assert (report.results[1]["test"], report.results[1]["verdict"]) == ("McNemar's test", "better")


def test_a_holdout_is_the_experimenters():
    (result,) = compare("labor.arff", "NaiveBayes", validation="holdout").results
    assert (result["splits"], round(result["mean"], 4)) == (10, 0.9328)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"validation": "loo"}, "leave-one-out gives one pooled figure"),
        ({"validation": "bootstrap", "samples": 4}, "the .632+ bootstrap gives one estimate"),
        ({"validation": "prequential"}, "each prediction of a prequential run"),
        ({"repeats": 1, "train_percent": 66, "group": "sepalwidth"}, "a test on one split needs"),
    ],
)
def test_other_schemes_give_the_figure_of_evaluate_and_no_test(settings, reason):
    learners = ["knn", "naive-bayes" if "prequential" in reason else "oner"]
    for result in compare("iris.arff", learners, metric="accuracy,rae", **settings).results:
        summary = mlrun.evaluate("iris.arff", result["learner"], **settings).summary
        assert result["mean"] == pytest.approx(summary[result["metric"]])
        assert result["verdict"] is None
        assert result["reason"].startswith(reason)


def test_data_in_memory_and_names_that_clash():
    frame = mlrun.load("iris.arff").to_pandas()
    data = [{"file": frame, "name": "mine"}, "iris.arff", {"file": "iris.arff", "class": 1}]
    content = compare(data, ["zeror", "zeror"], repeats=1).to_dict()
    assert [each["name"] for each in content["data"]] == [
        "mine",
        "iris (class)",
        "iris (sepallength)",
    ]
    assert [each["name"] for each in content["learners"]] == ["zeror", "zeror (2)"]
    assert [each["metric"] for each in content["results"]] == ["accuracy"] * 4 + ["rmse"] * 2
    assert content["results"][1]["p"] == 1


def test_copies_are_named_by_the_end_of_their_path_and_ranked_once(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        shutil.copy(find_file("iris.arff", "datasets"), tmp_path / folder)
    report = compare([f"{tmp_path}/*/*.arff", "labor.arff"], ["zeror", "oner"], repeats=1)
    assert report.to_dict()["friedman"][0]["data"] == ["a/iris.arff", "labor"]
    assert report.text().rstrip().endswith("data set has the same rows: b/iris.arff.")


def test_figures_on_the_training_rows_are_not_ranked():
    settings = {"validation": "training", "metric": "accuracy,size"}
    report = compare(["iris.arff", "labor.arff"], ["c45", "knn"], **settings)
    assert [each["metric"] for each in report.to_dict()["friedman"]] == ["size"]


def test_a_learner_that_does_not_converge_is_named():
    report = compare(["iris.arff", "labor.arff"], ["logistic --iterations 1", "zeror"], repeats=1)
    assert report.warnings == [
        "logistic --iterations 1, in fits on iris, labor: it did not converge."
    ]


def test_failures_share_a_line_that_stays_a_paragraph():
    learners = [{"learner": "linear", "name": name} for name in ("# a", "b")]
    learners += [{"learner": "regression-tree", "name": "1. c"}]
    report = compare("iris.arff", learners, repeats=1)
    starts = [line.partition(":")[0] for line in report.render("markdown").splitlines()[-3::2]]
    assert starts == [r"\# a, b failed on iris", r"1\. c failed on iris"]
    assert "v better" not in report.text()
    assert r"\caption{Accuracy (\%), higher is better}" in report.render("latex")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"metric": "acuracy"}, "there is no metric 'acuracy'. Did you mean 'accuracy'"),
        ({"metric": "r2"}, "there is no metric 'r2' for classification"),
        ({"metric": "cost"}, "average_cost needs a cost matrix"),
        ({"baseline": "oner"}, "there is no learner 'oner' in this experiment"),
        ({"folds": 200}, "iris.arff: 150 rows cannot fill 200 folds"),
        ({"k": 3}, "there is no setting 'k' in a comparison"),
        ({"per_fold": "folds.txt"}, "End it in .csv, .arff or .parquet"),
        ({"per_fold": "a.csv", "store": "a.csv"}, "two outputs have this name"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(settings, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MlrunError, match=message):
        compare("iris.arff", "zeror", **{"store": "runs.sqlite", **settings})
    assert not list(tmp_path.iterdir())


def test_sweeps_are_limited_one_by_one_and_together():
    with pytest.raises(MlrunError, match="this grid has 10,100 combinations"):
        compare("iris.arff", {"learner": "knn", "sweep": {"k": range(1, 102), "p": range(1, 101)}})
    sweep = {"learner": "knn", "sweep": {"k": range(1, 10_001)}}
    with pytest.raises(MlrunError, match="an experiment has at most 10,000 learners"):
        compare("iris.arff", ["zeror", sweep])


def test_costs_for_other_labels_fail_one_learner_on_one_data_set():
    costly = {"learner": "cost-sensitive", "base": "oner", "costs": {"bad": {"good": 5}}}
    results = compare(["iris.arff", "labor.arff"], ["zeror", costly], repeats=1).to_dict()[
        "results"
    ]
    assert [result["mean"] is None for result in results] == [False, True, False, False]


def test_a_data_set_with_its_own_test_file_leaves_the_shared_folds():
    data = ["labor.arff", {"file": "iris.arff", "test": "iris.csv"}]
    report = compare(data, ["knn"], repeats=2, folds=3)
    assert len(report.folds) == 2 * 3 + 1
    assert "in the training data too" in report.warnings[0]
