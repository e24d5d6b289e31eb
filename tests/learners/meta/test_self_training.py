import pytest

import mlrun


@pytest.mark.parametrize("ensemble", ["bagging --size 2", "adaboost --rounds 2"])
def test_an_ensemble_passes_on_the_rows_without_a_class(ensemble):
    frame = mlrun.load("iris.arff").to_pandas()
    frame.loc[frame.index % 3 > 0, "class"] = None
    assert "of 100 rows without one" in str(mlrun.train(frame, f"{ensemble} --base self-training"))
