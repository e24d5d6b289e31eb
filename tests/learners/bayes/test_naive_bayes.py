from dataclasses import replace
from math import erfc, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from mlrun.api.evaluate import evaluate
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.learners.bayes.normal import WIDEST_BY_COLUMN
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from tests.learners.made_tasks import made, mixed
from tests.tasks import fitted, numeric_task, rows_like, sample, with_cells

MULTINOMIAL = "naive-bayes --distribution multinomial"


def summary(task, learner):
    attributes = [*task.features.attributes, task.target]
    table = Table(attributes, np.column_stack([task.features.values, task.outcomes]))
    return evaluate(Dataset("made", table, task.weights), learner).to_dict()["summary"]


@pytest.mark.parametrize(
    ("data", "learner", "weighted", "correct", "mae", "rmse"),
    [
        ("iris", "naive-bayes", False, 144, 0.0342, 0.155),
        ("glass", "NaiveBayes", False, 104, 0.1541, 0.3399),
        ("labor", "NaiveBayes", True, 63, 0.1087, 0.292),
        ("iris", "NaiveBayesMultinomial", False, 143, 0.283, 0.3408),
        ("iris", "NaiveBayesMultinomial", True, 172.5, 0.2871, 0.3445),
    ],
)
def test_cross_validation_gives_wekas_figures(data, learner, weighted, correct, mae, rmse):
    task = sample(data)
    if weighted:
        task = task.with_weights((1 + np.arange(len(task)) % 4) / 2)
    found = summary(task, learner)
    assert_allclose(
        [found["correct"], found["mae"], found["rmse"]], [correct, mae, rmse], atol=5e-5
    )


@pytest.mark.parametrize("learner", ["naive-bayes", "NaiveBayes"])
def test_variances_do_not_cancel(learner):
    iris = sample("iris")
    # Whole numbers without gaps keep their places among the steps when they are shifted.
    near = with_cells(iris, iris.features.values.round())
    far = with_cells(iris, near.features.values + 1e12)
    expected = fitted(learner, near).predict(near.features)
    assert_allclose(fitted(learner, far).predict(far.features), expected, atol=1e-3)
    assert summary(with_cells(iris, iris.features.values + 1e8), learner)["accuracy"] > 0.94


@pytest.mark.parametrize("unit", [2.0**-990, 2.0**-20, 2.0**270, 2.0**1000])
def test_units_do_not_matter(unit):
    task = sample("glass")
    scaled = with_cells(task, task.features.values * unit)
    expected = fitted("naive-bayes", task).predict(task.features)
    assert_allclose(fitted("naive-bayes", scaled).predict(scaled.features), expected, rtol=1e-6)


def test_minus_one_and_one_stay_apart():
    task = made([-1, -1, 1, 1], [0, 0, 1, 1])
    assert fitted("naive-bayes", task).predict(task.features)[2, 1] > 0.99
    assert fitted("NaiveBayes", task).predict(task.features)[2, 1] == 0.5


def test_only_wekas_tails_are_lopsided():
    task = made([-1, 0, 1, -2, 0, 2], [0, 0, 0, 1, 1, 1])
    far = rows_like(task, -16, 16)
    assert_array_equal(*fitted("naive-bayes", task).predict(far))
    assert_allclose(fitted("NaiveBayes", task).predict(far), [[0, 1], [0.5, 0.5]], atol=1e-12)


@pytest.mark.parametrize("places", [1, 12])
def test_repeated_and_distinct_values_follow_the_formula(places):
    random = np.random.default_rng(1)
    classes = random.integers(2, size=3000)
    values = random.normal(classes, 1 + classes).round(places)
    task, levels = made(values, classes), np.unique(values)
    precision = np.ptp(levels) / (len(levels) - 1)
    steps = np.rint(values / precision)

    def score(own):
        z = np.abs(steps - own.mean())[:, None] + [-0.5, 0.5]
        tails = np.vectorize(erfc)(z / own.std() / sqrt(2))
        return (len(own) + 1) * (tails[:, 0] - tails[:, 1])

    scores = np.column_stack([score(steps[classes == label]) for label in (0, 1)])
    expected = scores / scores.sum(axis=1, keepdims=True)
    assert_allclose(fitted("naive-bayes", task).predict(task.features), expected, rtol=1e-10)


@pytest.mark.parametrize("learner", ["naive-bayes", MULTINOMIAL, "bayes-net", "oner", "ripper"])
@pytest.mark.parametrize("size", [20, 300])
def test_a_fold_gives_the_model_of_a_fresh_table(learner, size):
    whole = mixed(400)
    fold = whole.take(np.random.default_rng(size).integers(400, size=size))
    shared, fresh = fitted(learner, fold), fitted(learner, with_cells(fold, fold.features.values))
    assert_allclose(shared.predict(whole.features), fresh.predict(whole.features), rtol=1e-9)


@pytest.mark.parametrize("learner", ["naive-bayes", "NaiveBayes", MULTINOMIAL])
@pytest.mark.parametrize("spare_columns", [0, WIDEST_BY_COLUMN])
def test_sparse_data_gives_the_same_and_is_never_made_dense(learner, spare_columns, monkeypatch):
    small = mixed()
    spare = np.random.default_rng(2).binomial(2, 0.01, (len(small), spare_columns))
    cells, labels = np.hstack([small.features.values, spare]), [0, 0, 4, 2] + [0] * spare_columns
    dense = made(cells, small.classes, labels, small.weights)
    sparse, train = with_cells(dense, csr_array(cells)), np.arange(90)[::-1]
    expected = fitted(learner, dense.take(train)).predict(dense.features)
    monkeypatch.delattr(Table, "_densified")
    found = fitted(learner, sparse.take(train)).predict(sparse.features)
    assert_allclose(found, expected, rtol=1e-8)


def test_multinomial_agrees_with_scikit_learn():
    from sklearn.naive_bayes import MultinomialNB

    random = np.random.default_rng(3)
    counts, weights = random.poisson(1, (40, 9)), random.random(40)
    task = made(counts, np.arange(40) % 3, weights=weights)
    prior = np.bincount(task.classes, weights) + 1
    other = MultinomialNB(class_prior=prior / prior.sum()).fit(counts, task.classes, weights)
    assert_allclose(fitted(MULTINOMIAL, task).predict(task.features), other.predict_proba(counts))


def test_multinomial_refuses_negative_values():
    message = r"needs counts from 0 to 1e\+100, and 'x1' has the value -2.5\.\n  Use --distribution"
    with pytest.raises(MlrunError, match=message):
        fitted(MULTINOMIAL, made([[1, 2], [3, -2.5]], [0, 1]))


@pytest.mark.parametrize(("spec", "columns"), [(MULTINOMIAL, range(4)), ("naive-bayes", [2, 3])])
def test_leave_one_out_equals_a_fit_for_each_row(spec, columns):
    task = mixed(30)
    task, rows = task.with_features(task.features.select(columns)), np.arange(30)
    each = [fitted(spec, task.take(rows != at)).predict(task.features)[at] for at in rows]
    assert_allclose(learners.build(spec).leave_one_out(task, 1), each)


@pytest.mark.parametrize("spec", ["naive-bayes", "NaiveBayes"])
def test_leave_one_out_follows_the_precision_that_each_row_leaves(spec):
    rng = np.random.default_rng(3)
    for _ in range(40):
        size = rng.integers(2, 14)
        columns = [
            rng.normal(size=size),
            rng.integers(-4, 9, size) / 10,
            rng.choice([-1, 1, 1, -1, 0, np.nan], size),
            np.append(rng.integers(5, size=size - 1), 1e12),
        ]
        task = numeric_task(np.transpose(columns), rng.integers(3, size=size), "abc")
        task, rows = task.with_weights(rng.choice([1, 1, 0.3, 1e7], size)), np.arange(size)
        each = [fitted(spec, task.take(rows != at)).predict(task.features)[at] for at in rows]
        assert_allclose(learners.build(spec).leave_one_out(task, 1), each, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(("spec", "columns"), [(MULTINOMIAL, range(4)), ("naive-bayes", [1, 2, 3])])
def test_learning_row_by_row_equals_a_fit_on_the_rows_before(spec, columns):
    task = mixed(60)
    cells = task.features.values.copy()
    cells[:, 1] = np.minimum(cells[:, 1], 2)
    cells[:3, 1] = 0, 1, 2  # whole numbers without gaps are not changed by rounding
    task = task.with_features(with_cells(task, cells).features.select(columns))
    each = [fitted(spec, task.take(range(at))).predict(task.features)[at] for at in range(3, 60)]
    found = learners.build(spec).predict_then_learn(task, 1)
    assert_allclose(found[0], 1 / 3)
    assert_allclose(found[3:], each, rtol=1e-9)


@pytest.mark.parametrize("spec", ["naive-bayes", MULTINOMIAL])
def test_learning_row_by_row_does_not_look_ahead(spec):
    task, learner = mixed(), learners.build(spec)
    start = task.take(range(25))
    alone = learner.predict_then_learn(with_cells(start, start.features.values), 1)
    assert_array_equal(learner.predict_then_learn(task, 1)[:25], alone)


@pytest.mark.parametrize("spec", ["naive-bayes", "NaiveBayes"])
@pytest.mark.parametrize(
    "values",
    [
        [-1.7e308, 1.7e308, 0, 1],
        [1.7e308] * 4,
        [np.nan] * 4,
        [0, 5e-324, 0, 1e-323],
        [0, 1e-300, 0, 1e300],
    ],
)
def test_extreme_columns_give_probabilities(spec, values):
    task = made(values, [0, 1, 0, 1])
    model = fitted(spec, task)
    assert_allclose(model.predict(rows_like(task, -1e308, 0, 1e308)).sum(axis=1), 1)
    assert_allclose(learners.build(spec).predict_then_learn(task, 1).sum(axis=1), 1)
    assert "nan" not in model.describe()


def test_the_model_shows_wekas_estimates():
    lines = [
        line.split()
        for line in fitted("NaiveBayes", sample("weather.numeric")).describe().split("\n")
    ]
    assert lines[3:5] == [["Attribute", "yes", "no"], ["(0.63)", "(0.38)"]]
    assert lines[7] == ["sunny", "3.0", "4.0"]
    assert lines[10] == ["[total]", "12.0", "8.0"]
    assert lines[13:17] == [
        ["mean", "72.9697", "74.8364"],
        ["std.", "dev.", "5.2304", "7.384"],
        ["weight", "sum", "9", "5"],
        ["precision", "1.9091", "1.9091"],
    ]


def test_dates_are_shown_as_dates():
    task = made(np.array([0, 2, 3, 1]) * 86_400_000, [0, 0, 1, 1])
    task = task.with_features(Table([Attribute("day", "date")], task.features.values))
    text = " ".join(fitted("naive-bayes", task).describe().split())
    assert "mean 1970-01-02 1970-01-03 std. dev. (days) 1 1" in text


def test_an_explanation_has_the_largest_terms_first():
    weather = sample("weather.nominal")
    # Sunny is 4/8 against 3/12, hot 3/8 against 3/12, high 5/7 against 4/11, calm 3/7 against 7/11.
    assert fitted("naive-bayes", weather).explain(weather.features.take([0])) == (
        "Log odds of no against yes: 0.868\n"
        "  +0.693  outlook = sunny\n"
        "  +0.675  humidity = high\n"
        "  +0.405  temperature = hot\n"
        "  -0.395  windy = FALSE\n"
        "  -0.511  prior"
    )


@pytest.mark.parametrize("learner", ["naive-bayes", MULTINOMIAL, "bayes-net", "oner", "ripper"])
def test_a_table_that_does_not_fit_is_refused(learner):
    task = mixed()
    model = fitted(learner, task)
    with pytest.raises(MlrunError, match="the model needs 4 attributes, and the data has 3"):
        model.predict(task.features.select([0, 1, 2]))
    with pytest.raises(MlrunError, match="'x2' has a value that the model does not know"):
        model.predict(rows_like(task, [1, 1, 4, 0]))


def test_damaged_models_are_refused():
    normal, multinomial = fitted("naive-bayes", mixed()), fitted(MULTINOMIAL, mixed())
    for model, field in [(normal, "counts"), (normal, "moments"), (multinomial, "log_shares")]:
        with pytest.raises(ValueError, match="do not match"):
            replace(model, **{field: getattr(model, field)[1:]})


def test_the_text_of_a_wide_table_is_cut_short_but_for_wekas_name():
    task = numeric_task(np.arange(480.0).reshape(4, 120), np.arange(4) % 2, "ab")
    assert fitted("naive-bayes", task).describe().endswith("and 20 more attributes")
    assert fitted("NaiveBayes", task).describe().count("std. dev.") == 120
