import numpy as np
import pytest

from mlrun.mining.grouping import grouped


@pytest.mark.parametrize("count", [7, 2**16, 200_000])
def test_grouping_is_a_stable_sort(count):
    codes = np.random.default_rng(1).integers(count, size=5000)
    order, starts = grouped(codes, count)
    assert order.tolist() == np.argsort(codes, kind="stable").tolist()
    assert starts.tolist() == np.sort(codes).searchsorted(np.arange(count + 1)).tolist()
