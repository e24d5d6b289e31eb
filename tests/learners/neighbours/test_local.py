import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.data.table import Table
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import fit_model, learners
from tests.learners.neighbours.oracle import awkward_task, task_of
from tests.tasks import fitted

XS = np.linspace(0, 6, 61)
WAVE = task_of(XS, np.sin(XS), labels="")
QUERY = Table(WAVE.features.attributes, np.array([[2.03]]))


@pytest.mark.parametrize(
    ("weighting", "weigh"),
    [
        ("linear", lambda share: 1 - share),
        ("tricube", lambda share: (1 - share**3) ** 3),
        ("gaussian", lambda share: np.exp(-2 * share**2)),
        ("equal", np.ones_like),
    ],
)
def test_with_linear_it_is_weighted_least_squares_on_the_neighbours(weighting, weigh):
    gaps = np.abs(XS - 2.03)
    near = gaps.argsort()[:9]
    weights = weigh(gaps[near] / gaps[near].max() / 1.0001)
    line = np.polyfit(XS[near], np.sin(XS[near]), 1, w=np.sqrt(weights))
    learner = learners.build(f"local -k 9 --base linear --weighting {weighting}")
    assert_allclose(fit_model(learner, WAVE, 1).predict(QUERY), [np.polyval(line, 2.03)])


def test_on_all_rows_with_equal_weights_it_is_its_base():
    task = awkward_task("mixed", 40)
    local, base = (
        fitted(spec, task).predict(task.features)
        for spec in ("local -k all --weighting equal", "naive-bayes")
    )
    assert_allclose(local, base)


@pytest.mark.parametrize("base", ["naive-bayes", "c45", "knn"])
def test_each_query_gets_a_fit_on_its_own_neighbours_alone(base):
    rng = np.random.default_rng(0)
    xs, asked = rng.random(100), rng.random(17)
    task = task_of(xs, rng.integers(2, size=100))
    queries = Table(task.features.attributes, asked[:, None])
    found = fitted(f"local -k 9 --weighting equal --base {base}", task).predict(queries)
    for at, x in enumerate(asked):
        alone = fitted(base, task.take(np.abs(xs - x).argsort()[:9]))
        assert_allclose(found[at], alone.predict(queries.take([at]))[0])


def test_the_explanation_has_the_neighbours_and_their_model():
    text = fitted("local -k 3 --base zeror", WAVE).explain(QUERY)
    assert text.startswith("The 3 nearest stored rows:")
    assert "Fitted on them, zeror:\nZeroR predicts class value: 0.89" in text


def test_a_base_that_cannot_do_the_task_is_refused_when_fitting():
    with pytest.raises(MlrunError, match="ib3 cannot do regression"):
        fitted("local --base ib3", WAVE)
