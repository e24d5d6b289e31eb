from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from mlrun.data.table import Table
from mlrun.support.java_random import JavaRandom
from tests.learners.neighbours.oracle import (
    all_totals,
    awkward_task,
    plain_predictions,
    task_of,
)
from tests.tasks import fitted

REDUCERS = ["ib2", "ib3", "enn", "prototypes"]


def noisy_halves(count, noise):
    rng = np.random.default_rng(0)
    rows = rng.random((count, 2))
    return task_of(rows, (rows[:, 0] > 0.5) ^ (rng.random(count) < noise))


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("kind", ["missing", "ties", "duplicates", "words"])
def test_ib2_keeps_the_rows_that_a_plain_pass_keeps(kind, classes):
    task = awkward_task(kind, 700, classes)
    totals, kept = all_totals(task.features, task.features), []
    allowed = 0 if classes else 0.5 * np.cov(task.outcomes, aweights=task.weights, ddof=0) ** 0.5
    for row in JavaRandom(1).shuffled(np.arange(len(task))):
        nearest = kept[totals[row, kept].argmin()] if kept else None
        if nearest is None or abs(task.outcomes[nearest] - task.outcomes[row]) > allowed:
            kept = sorted([*kept, row])
    assert_array_equal(fitted("ib2", task).train.features.rows, kept)


def interval(hits, tries, confidence):
    if not tries:
        return 0, 1
    z, rate = NormalDist().inv_cdf(0.5 + confidence / 2), hits / tries
    half = z * (rate * (1 - rate) / tries + z * z / 4 / tries**2) ** 0.5
    return [(rate + z * z / 2 / tries + side) / (1 + z * z / tries) for side in (-half, half)]


def test_ib3_keeps_the_rows_that_the_published_loop_keeps():
    task, random = noisy_halves(600, 0.15), JavaRandom(1)
    totals, classes = all_totals(task.features, task.features), task.classes.tolist()
    records, counts = {}, [0, 0]

    def accepted(row):
        frequency = interval(counts[classes[row]], sum(counts), 0.9)
        return interval(*records[row], 0.9)[0] > frequency[1]

    for new in random.shuffled(np.arange(len(task))):
        counts[classes[new]] += 1
        judge = next(filter(accepted, sorted(records, key=totals[new].__getitem__)), None)
        if judge is None and records:
            judge = sorted(records)[random.below(len(records))]
        for row in [row for row in records if totals[new, row] <= totals[new, judge]]:
            records[row] = records[row][0] + (classes[row] == classes[new]), records[row][1] + 1
            frequency = interval(counts[classes[row]], sum(counts), 0.75)
            if interval(*records[row], 0.75)[1] < frequency[0]:
                del records[row]
        if judge is None or classes[judge] != classes[new]:
            records[new] = 0, 0
    assert_array_equal(fitted("ib3", task).train.features.rows, sorted(filter(accepted, records)))


def test_ib3_and_enn_withstand_the_noise_that_ib2_collects():
    noisy, clean = noisy_halves(1500, 0.2), noisy_halves(1500, 0)
    models = {name: fitted(name, noisy.take(np.arange(1000))) for name in ("ib2", "ib3", "enn")}
    test = clean.take(np.arange(1000, 1500))
    right = {
        name: np.mean(model.predict(test.features).argmax(axis=1) == test.classes)
        for name, model in models.items()
    }
    assert min(right["ib3"], right["enn"]) > right["ib2"] + 0.1
    assert models["ib3"].facts()["size"] < models["ib2"].facts()["size"] / 3


def test_enn_drops_the_row_among_strangers():
    model = fitted("enn", task_of([0, 1, 2, 3, 4, 10, 11, 12, 13], [0, 0, 1, 0, 0, 1, 1, 1, 1]))
    assert model.train.features.rows.tolist() == [0, 1, 3, 4, 5, 6, 7, 8]
    assert model.describe().splitlines() == [
        "Kept 8 rows for 9 training rows (88.9%)",
        "using 1 nearest neighbour, euclidean distance and equal votes",
        "",
        "Class  Kept",
        "a         4",
        "b         4",
    ]


def test_enn_never_drops_every_row():
    assert fitted("enn", task_of([0, 1], [0, 1])).facts() == {"size": 2}


def test_more_passes_of_enn_drop_more():
    task = noisy_halves(400, 0.3)
    assert len(fitted("enn --passes 9", task).train) < len(fitted("enn", task).train)


def test_kept_rows_are_measured_by_the_ranges_of_all():
    task = awkward_task("outliers", 80)
    model = fitted("enn -k 2", task)
    totals = all_totals(task.features, task.features)[:, model.train.features.rows]
    assert_allclose(model.predict(task.features), plain_predictions(model.train, totals, 2))


def test_prototypes_are_weighted_means_within_each_class():
    task = task_of([0, 3, 100, 102, 50, 50], [0, 0, 0, 0, 1, 1], weights=[2, 1, 1, 1, 1, 1])
    kept = fitted("prototypes --clusters 2", task).train
    found = sorted(zip(kept.features.values[:, 0], kept.outcomes, kept.weights, strict=True))
    assert_allclose(found, [(1, 0, 3), (50, 1, 2), (101, 0, 2)])


@pytest.mark.parametrize("spec", ["prototypes", "prototypes --no-normalise --clusters 90"])
def test_sparse_rows_have_the_prototypes_of_the_same_dense_rows(spec):
    rng = np.random.default_rng(0)
    cells = rng.normal(size=(120, 100)) * (rng.random((120, 100)) < 0.08)
    cells[:, 0], cells[::7, 1], cells[:, 2] = 1e6 + rng.random(120), np.nan, 0
    dense = task_of(np.tile(cells, (2, 1)), np.arange(240) % 2, weights=rng.integers(1, 4, 240))
    sparse = dense.with_features(Table(dense.features.attributes, csr_array(dense.features.values)))
    found, expected = (fitted(spec, task).train for task in (sparse, dense))
    assert_allclose(found.features.values, expected.features.values, atol=1e-9)
    assert_array_equal(found.weights, expected.weights)


def test_sparse_queries_of_prototypes_are_never_made_dense(monkeypatch):
    cells = np.random.default_rng(0).random((120, 100)).clip(0.95) - 0.95
    dense = task_of(cells, np.arange(120) % 2)
    model = fitted("prototypes", dense)
    expected = model.predict(dense.features)
    monkeypatch.delattr(Table, "_densified")
    assert_allclose(model.predict(Table(dense.features.attributes, csr_array(cells))), expected)


def test_a_prototype_in_regression_has_its_cluster_s_mean():
    task = task_of([0, 1, 100, 101], [1, 3, 10, 20], labels="")
    assert_allclose(fitted("prototypes --clusters 2", task).predict(task.features), [2, 2, 15, 15])


@pytest.mark.parametrize("name", REDUCERS)
@pytest.mark.parametrize("distance", ["manhattan", "vdm"])
def test_every_distance_serves(name, distance):
    task = awkward_task("missing", 60)
    model = fitted(f"{name} --distance {distance}", task)
    assert_allclose(model.predict(task.features).sum(axis=1), 1)
    assert "nearest stored row" in model.explain(task.features.take([0]))
