import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.learners.meta.measurement_errors import Measurements
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import fit_model, learners
from tests.filters.tasks import NAN, names, task_of


@pytest.mark.parametrize(("shape", "deviation"), [("normal", 2), ("uniform", 2 / 3**0.5)])
def test_values_and_a_numeric_class_are_drawn_within_their_errors(shape, deviation):
    task = task_of({"e": [2, NAN] * 4000, "x": [10] * 8000, "z": [1] * 8000}, [5.0] * 8000)
    measured = Measurements.of(task, {"x": "e", "class": "e"}, shape)
    drawn = measured.drawn(np.random.default_rng(0))
    assert names(drawn.features) == ["x", "z"]
    assert (drawn.features.column(1) == 1).all()
    for values, centre in ((drawn.features.column(0), 10), (drawn.outcomes, 5)):
        assert (values[1::2] == centre).all()
        assert values[::2].mean() == pytest.approx(centre, abs=0.1)
        assert values[::2].std() == pytest.approx(deviation, rel=0.05)


def test_each_member_has_its_own_draw_and_the_error_predicts_nothing():
    def predicted(error):
        task = task_of({"x": [0, 1] * 10, "e": [error, 1.1 * error] * 10}, ["a", "b"] * 10)
        model = fit_model(learners.build("bagging --base knn --errors '{x: e}'"), task, 1)
        return model.predict(task_of({"x": [0, 0], "e": [error, 1.1 * error]}).features)[:, 0]

    assert predicted(0.01)[0] > 0.9
    assert 0.25 < predicted(100)[0] == predicted(100)[1] < 0.75


@pytest.mark.parametrize("wrapping", ["", "--interval 0.5"])
def test_new_rows_need_no_errors(tmp_path, wrapping):
    rows = pd.DataFrame({"e": 0.25, "x": np.arange(40) / 4, "y": np.arange(40) ** 1.5})
    mlrun.train(rows, f"bagging --size 3 --errors '{{x: e}}' {wrapping}", tmp_path / "m")
    without, given = (mlrun.predict(tmp_path / "m", rows[each]) for each in (["x"], ["x", "e"]))
    assert without.equals(given)


def test_no_filter_may_change_the_measurements_first():
    with pytest.raises(MlrunError, match="a filter ahead of bagging"):
        learners.build({"learner": "bagging", "errors": {"x": "e"}, "filters": ["normalise"]})


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        ("{x: err}", "no column 'err'"),
        ("{e: x}", "'x' holds -1"),
        ("{x: x}", "is the class or a measurement"),
        ("{class: e}", "'class' is nominal"),
        ("{1: 2}", "Give names"),
    ],
)
def test_mistakes_are_named(errors, message):
    task = task_of({"x": [-1, 1], "e": [1, 2]}, ["a", "b"])
    with pytest.raises(MlrunError, match=message):
        fit_model(learners.build(f"bagging --errors '{errors}'"), task, 1)
