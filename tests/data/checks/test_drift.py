"""New rows that differ from the training data, and marks such as -9999."""

import numpy as np
import pandas as pd
import pytest

import mlrun

DICE = np.random.default_rng(1)
TRAIN = pd.DataFrame(
    {"wet": DICE.random(40).round(2), "soil": ["clay", "sand"] * 20, "y": [*"aabb"] * 10}
)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"wet": np.nan}, "mostly empty here: 'wet'"),
        ({"soil": None}, "mostly empty here: 'soil'"),
        ({"wet": 100 * TRAIN.wet}, "outside their range in the training data: 'wet'"),
    ],
)
def test_a_changed_predictor_gets_a_warning_everywhere(cli, change, message):
    new = TRAIN.assign(**change)
    mlrun.train(TRAIN, "zeror", "m.model")
    with pytest.warns(UserWarning, match=message):
        mlrun.predict("m.model", new)
    assert message in mlrun.evaluate(TRAIN, "zeror", test=new).warnings[0]
    new.to_csv("new.csv", index=False)
    assert message in cli("predict", "m.model", "new.csv").stderr
    assert message in cli("evaluate", "new.csv", "--model", "m.model").stderr


def test_a_few_odd_values_get_no_warning():
    new = TRAIN.assign(wet=[5, np.nan] * 5 + list(TRAIN.wet[10:]))
    assert "predictors" not in str(mlrun.evaluate(TRAIN, "zeror", test=new).warnings)


@pytest.mark.parametrize(
    ("values", "missing"),
    [
        ([-9999, -9999, 5, 12, 30], 2),
        ([-999, -999, 0, 4000, 9000], 2),
        ([999, 999, 18, 40, 85], 2),
        ([99, 99, 1, 3, 5], 2),
        ([-9999, -9999, -5, 800, 2500], 2),
        ([-99, -99, -20, 3, 35], 2),
        ([999, 999, 49, 129, 149], 0),
        ([99.99, 99.99, 1.99, 4.99, 9.99], 0),
        ([-9999, 7, 5, 12, 30], 0),
        ([99, 99, 60, 61, 62], 0),
        ([999, 999, 10, 400, 850], 0),
        ([-99, -99, -50, 0, 60], 0),
    ],
)
def test_repeated_nines_far_from_all_other_values_are_missing(tmp_path, values, missing):
    (frame := pd.DataFrame({"x": values, "y": [*"ababa"]})).to_csv(tmp_path / "t.csv", index=False)
    for data in (frame, tmp_path / "t.csv"):
        assert np.isnan(mlrun.load(data).table.column(0)).sum() == missing
        assert not np.isnan(mlrun.load(data, missing="?").table.column(0)).any()


def test_one_such_mark_among_new_rows_is_missing():
    model = mlrun.train(pd.DataFrame({"x": [5, 9, 30, 12], "y": [1.5, 2.5, 9.5, 3.5]}), "linear")
    new = pd.DataFrame({"x": [-9999, None, 999, 6, 7]})
    marked, empty, large, _, _ = mlrun.predict(model, new).predicted
    assert marked == empty < large


def test_an_empty_or_constant_predictor_gets_a_warning():
    empty, constant = mlrun.evaluate(TRAIN.assign(wet=np.nan, soil="clay"), "zeror").warnings
    assert (empty[:14], constant[:25]) == ("'wet' is empty", "'soil' has the same value")
