import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import mlrun
from mlrun.learners.matching import matching_net
from mlrun.learners.matching.layers import TrainingLayer, outputs
from mlrun.learners.matching.training import backpropagate, distorted
from mlrun.support.errors import MlrunError
from tests.filters.tasks import task_of
from tests.tasks import fitted

ONE_SHOT = {"validation": "episodes", "shots": 1, "episodes": 30}


def rows_of(prefix, classes, seed):
    """Only 4 of 24 columns tell the classes apart."""
    random = np.random.default_rng(seed)
    cells = random.normal(size=(classes * 12, 24))
    cells[:, :4] = cells[:, :4] / 10 + random.normal(size=(classes, 4)).repeat(12, axis=0)
    labels = np.repeat([f"{prefix}{at}" for at in range(classes)], 12)
    return pd.DataFrame(cells).add_prefix("x").assign(kind=labels)


BASE, NOVEL = rows_of("old", 20, 1), rows_of("new", 8, 2)


def small_network(random):
    shapes = [(9 * 2 + 1, 3), (9 * 3 + 1, 4), (2 * 2 * 4 + 1, 5), (5 + 1, 3)]
    return [
        TrainingLayer(random.normal(size=shape), np.zeros(shape), depth < 2, depth == 3)
        for depth, shape in enumerate(shapes)
    ]


def test_the_gradient_is_that_of_finite_differences():
    random = np.random.default_rng(0)
    layers = small_network(random)
    episode = random.normal(size=(6, 7, 7, 2)), np.arange(6) % 3, random.uniform(1, 2, 6), 4.0
    loss = backpropagate(layers, *episode)
    for layer, gradient in [(each, each.gradient.copy()) for each in layers]:
        direction = random.normal(size=gradient.shape)
        layer.weights += 1e-7 * direction
        slope = (backpropagate(layers, *episode) - loss) / 1e-7
        layer.weights -= 1e-7 * direction
        assert slope == pytest.approx((gradient * direction).sum(), rel=1e-3)


def test_finished_layers_give_what_they_gave_in_training():
    random = np.random.default_rng(0)
    layers, pictures = small_network(random), random.normal(size=(6, 7, 7, 2))
    signal = pictures
    for layer in layers:
        signal = layer.forward(signal)
    assert_allclose(outputs([layer.finished() for layer in layers], pictures, 2), signal)


def test_the_orientations_are_the_eight_symmetries_of_a_square():
    picture = np.random.default_rng(0).normal(size=(3, 3, 1))  # too small to be distorted
    turned = distorted(np.array([picture] * 8), np.arange(8), np.random.default_rng(0))
    expected = [np.rot90(each, turns) for each in (picture, picture[::-1]) for turns in range(4)]
    assert {each.tobytes() for each in turned} == {each.tobytes() for each in expected}


def test_attention_is_the_softmax_of_cosines_times_weights():
    task = task_of({"x": [1, -1, 0, 0], "y": [0, 0, 1, -1]}, list("abab"), np.full(4, 2.0))
    model = fitted("matching-net --steps 0 --sharpness 2", task)
    odds = np.exp(2 * np.array([0.6, -0.6, 0.8, -0.8]))
    query = task_of({"x": [3], "y": [4]}).features
    assert model.predict(query)[0, 0] == pytest.approx(odds[::2].sum() / odds.sum())


def test_what_it_learns_on_some_classes_serves_for_others(monkeypatch):
    runs, train = [], matching_net.trained
    monkeypatch.setattr(
        matching_net, "trained", lambda *given: runs.append(given[1]) or train(*given)
    )
    report = mlrun.evaluate(BASE, "matching-net", test=NOVEL, filters=["impute"], **ONE_SHOT)
    assert report.summary["accuracy"] > 0.85
    assert mlrun.evaluate(BASE, "knn", test=NOVEL, **ONE_SHOT).summary["accuracy"] < 0.6
    assert "24 inputs -> 128 units" in report.text()
    assert [each["label"] for each in report.classes] == NOVEL["kind"].unique().tolist()
    assert not report.warnings
    (trained_on,) = runs
    assert_array_equal(trained_on.features.values, BASE.iloc[:, :-1])


def test_a_learner_with_nothing_to_prepare_scores_as_on_the_new_classes_alone():
    apart = mlrun.evaluate(BASE, "knn", test=NOVEL, **ONE_SHOT)
    assert apart.summary == mlrun.evaluate(NOVEL, "knn", **ONE_SHOT).summary


def test_filters_are_fitted_on_the_base_classes():
    report = mlrun.evaluate(BASE, "knn", test=NOVEL, filters=["select --top 4"], **ONE_SHOT)
    assert report.summary["accuracy"] > 0.85


def test_compare_prepares_learners_as_evaluate_does(tmp_path):
    base, novel = tmp_path / "base.csv", tmp_path / "novel.csv"
    BASE.to_csv(base, index=False)
    NOVEL.to_csv(novel, index=False)
    compared = mlrun.compare([base], ["matching-net", "knn"], test=novel, **ONE_SHOT)
    alone = mlrun.evaluate(base, "matching-net", test=novel, **ONE_SHOT)
    assert compared.to_pandas()["mean"][0] == pytest.approx(alone.summary["accuracy"])


def test_pixels_go_through_convolutions(tmp_path):
    random = np.random.default_rng(0)
    for number in range(16):
        folder = tmp_path / ("base" if number < 11 else "novel") / f"shape{number}"
        folder.mkdir(parents=True)
        shape = np.pad(np.kron(random.integers(2, size=(4, 4)), np.full((2, 2), 255)), 2)
        for at in range(6):
            moved = np.roll(shape, (at % 3 - 1, at // 3), (0, 1))
            Image.fromarray(moved.astype(np.uint8)).save(folder / f"{at}.png")
    given = {"test": tmp_path / "novel", "filters": ["pixels"], **ONE_SHOT}
    report = mlrun.evaluate(tmp_path / "base", "matching-net --channels 16,32 --steps 100", **given)
    assert "12 by 12 pixels -> 16 channels -> 32 channels -> 128 units" in report.text()
    nearest = mlrun.evaluate(tmp_path / "base", "knn", **given)
    assert report.summary["accuracy"] > nearest.summary["accuracy"] + 0.1


def test_classes_on_both_sides_get_a_warning():
    report = mlrun.evaluate(BASE, "knn", test=pd.concat([NOVEL, rows_of("old", 1, 3)]), **ONE_SHOT)
    assert any("the episodes have too: old0." in warning for warning in report.warnings)


def test_it_is_not_left_unprepared_inside_an_ensemble():
    with pytest.raises(MlrunError, match="cannot be prepared for new classes inside bagging"):
        mlrun.evaluate(BASE, "bagging --base matching-net", test=NOVEL, **ONE_SHOT)
