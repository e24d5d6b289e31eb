import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from mlrun.data.attribute import Attribute
from mlrun.data.description import duplicate_rows, summarise_columns
from mlrun.data.table import Table

PANDAS_NAMES = {"q1": "25%", "median": "50%", "q3": "75%"}


def numeric_table(cells, store=np.asarray):
    cells = np.array(cells, float)
    return Table([Attribute(f"x{at}") for at in range(cells.shape[1])], store(cells))


def summary_of(values):
    return summarise_columns(numeric_table([[value] for value in values]))[0]


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_figures_agree_with_pandas(store):
    draw = np.random.default_rng(1)
    cells = draw.normal(size=(203, 4)).round(2) * (draw.random((203, 4)) < [1, 0.9, 0.3, 0.1])
    cells[draw.random(cells.shape) < 0.1] = np.nan
    frame = pd.DataFrame(cells)
    for at, summary in enumerate(summarise_columns(numeric_table(cells, store))):
        column, expected = frame[at], frame[at].describe()
        for name, value in summary.statistics.items():
            assert value == pytest.approx(expected[PANDAS_NAMES.get(name, name)], abs=1e-12)
        assert (summary.missing, summary.distinct) == (column.isna().sum(), column.nunique())
        assert summary.unique == (column.value_counts() == 1).sum()
        assert summary.counts.tolist() == np.histogram(column.dropna() + 0.0)[0].tolist()


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_duplicates_agree_with_pandas(store):
    cells = np.random.default_rng(1).choice([0, -0.0, 1, 2, np.nan], (300, 5))
    for columns in ([0, 1, 2, 3, 4], [1, 3]):
        expected = pd.DataFrame(cells[:, columns]).duplicated().sum()
        assert duplicate_rows(numeric_table(cells, store), columns) == expected


def test_huge_values():
    summary = summary_of([-1.5e308, 0, 1.5e308])
    assert summary.statistics["q3"] == 0.75e308
    assert (summary.statistics["mean"], summary.statistics["std"]) == (0, pytest.approx(1.5e308))
    assert summary.counts.tolist() == [1, 0, 0, 0, 0, 1, 0, 0, 0, 1]


def test_a_large_offset_does_not_cancel_the_spread():
    assert summary_of([1e12 + 1, 1e12 + 2, 1e12 + 3]).statistics["std"] == 1


def test_a_constant_is_its_own_mean():
    statistics = summary_of([0.1] * 7).statistics
    assert statistics == dict.fromkeys(statistics, 0.1) | {"std": 0}


def test_a_value_on_an_edge_goes_in_the_upper_bin():
    assert summary_of([at / 10 for at in range(11)]).counts.tolist() == [1] * 9 + [2]


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_neighbouring_columns_do_not_mix(form):
    cells = np.array([[1, 2, np.nan, 0, 0, np.nan], [2, 2, np.nan, 0, 3, np.nan]])
    table = Table([Attribute(name) for name in "abcdef"], form(cells))
    summaries = summarise_columns(table)
    assert [each.distinct for each in summaries] == [2, 1, 0, 1, 2, 0]
    assert [each.statistics.get("median") for each in summaries] == [1.5, 2, None, 0, 1.5, None]
    assert [each.known for each in summarise_columns(table.take([]))] == [0] * 6
