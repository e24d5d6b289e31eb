import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mlrun.api.explain import explain


@pytest.fixture
def rows():
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(400, 3)), columns=["idle", "weak", "strong"])
    return table.assign(y=3 * table["strong"] + table["weak"])


def test_shuffling_a_term_adds_twice_its_variance(rows):
    found = explain(rows, "linear", metric="mse", shuffles=20).importance
    assert found.names == ["strong", "weak", "idle"]
    expected = [18 * rows["strong"].var(), 2 * rows["weak"].var(), 0]
    assert_allclose(found.losses, expected, rtol=0.05, atol=1e-9)


def test_memorised_noise_is_not_important(rows):
    noise = rows.assign(y=np.random.default_rng(2).choice(["p", "q"], len(rows)))
    assert np.abs(explain(noise, "knn").importance.losses).max() < 0.08


def test_folds_of_one_row_are_shuffled_too(rows):
    assert explain(rows[:20], "linear", validation="loo").importance.losses[0] > 1


def test_sparse_rows_give_the_same_on_any_number_of_jobs(tmp_path):
    header = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {p,q}\n@data\n"
    cells = [(at % 3, "?" if at % 7 == 0 else at % 2, "pq"[at % 3 > 0]) for at in range(60)]
    (tmp_path / "d.arff").write_text(header + "".join(f"{a},{b},{c}\n" for a, b, c in cells))
    (tmp_path / "s.arff").write_text(
        header + "".join(f"{{0 {a},1 {b},2 {c}}}\n" for a, b, c in cells)
    )
    dense, sparse = (
        explain(tmp_path / name, "logistic", metric="log_loss", jobs=jobs).importance.losses
        for name, jobs in (("d.arff", 1), ("s.arff", 2))
    )
    assert dense[0] > 1
    assert_allclose(sparse, dense, rtol=0.05, atol=0.01)


def test_columns_that_are_shuffled_in_one_batch_score_as_they_do_alone(monkeypatch):
    table = pd.DataFrame(np.random.default_rng(1).integers(3, size=(60, 20))).add_prefix("x")
    table = table.assign(y=table["x4"] + 2.5 * table["x17"])
    together = explain(table, "linear", folds=2).importance
    monkeypatch.setattr("mlrun.analysis.importance._CELLS_AT_ONCE", 1)
    alone = explain(table, "linear", folds=2).importance
    assert together.names[:2] == alone.names[:2] == ["x17", "x4"]
    assert_allclose(together.losses, alone.losses, atol=1e-9)
