import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.neighbours.metric import NOMINAL, SCALED, UNSCALED, Metric
from mlrun.learners.neighbours.ranges import widened_by
from mlrun.learners.neighbours.search import Queries, Search
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from tests.learners.neighbours.oracle import KINDS, all_totals, awkward_table, neighbour_mask

ROWS, QUERIES = 1200, 40
METRICS = {
    "euclidean": {},
    "widening": {"widening": True},
    "raw": {"normalise": False},
    "manhattan": {"power": 1, "widening": True},
    "raw-manhattan": {"power": 1, "normalise": False},
    "hamming": {"power": 1, "hamming": True},
}


def split(kind, seed=0, rows=ROWS):
    table = awkward_table(kind, rows + QUERIES, seed)
    return table.take(np.arange(rows)), table.take(np.arange(rows, rows + QUERIES))


def found_totals(rows, queries, k, power=2, normalise=True, widening=False, hamming=False):
    """A matrix that has the neighbours' totals, and -1 elsewhere."""
    numeric = NOMINAL if hamming else SCALED if normalise else UNSCALED
    search = Search(rows, Metric.of(rows.attributes, power, numeric))

    def spread(found):
        matrix = np.full((len(found.queries), len(rows)), -1.0)
        owners = np.arange(len(found.queries)).repeat(np.diff(found.starts))
        matrix[owners, found.rows] = found.totals
        assert np.count_nonzero(matrix >= 0) == len(found.rows)
        return matrix

    ranges = widened_by(search.ranges, queries) if widening else None
    return search.summarise(Queries(queries, ranges), k, spread, (len(rows),))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_neighbours_and_their_totals_are_those_of_brute_force(kind, metric):
    rows, queries = split(kind, rows=300 if kind in ("wide", "words") else ROWS)
    totals = all_totals(rows, queries, **METRICS[metric])
    for k in (1, 7):
        expected = np.where(neighbour_mask(totals, k), totals, -1)
        assert_array_equal(found_totals(rows, queries, k, **METRICS[metric]), expected)


@pytest.mark.parametrize("power", [0.5, 1.5, 3, 40])
@pytest.mark.parametrize("kind", ["normal", "missing", "words"])
def test_any_power(kind, power):
    rows, queries = split(kind, rows=600)
    _, distances = Search(rows, Metric.of(rows.attributes, power)).nearest(queries, 4)
    assert_allclose(distances, np.sort(all_totals(rows, queries, power))[:, :4] ** (1 / power))


@pytest.mark.parametrize("metric", METRICS)
def test_a_deep_tree_of_rows_with_gaps_rules_out_no_neighbour(metric):
    rows, queries = split("missing", rows=12_000)
    totals = all_totals(rows, queries, **METRICS[metric])
    expected = np.where(neighbour_mask(totals, 3), totals, -1)
    assert_array_equal(found_totals(rows, queries, 3, **METRICS[metric]), expected)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("kind", ["missing", "ties", "outliers", "words"])
def test_within_finds_every_row_up_to_each_limit(kind, power):
    rows, queries = split(kind)
    totals = all_totals(rows, queries, power)
    limits = np.sort(totals)[np.arange(QUERIES), np.arange(QUERIES) * 30]
    limits[1] = -1
    found = Search(rows, Metric.of(rows.attributes, power)).within(Queries(queries), limits)
    matrix = np.full(totals.shape, -1.0)
    matrix[found.queries.repeat(np.diff(found.starts)), found.rows] = found.totals
    assert_array_equal(matrix, np.where(totals <= limits[:, None], totals, -1))


@pytest.mark.parametrize("kind", ["mixed", "duplicates", "words"])
def test_nearest_others_leave_out_only_the_row_itself(kind):
    table = awkward_table(kind, 300)
    totals = all_totals(table, table)
    np.fill_diagonal(totals, np.inf)
    rows, distances = Search(table).nearest_others(5)
    assert_array_equal(rows, totals.argsort(kind="stable")[:, :5])
    assert_array_equal(distances, np.sqrt(np.sort(totals)[:, :5]))


def test_more_ties_than_a_batch_can_hold_are_all_found():
    table = awkward_table("flat", 4500)
    search = Search(table, Metric.of(table.attributes, 1, NOMINAL))
    queries = Queries(awkward_table("flat", 250, seed=1))
    counts = search.summarise(queries, 1, lambda found: np.diff(found.starts), (), ordered=False)
    assert_array_equal(counts, 4500)


def test_queries_before_and_after_a_great_widening():
    rows, queries = split("normal")
    values = np.tile(queries.values, (3, 1))
    values[[30, 35, 80, 119], [0, 1, 2, 3]] = 1e6
    queries = Table(rows.attributes, values)
    totals = all_totals(rows, queries, widening=True)
    expected = np.where(neighbour_mask(totals, 3), totals, -1)
    assert_array_equal(found_totals(rows, queries, 3, widening=True), expected)


def test_threads_change_nothing():
    table = awkward_table("mixed", 1500)
    with using_jobs(1):
        alone = Search(table).nearest_others(3)
    with using_jobs(3):
        assert_array_equal(Search(table).nearest_others(3), alone)


def test_dense_queries_can_search_sparse_rows_and_the_reverse():
    rows, queries = split("words", rows=200)
    dense_rows, dense_queries = (Table(t.attributes, t.values) for t in (rows, queries))
    expected = Search(dense_rows).nearest(dense_queries, 3)
    assert_array_equal(Search(rows).nearest(dense_queries, 3), expected)
    assert_array_equal(Search(dense_rows).nearest(queries, 3), expected)


def test_a_query_too_far_to_measure_ties_with_every_row():
    rows, _ = split("flat")
    queries = Table(rows.attributes, np.full((50, 2), 1e300))
    assert (found_totals(rows, queries, 1) == 1e308).all()


def test_no_queries_and_a_lone_row():
    rows, queries = split("flat")
    assert Search(rows).nearest(queries.take([]), 2)[0].shape == (0, 2)
    assert Search(rows.take([0])).nearest_others(2)[0].shape == (1, 0)


@pytest.mark.parametrize(
    ("values", "numeric", "message"),
    [
        ([-1e308, 1e308], SCALED, "the range of 'x' is too wide to measure in"),
        ([0, 1e200], UNSCALED, r"'x' spans 1e\+200, which is beyond floating point"),
        ([0, 1e-200], UNSCALED, "'x' spans 1e-200, which is beyond floating point"),
    ],
)
def test_ranges_beyond_floating_point_are_refused(values, numeric, message):
    table = Table([Attribute("x")], np.array(values)[:, None])
    with pytest.raises(MlrunError, match=message):
        Search(table, Metric.of(table.attributes, 2, numeric)).nearest(table, 1)
