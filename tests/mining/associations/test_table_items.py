import numpy as np
import pytest

from mlrun.mining.associations.table_items import marked_items
from tests.filters.tasks import NAN, task_of


@pytest.mark.parametrize("sparse", [False, True])
def test_a_mark_counts_wherever_its_label_is_declared(sparse):
    columns = {"a": ["yes", "no", None], "b": ["no", "yes", "x"], "c": [0, NAN, 2.5]}
    baskets = marked_items(task_of(columns, sparse=sparse).features, np.ones(3))
    assert (baskets.owners.tolist(), baskets.members.tolist()) == ([0, 1, 2, 2], [0, 1, 1, 2])
