from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import mlrun
from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.neighbours.knn import KNearest
from mlrun.support.errors import MlrunError
from mlrun.support.text import decimals
from mlrun.validation.learner import fit_model, learners, predict_variants
from mlrun.validation.metrics import find_metric
from mlrun.validation.resampling import resample_variants
from mlrun.validation.splits import inner_splits
from tests.learners.neighbours.oracle import (
    all_totals,
    awkward_task,
    plain_predictions,
    task_of,
)
from tests.tasks import fitted

LINE = task_of([0, 1, 4, 10], [0, 0, 1, 1], weights=[1, 2, 1, 1])
AT_3 = Table(LINE.features.attributes, np.array([[3.0]]))
SPECS = ["knn -k 3 --votes inverse", "IBk -K 2", "knn -k 2 --distance manhattan --normalise off"]


def predict(spec, train, features):
    return fitted(spec, train).predict(features)


@pytest.mark.parametrize(
    ("votes", "weigh"),
    [
        ("equal", lambda d: 1),
        ("inverse", lambda d: 1 / (d + 0.001)),
        ("inverse-square", lambda d: 1 / (d + 0.001) ** 2),
        ("similarity", lambda d: 1 - d),
    ],
)
def test_votes_by_hand(votes, weigh):
    sums = np.array([2 * weigh(0.2), weigh(0.1)]) + 1 / 4
    assert_allclose(predict(f"knn -k 2 --votes {votes}", LINE, AT_3), [sums / sums.sum()])


def test_all_rows_can_be_neighbours():
    assert_allclose(predict("knn -k all", LINE, AT_3), [[3.25 / 5.5, 2.25 / 5.5]])


def test_similarity_is_never_negative():
    train = task_of([0, 1], [10, 40], labels="", weights=[1, 2])
    assert_allclose(predict("knn -k 2 --votes similarity", train, AT_3), [30])


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("kind", ["missing", "duplicates", "words"])
def test_predictions_are_those_of_brute_force(kind, classes):
    task = awkward_task(kind, 500, classes)
    train, features = task.take(np.arange(300)), task.features.take(np.arange(300, 500))
    for spec, widening in (("knn -k 4", False), ("IBk -K 4", True)):
        totals = all_totals(train.features, features, widening=widening)
        assert_allclose(predict(spec, train, features), plain_predictions(train, totals, 4))


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("kind", ["missing", "duplicates", "outliers", "drift", "words"])
def test_one_pass_equals_a_fit_without_each_row(kind, spec):
    task = awkward_task(kind, 130)
    task = task.with_weights(np.ones(len(task)))
    rows = np.arange(len(task))
    fits = [predict(spec, task.take(rows != row), task.features.take([row]))[0] for row in rows]
    assert_array_equal(learners.build(spec).leave_one_out(task, 1), fits)


@pytest.mark.parametrize("spec", ["knn -k 3 --choose-k", "knn --distance vdm"])
def test_there_is_no_single_pass_where_fitting_uses_the_classes(spec):
    assert learners.build(spec).leave_one_out(awkward_task("mixed", 20), 1) is None


@pytest.mark.parametrize(
    ("kind", "classes", "spec"),
    [
        ("missing", 3, SPECS[0]),
        ("drift", 0, SPECS[0]),
        ("drift", 3, SPECS[1]),
        ("duplicates", 0, SPECS[2]),
        ("words", 3, SPECS[0]),
        ("words", 3, SPECS[1]),
        ("mixed", 3, "knn -k 3 --distance vdm"),
    ],
)
def test_learning_row_by_row_equals_a_fit_on_the_rows_before(kind, classes, spec):
    task = awkward_task(kind, 256, classes)
    predicted = learners.build(spec).predict_then_learn(task, 1)
    assert_array_equal(predicted[0], 1 / 3 if classes else np.nan)
    for row in [*range(1, 10), *range(10, 256, 3)]:
        fitted = predict(spec, task.take(np.arange(row)), task.features.take([row]))
        assert_allclose(predicted[row], fitted[0], rtol=1e-12)


@pytest.mark.parametrize("classes", [0, 3])
def test_variants_equal_their_own_fits(classes):
    task = awkward_task("ties", 400, classes)
    train, features = task.take(np.arange(300)), task.features.take(np.arange(300, 400))
    variants = [KNearest(k=k, votes=votes) for k in (1, 4, 25) for votes in ("equal", "inverse")]
    variants += [KNearest(k="all"), KNearest(distance="manhattan"), KNearest(k=5, choose_k=True)]
    together = [each.predicted for each in predict_variants(variants, train, features, 1)]
    for variant, predicted in zip(variants, together, strict=True):
        assert_allclose(predicted, fit_model(variant, train, 1).predict(features), rtol=1e-12)


def test_tuning_among_many_classes_judges_by_the_whole_probabilities():
    rows = np.random.default_rng(0).random((300, 2))
    task, ks = task_of(rows, (12 * rows[:, 0]).astype(int), "abcdefghijkl"), [1, 4, 150]
    spec = {"learner": "knn", "tune": {"k": ks}, "tuning": {"metric": "log_loss"}}
    lines = [line.split() for line in fitted(spec, task).describe().splitlines()]
    held_out = resample_variants([KNearest(k=k) for k in ks], inner_splits(task, 5, 1))
    for k, predictions in zip(ks, held_out, strict=True):
        assert [decimals(find_metric("log_loss").of(predictions)), f"k={k}"] in lines


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "hamming", "vdm"])
def test_sparse_and_dense_rows_give_the_same_figures(distance):
    task = awkward_task("words", 150)
    dense = task.with_features(Table(task.features.attributes, task.features.values))
    spec, half = f"IBk -K 3 -I --distance {distance}", np.arange(75)
    both = [predict(spec, each.take(half), each.features.take(half + 75)) for each in (task, dense)]
    assert_array_equal(*both)


def test_sparse_rows_are_never_made_dense(monkeypatch):
    task = awkward_task("words", 60)
    monkeypatch.setattr(Table, "_densified", lambda table: pytest.fail("made dense"))
    for spec in ("IBk -K 3 -X", "knn --distance vdm", "ib2", "ib3", "enn"):
        assert predict(spec, task, task.features).shape == (60, 3)


def test_a_sparse_table_that_is_nearly_full_is_searched_too():
    sparse = LINE.with_features(Table(AT_3.attributes, csr_array(LINE.features.values)))
    assert_array_equal(predict("knn", sparse, AT_3), predict("knn", LINE, AT_3))


@pytest.mark.parametrize("spec", ["knn --distance vdm", "local --distance vdm", "knn -p 3"])
def test_a_distance_that_cannot_be_used_is_refused_in_training(spec):
    with pytest.raises(mlrun.MlrunError, match=r"is numeric|power of minkowski"):
        mlrun.train("weather.numeric.arff", spec, class_="humidity")


def test_vdm_finds_labels_alike_that_go_with_the_same_classes():
    colour = Attribute("colour", "nominal", ("red", "pink", "blue", "unseen"))
    train = task_of([0] * 9, [0, 0, 0, 0, 0, 0, 1, 1, 1]).with_features(
        Table([colour], np.array([[0, 0, 0, 1, 1, 1, 1, 2, 2]], float).T)
    )
    model = fit_model(KNearest(k="all", distance="vdm"), train, 1)
    found = model.space.search.around(model.space.queries(train.features.take([0])), 9)
    assert_allclose(found.totals, [0] * 3 + [2 * 0.25**2] * 4 + [2] * 2)
    found = model.space.search.around(model.space.queries(Table([colour], np.array([[3.0]]))), 1)
    assert_allclose(found.totals, [2 * (3 / 4 - 2 / 3) ** 2] * 4)


def test_choose_k_takes_the_smallest_k_that_outvotes_the_noise():
    train = task_of([0, 1.1, 2, 3.2, 4.5, 10, 11.1, 12.3, 13.6], [0, 0, 1, 0, 0, 1, 1, 1, 1])
    model = fit_model(KNearest(k=5, choose_k=True), train, 1)
    assert model.facts() == {"size": 9, "k": 2}
    assert model.describe().endswith("k was chosen from 1 to 5 by leave-one-out")


def test_the_explanation_lists_the_neighbours():
    assert fit_model(KNearest(k=2), LINE, 1).explain(AT_3).splitlines() == [
        "The 2 nearest stored rows:",
        "Distance  Weight  y  x0",
        "     0.1   33.3%  b  4",
        "     0.2   66.7%  a  1",
    ]


def test_a_long_explanation_is_cut_short():
    task = awkward_task("wide", 20)
    lines = fit_model(KNearest(k="all"), task, 1).explain(task.features.take([0])).splitlines()
    assert lines[1].endswith("...")
    assert max(map(len, lines)) <= 100
    assert lines[-1] == "and 5 more"


def test_without_attributes_every_row_ties():
    task = awkward_task("flat", 200)
    task = task.with_features(task.features.select([]))
    expected = plain_predictions(task, np.zeros((200, 200)), 1)
    assert_allclose(predict("IBk", task, task.features), expected)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("knn -p 3", "p is the power of minkowski, and the distance is euclidean"),
        ("knn -k all --choose-k", "choose-k needs the largest k to try"),
        ("knn --distance vdm", "the distance vdm compares class shares, and 'y' is numeric"),
    ],
)
def test_refusals(spec, message):
    task = awkward_task("mixed", 10, classes=0)
    with pytest.raises(MlrunError, match=message):
        predict(spec, task, task.features)


def test_choose_k_cannot_learn_row_by_row():
    with pytest.raises(MlrunError, match="knn cannot choose k afresh for every row"):
        KNearest(k=3, choose_k=True).predict_then_learn(LINE, 1)


def test_a_model_with_an_undeclared_class_is_refused():
    with pytest.raises(ValueError, match="a class that is not declared"):
        replace(fit_model(KNearest(), LINE, 1), train=replace(LINE, outcomes=[0, 1, 2, 0]))


@pytest.mark.parametrize(("learner", "right"), [("IBk", 0), ("knn", 8)])
def test_dates_count_except_in_weka(cli_json, tmp_path, learner, right):
    """Weka gets none of these right."""
    rows = [
        f"2020-{month}-0{n + 1},{2 * n + 1 + (y == 'b')},{y}"
        for month, y in (("01", "a"), ("12", "b"))
        for n in range(4)
    ]
    (tmp_path / "d.csv").write_text("\n".join(["day,x,y", *rows]))
    summary = cli_json("evaluate", "d.csv", "--learner", learner, "--folds", 4)["summary"]
    assert summary["correct"] == right
