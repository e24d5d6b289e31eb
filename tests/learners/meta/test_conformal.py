from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from mlrun.validation.splits import out_of_fold
from tests.tasks import fitted, numeric_task


def fanning(rows, seed):
    """Noise that grows tenfold along a column which says nothing of the mean."""
    rng = np.random.default_rng(seed)
    values = rng.random((rows, 2))
    return numeric_task(values, 9 * values[:, 0] + (0.1 + values[:, 1]) * rng.normal(size=rows))


def covered(model, task):
    lower, upper = model.answer(task.features).intervals.T
    return (lower <= task.outcomes) & (task.outcomes <= upper)


def test_few_rows_get_the_error_of_the_conformal_rank():
    task = fanning(39, 0)
    (held_out,) = out_of_fold([learners.build("linear")], task, 5, 1)
    radius = np.sort(abs(held_out.predicted - held_out.outcomes))[36 - 1]  # 0.9 of 39 + 1
    answers = fitted("linear --interval 0.9", task).answer(task.features)
    assert_allclose(answers.intervals - answers.predicted[:, None], [[-radius, radius]] * 39)


@pytest.mark.parametrize("learner", ["linear", "knn"])
def test_intervals_cover_and_widen_with_the_noise(learner):
    model, test = fitted(f"{learner} --interval 0.9", fanning(2000, 0)), fanning(4000, 1)
    widths = np.diff(model.answer(test.features).intervals)[:, 0]
    noise = test.features.column(1)
    assert covered(model, test).mean() == pytest.approx(0.9, abs=0.025)
    assert widths[noise > 0.8].mean() > 2.5 * widths[noise < 0.2].mean()


def test_new_groups_are_covered():
    def patients(seed):
        rng, groups = np.random.default_rng(seed), np.arange(300).repeat(4)
        outcomes = rng.normal(size=300)[groups] + rng.normal(0, 0.01, 1200)
        return numeric_task(rng.random((300, 2))[groups], outcomes, groups=groups)

    model = fitted("knn --interval 0.9", patients(0))
    assert covered(model, patients(1)).mean() == pytest.approx(0.9, abs=0.06)


def test_with_time_the_errors_are_those_of_forecasts():
    days = np.arange(90.0)
    task = numeric_task(days, days)
    timed, shuffled = (fitted("knn --interval 0.9", t) for t in (replace(task, times=days), task))
    assert (timed.radius, shuffled.radius) == (14, 1)


def test_on_a_log_scale_intervals_are_factors():
    task = fanning(300, 0)
    task = replace(task, outcomes=np.exp(task.outcomes))
    answers = fitted("linear --interval 0.9 --class-transform log", task).answer(task.features)
    assert_allclose(answers.intervals.prod(axis=1), answers.predicted**2)


def test_too_few_rows_are_refused():
    with pytest.raises(MlrunError, match="at least 99 out-of-fold predictions"):
        fitted("linear --interval 0.99", fanning(50, 0))


def test_the_figures_are_those_of_the_written_sets():
    report = mlrun.evaluate("glass.arff", "logistic", interval=0.9, folds=5)
    rows = report.predictions
    sets = rows["labels"].str.split("|")
    assert all(label in own for label, own in zip(rows["predicted"], sets, strict=True))
    hits = [label in own for label, own in zip(rows["actual"], sets, strict=True)]
    assert report.summary["coverage"] == pytest.approx(np.mean(hits))
    assert report.summary["coverage"] == pytest.approx(0.9, abs=0.05)
    assert report.summary["interval_size"] == pytest.approx(sets.map(len).mean())


def test_a_saved_model_writes_its_bounds_and_the_page_draws_them(tmp_path):
    task = fanning(150, 0)
    frame = pd.DataFrame(task.features.values, columns=["a", "b"]).assign(y=task.outcomes)
    mlrun.train(frame, "linear", tmp_path / "m", interval=0.8)
    rows = mlrun.predict(tmp_path / "m", frame)
    summary = mlrun.evaluate(frame, model=tmp_path / "m", html=tmp_path / "p.html").summary
    assert summary["coverage"] == pytest.approx(frame.y.between(rows.lower, rows.upper).mean())
    assert summary["interval_size"] == pytest.approx((rows.upper - rows.lower).mean())
    assert "<h2>Intervals</h2>" in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize(("data", "learner"), [("glass.arff", "knn -k 9"), ("cpu.arff", "linear")])
def test_a_store_keeps_the_intervals(data, learner, tmp_path):
    shared = {"interval": 0.9, "validation": "holdout", "order": "shuffled", "repeats": 1}
    metrics = ["coverage", "interval_size"]
    mlrun.compare(data, [learner], metric=metrics, store=tmp_path / "s.sqlite", **shared)
    stored = mlrun.results(tmp_path / "s.sqlite").figures()
    summary = mlrun.evaluate(data, learner, **shared).summary
    assert_allclose([stored[name] for name in metrics], [summary[name] for name in metrics])


@pytest.mark.parametrize(
    ("outcomes", "columns"),
    [(np.linspace(0, 1, 20), ["lower", "upper"]), (["a", "b"] * 10, ["labels", "p_a", "p_b"])],
)
def test_a_table_without_rows_gets_the_columns_of_intervals(outcomes, columns):
    rows = pd.DataFrame({"x": np.linspace(0, 1, 20) ** 2, "y": outcomes})
    table = mlrun.predict(mlrun.train(rows, "knn", interval=0.8), rows[["x"]][:0])
    assert table.empty
    assert list(table) == ["row", "predicted", *columns]


@pytest.mark.parametrize("learner", ["auto --effort low", "zeror --class-transform log"])
def test_a_constant_is_covered_despite_rounding(learner):
    task = numeric_task(np.arange(30), np.full(30, 78.905417))
    assert covered(fitted(f"{learner} --interval 0.9", task), task).all()
