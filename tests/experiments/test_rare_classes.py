"""A constant answer scores chance, also where some folds lack a class."""

import numpy as np
import pandas as pd
import pytest

import mlrun


def table(*rare):
    """Sixty rows of `ok`, and the given numbers of rows of other classes, which `x` tells apart."""
    codes = np.repeat(np.arange(len(rare) + 1), [60, *rare])
    x = codes + np.random.default_rng(1).normal(0, 0.1, len(codes))
    return pd.DataFrame({"x": x, "state": np.array(["ok", "worn", "bent", "burnt"])[codes]})


CHANCE = {"kappa": 0, "mcc": 0, "roc_area": 0.5, "macro_roc_area": 0.5, "f_measure[worn]": 0}


@pytest.mark.parametrize("rare", [(3,), (20, 3), (1, 1, 1)])
@pytest.mark.parametrize("validation", ["cv", "holdout", "loo", "bootstrap --samples 5"])
def test_zeror_scores_chance(rare, validation):
    expected = CHANCE | {"balanced_accuracy": 1 / (len(rare) + 1)}
    if rare == (1, 1, 1) and validation != "cv":
        expected = {"kappa": 0, "roc_area": 0.5}  # some class may never be tested
    report = mlrun.compare(
        table(*rare), "zeror", validation=validation, metric=list(expected), jobs=1
    )
    means = {each["metric"]: each["mean"] for each in report.results}
    assert means == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("metric", ["kappa", "balanced_accuracy", "f_measure", "precision[worn]"])
def test_a_useful_learner_beats_zeror_on_the_same_splits(metric):
    zeror, knn = mlrun.compare(table(3), ["zeror", "knn"], metric=metric, jobs=1).results
    assert zeror["splits"] == knn["splits"] == (100 if metric == "f_measure" else 30)
    assert zeror["mean"] < knn["mean"] == 1


def test_a_split_that_one_learner_lacks_is_left_out_for_all():
    x = np.arange(40.0)
    frame = pd.DataFrame({"x": np.random.default_rng(1).permutation(x)}).assign(
        y=lambda f: f.x**1.2
    )
    report = mlrun.compare(frame, ["zeror", "linear"], metric="rmsle", repeats=1, jobs=1)
    folds = report.folds.pivot(index="fold", columns="learner", values="rmsle").dropna()
    assert 2 < len(folds) < 10  # the line goes below 0 for the smallest x
    for result in report.results:
        assert result["mean"] == pytest.approx(folds[result["learner"]].mean())


def test_classes_that_no_fold_has_together_are_pooled_without_a_test():
    report = mlrun.compare(table(1, 1, 1), ["zeror", "knn"], metric="macro_recall", jobs=1)
    assert [each["test"] for each in report.results] == [None, None]
    assert "predictions together" in str(report)


@pytest.mark.parametrize(("metric", "chance"), [("mcc", "0"), ("roc_area", "0.5")])
def test_tuning_gives_zeror_chance(metric, chance):
    spec = {"tune": {"learner": ["zeror", "knn"]}, "tuning": {"metric": metric}}
    lines = mlrun.train(table(3), spec).trained.describe().splitlines()
    assert [chance, "zeror"] in [line.split()[:2] for line in lines]


def test_test_rows_of_one_class_make_no_constant_answer_perfect():
    summary = mlrun.evaluate(table(3), "zeror", test=table(3)[:20]).summary
    assert np.isnan([summary["kappa"], summary["balanced_accuracy"]]).all()


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_a_condition_that_the_baseline_meets_gets_a_warning(cli, tmp_path, command):
    table(3).to_csv(tmp_path / "pumps.csv", index=False)
    line = command, "pumps.csv", "--learner", "knn", "--jobs", 1, "--require"
    assert "ZeroR baseline meets accuracy>0.9 too" in cli(*line, "accuracy>0.9").stderr
    assert "baseline" not in cli(*line, "accuracy>0.97").stderr
