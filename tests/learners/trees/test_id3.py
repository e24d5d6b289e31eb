import numpy as np
from numpy.testing import assert_array_equal

from tests.learners.trees.tree_tasks import branches
from tests.tasks import fitted, sample


def test_the_weather_gives_quinlans_tree_and_gains():
    model = fitted("id3", sample("weather.nominal"))
    assert branches(model) == [
        "outlook = sunny  [humidity gains 0.971]",
        "|   humidity = high: no (3.0)",
        "|   humidity = normal: yes (2.0)",
        "outlook = overcast: yes (4.0)",
        "outlook = rainy  [windy gains 0.971]",
        "|   windy = TRUE: no (2.0)",
        "|   windy = FALSE: yes (3.0)",
    ]
    assert model.describe().endswith(
        "at the root, in bits:\n"
        "  0.247  outlook\n  0.152  humidity\n  0.048  windy\n  0.029  temperature"
    )


def test_numbers_are_cut_until_the_leaves_are_pure_however_small_the_weights():
    task = sample("glass")
    model = fitted("id3", task.with_weights(np.full(len(task), 1 / len(task))))
    assert_array_equal(model.predict(task.features).argmax(axis=1), task.classes)


def test_the_depth_can_be_limited():
    assert fitted("id3 --max-depth 1", sample("weather.nominal")).facts()["size"] == 4
