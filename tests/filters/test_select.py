import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.api.rank import rank
from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.filters.filter import filters
from mlrun.filters.scores import column_scores
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from tests.filters.tasks import filtered, fit, names, task_of
from tests.tasks import as_sparse, sample

WEKAS_FIRST_FOUR = [
    ("iris", "info-gain", [0.698, 0.376, 1.418, 1.378]),
    ("iris", "gain-ratio", [0.381, 0.242, 0.734, 0.871]),
    ("iris", "correlation", [0.478, 0.397, 0.615, 0.592]),
    ("weather.nominal", "info-gain", [0.2467, 0.0292, 0.1518, 0.0481]),
    ("weather.nominal", "gain-ratio", [0.1564, 0.0188, 0.1518, 0.0488]),
    ("weather.nominal", "correlation", [0.293, 0.113, 0.447, 0.258]),
    ("labor", "info-gain", [0, 0.2948, 0.1893, 0.0307]),
    ("labor", "correlation", [0.1699, 0.6054, 0.5358, 0.4011]),
    ("cpu", "correlation", [-0.307, 0.795, 0.863, 0.663]),
]


@pytest.mark.parametrize(("data", "method", "wekas"), WEKAS_FIRST_FOUR)
def test_the_scores_are_wekas(data, method, wekas):
    task = sample(data)
    scores = column_scores(task, method)
    assert_allclose(scores[:4], wekas, atol=5e-4)
    assert_allclose(column_scores(as_sparse(task), method), scores, atol=1e-9)


@pytest.mark.parametrize("method", ["info-gain", "gain-ratio", "correlation"])
def test_a_weight_counts_as_copies(method):
    task = sample("vote")
    copies = np.resize([0, 1, 3], len(task))
    repeated = task.take(np.repeat(np.arange(len(task)), copies))
    assert_allclose(
        column_scores(task.with_weights(copies), method), column_scores(repeated, method)
    )


def test_a_negative_correlation_ranks_by_its_size():
    task = task_of({"weak": [1, 3, 2, 2], "falling": [4, 3, 2, 1]}, [1, 2, 3, 4])
    assert names(filtered("select --top 1", task)) == ["falling"]


@pytest.mark.parametrize(
    ("options", "count"),
    [("", 10), ("--top 99", 16), ("--threshold 0.3", 6), ("--threshold 0.3 --top 2", 2)],
)
def test_top_and_threshold_limit_a_ranking(options, count):
    assert len(filtered(f"select {options}", sample("vote")).attributes) == count


def test_choosing_from_pure_noise_scores_at_chance():
    rng = np.random.default_rng(1)
    values = np.column_stack([rng.normal(size=(120, 2000)), np.arange(120) % 2])
    attributes = [
        *(Attribute(f"x{at}") for at in range(2000)),
        Attribute("y", "nominal", ("a", "b")),
    ]
    noise = Dataset("noise", Table(attributes, values), np.ones(120))
    for method in ("info-gain", "correlation"):
        chosen = [f"select --method {method} --top 20"]
        report = mlrun.evaluate(noise, "knn", filters=chosen, tune={"k": [1, 5, 9]})
        assert 0.35 < report.summary["accuracy"] < 0.65
    # The same choice made beforehand, on all rows, does leak.
    best = rank(noise, "correlation", top=20).ranking.columns.tolist()
    leaked = Dataset("leaked", noise.table.select([*best, 2000]), noise.weights)
    assert mlrun.evaluate(leaked, "knn", k=9).summary["accuracy"] > 0.75


def two_of_five():
    values = np.random.default_rng(2).normal(size=(5, 80))
    return task_of(dict(zip("abcde", values, strict=True)), 3 * values[1] + values[3])


@pytest.mark.parametrize("method", ["forward", "backward", "genetic --generations 6"])
def test_a_search_finds_the_columns_that_matter(method):
    spec = f"select --method {method} --learner knn --folds 3"
    assert names(filtered(spec, two_of_five())) == ["b", "d"]
    assert names(filtered(f"{spec} --top 1 --metric r2", two_of_five())) == ["b"]


def test_patience_carries_a_search_past_its_best_set():
    search = filters.build("select --learner knn --patience 2").search(two_of_five(), 1)
    assert [len(step.columns) for step in search.path] == [1, 2, 3, 4]
    assert search.chosen == search.path[1]


def test_a_search_does_not_depend_on_the_threads():
    select = filters.build("select --method genetic --learner knn --generations 2 --folds 2")
    paths = []
    for jobs in (1, 3):
        with using_jobs(jobs):
            paths.append(select.search(two_of_five(), 1).path)
    assert paths[0] == paths[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method info-gain", "info-gain needs a nominal class, and 'class' is numeric"),
        ("--method forward", "a forward search needs a learner"),
        ("--learner knn --threshold 0.1", "a forward search takes no threshold"),
        ("--learner knn --metric accuracy", "there is no metric 'accuracy' for regression"),
        ("--learner knn --metric instances", "'instances' does not say which model"),
        ("--learner knn --metric rmsle", "rmsle is undefined for the columns that the search"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(MlrunError, match=message):
        fit(f"select {options}", two_of_five())


def test_text_must_be_turned_into_words_first():
    with pytest.raises(MlrunError, match="Add --filter bag-of-words first"):
        fit("select", task_of({"text": ["a", "b"]}, ["p", "q"]))
