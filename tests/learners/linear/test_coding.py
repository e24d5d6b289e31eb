import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from mlrun.data.table import Table
from mlrun.learners.linear.coding import fit_encoding
from tests.filters.tasks import fit, task_of
from tests.tasks import numeric_task


def test_words_share_one_scale_while_numbers_beside_them_are_standardised():
    task = task_of({"text": ["a a b", "a", "a", "a"], "price": [10.0, 10.0, 30.0, 30.0]})
    _, words = fit("bag-of-words", task)
    matrix = fit_encoding(words, word_weight=8).matrix(words.features)
    # The rows' squared lengths average 2, so doubling the counts brings that to 8.
    assert_allclose(matrix, [[4, 2, -1], [2, 0, -1], [2, 0, 1], [2, 0, 1]])
    assert_allclose(fit_encoding(words, word_weight=None).matrix(words.features).std(axis=0), 1)


def test_rare_columns_of_wide_sparse_data_are_never_magnified():
    cells = np.eye(200) * np.tile([0.25, 1, 3, 5000], 50)
    task = numeric_task(cells, np.arange(200.0))
    task = task.with_features(Table(task.features.attributes, csr_array(cells)))
    assert_allclose(fit_encoding(task).matrix(task.features).diagonal()[:4], [0.25, 1, 1, 1])
