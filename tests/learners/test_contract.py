"""What every registered learner promises."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from mlrun.cli.commands.evaluate import evaluate
from mlrun.cli.commands.models import train
from mlrun.data.attribute import Attribute
from mlrun.data.reading.schema import Schema
from mlrun.data.table import Table
from mlrun.saving.model_file import load_model, save_model
from mlrun.saving.trained import TrainedModel
from mlrun.spec.options import options_of
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from mlrun.validation.baseline import baseline
from mlrun.validation.learner import Data, fit_model, learners, predict_variants
from tests.tasks import degenerate_tasks, example_learner, mixed_task

CASES = [(name, kind) for name in learners.names() for kind in learners.get(name).tasks]
CASES += [(name, "classification") for name in ("NaiveBayes -K", "NaiveBayes -D", "BayesNet")]
CASES += [(name, "regression") for name in ("SMOreg", "M5P", "Bagging -I 3")]


@pytest.fixture(params=CASES, ids="-".join, scope="module")
def case(request):
    name, kind = request.param
    learner, task, test = example_learner(name, kind), mixed_task(kind), mixed_task(kind, 40, 1)
    model = fit_model(learner, task, 1)
    return learner, task, test, model, model.predict(test.features)


def assert_sound(predicted, task, rows, message=""):
    assert np.isfinite(predicted).all(), message
    if task.kind == "regression":
        assert predicted.shape == (rows,), message
    else:
        assert predicted.shape == (rows, task.class_count), message
        assert (predicted >= 0).all(), message
        assert_allclose(predicted.sum(axis=1), 1, rtol=1e-6, err_msg=message)


def test_probabilities_cover_every_declared_class_and_sum_to_one(case):
    _, task, test, _, predicted = case
    assert_sound(predicted, task, len(test))


def test_it_learns_an_easy_pattern(case):
    learner, task, test, _, predicted = case
    if learner.name == "zeror":
        assert_allclose(predicted[0], baseline(task))
    elif task.kind == "regression":
        assert np.abs(predicted - test.outcomes).mean() < 0.8 * test.outcomes.std()
    else:
        assert (predicted.argmax(axis=1) == test.classes).mean() > 0.5


def test_a_prediction_does_not_depend_on_the_other_rows(case):
    *_, test, model, predicted = case
    for row in (0, 17, 39):
        assert_allclose(model.predict(test.features.take([row]))[0], predicted[row], 1e-5, 1e-7)


def test_the_same_seed_gives_the_same_model_on_any_number_of_jobs(case):
    learner, task, test, _, predicted = case
    for jobs in (1, 3):
        with using_jobs(jobs):
            assert_array_equal(fit_model(learner, task, 1).predict(test.features), predicted)


def test_a_fold_learns_nothing_from_the_rest_of_its_table(case):
    learner, task, test, _, predicted = case
    rest = np.where([True, True, False, False, False], 1.37, 1) * test.features.values
    shared = Table(task.features.attributes, np.vstack([rest, task.features.values]))
    fold = task.with_features(shared.take(np.arange(len(rest), len(shared))))
    assert_allclose(fit_model(learner, fold, 1).predict(test.features), predicted, 1e-5, 1e-7)


def test_sparse_and_dense_tables_give_the_same_predictions(case):
    learner, task, test, _, predicted = case
    train, features = (
        Table(each.features.attributes, csr_array(each.features.values)) for each in (task, test)
    )
    sparse = fit_model(learner, task.with_features(train), 1).predict(features)
    assert_allclose(sparse, predicted, 1e-4, 1e-4)


def test_rows_of_no_weight_play_no_part(case):
    learner, task, test, _, predicted = case
    doubled = task.take(np.tile(np.arange(len(task)), 2))
    outcomes = np.concatenate([task.outcomes, task.outcomes[::-1]])
    weights = np.concatenate([task.weights, np.zeros(len(task))])
    model = fit_model(learner, replace(doubled, outcomes=outcomes, weights=weights), 1)
    assert_allclose(model.predict(test.features), predicted, 1e-5, 1e-7)


def test_degenerate_data_gives_a_sound_model_or_a_clear_error(case):
    learner, task, *_ = case
    refused = []
    for name, odd in degenerate_tasks(task.kind).items():
        try:
            model = fit_model(learner, odd, 1)
        except MlrunError:
            refused.append(name)
            continue
        assert_sound(model.predict(odd.features), odd, len(odd), name)
        assert model.describe(), name
    assert "constant column" not in refused
    assert "missing column" not in refused


def test_text_is_taken_or_the_filter_is_named(case):
    learner, task, *_ = case
    texts = Attribute("note", "string", ("some words", "other words"))
    worded = task.with_features(Table([texts], task.classes[:, None] % 2.0))
    if learner.name in ("zeror", "auto"):
        assert Data.TEXT in learner.accepts
    else:
        with pytest.raises(MlrunError, match="bag-of-words"):
            fit_model(learner, worded, 1)


def test_the_model_describes_itself(case):
    *_, test, model, _ = case
    assert model.describe().strip()
    assert all(isinstance(fact, str | int | float) for fact in model.facts().values())
    assert model.explain(test.features.take([3])) != ""


def test_the_spec_survives_json_words_and_pickle(case):
    learner = case[0]
    assert learners.build(json.dumps(learner.spec())) == learner
    assert learners.build(str(learner)) == learner
    assert pickle.loads(pickle.dumps(learner)) == learner


def test_no_option_is_hidden_by_one_of_a_command(case):
    taken = {flag for c in (evaluate, train) for each in c.params for flag in each.opts}
    flags = {option.flag for option in options_of(type(case[0])).values()}
    assert flags & taken <= {"--costs"}


def test_the_model_survives_a_model_file(case, tmp_path):
    learner, task, test, model, predicted = case
    schema = Schema(task.features.attributes, task.target)
    trained = TrainedModel(learner, model, schema, baseline(task), "data", len(task), 0, 1, 0.0)
    save_model(trained, tmp_path / "saved")
    loaded = load_model(tmp_path / "saved")
    assert_array_equal(loaded.predict(test.features), predicted)
    assert loaded.describe() == trained.describe()
    assert loaded.learner == learner


def test_shortcuts_equal_the_fits_that_they_stand_for(case):
    learner, task, test, _, predicted = case
    assert_allclose(
        predict_variants([learner], task, test.features, 1)[0].predicted, predicted, 1e-9
    )
    if (one_pass := learner.leave_one_out(task, 1)) is not None:
        for row in range(len(task)):
            model = fit_model(learner, task.take(np.arange(len(task)) != row), 1)
            assert_allclose(model.predict(task.features.take([row]))[0], one_pass[row], 1e-9)
    if learner.is_updatable() and getattr(learner, "distribution", "") not in (
        "kernel",
        "intervals",
    ):
        whole = learner.predict_then_learn(task, 1)
        assert_allclose(learner.predict_then_learn(task.take(range(30)), 1), whole[:30], 1e-9)
