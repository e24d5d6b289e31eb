from dataclasses import replace
from math import log2

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.api.evaluate import evaluate
from mlrun.learners.rules.description_length import exception_bits, rule_bits
from mlrun.learners.rules.ripper import Ripper
from tests.learners.made_tasks import made, mixed
from tests.tasks import fitted, rows_like, sample, with_cells


def planted(rows=600, noise=0.0):
    """Class b where x0 >= 7 and x1 = v1, or where x2 <= 1; x3 says nothing."""
    random = np.random.default_rng(4)
    cells = random.integers([10, 3, 10, 1000], size=(rows, 4))
    classes = ((cells[:, 0] >= 7) & (cells[:, 1] == 1)) | (cells[:, 2] <= 1)
    return made(cells, classes ^ (random.random(rows) < noise), [0, 3, 0, 0])


def test_it_finds_planted_rules_and_prints_them_as_jrip_does():
    task = planted()
    first = np.sum(task.features.column(2) <= 1)
    second, rest = task.classes.sum() - first, np.sum(task.classes == 0)
    assert fitted("ripper", task).describe() == (
        "JRIP rules:\n===========\n\n"
        f"(x2 <= 1) => class=b ({first}.0/0.0)\n"
        f"(x1 = v1) and (x0 >= 7) => class=b ({second}.0/0.0)\n"
        f" => class=a ({rest}.0/0.0)\n\nNumber of Rules : 3"
    )


def test_pruning_sees_through_noise():
    noisy, clean = planted(noise=0.1), planted()
    pruned, unpruned = fitted("JRip", noisy), fitted("JRip -P", noisy)
    assert (pruned.predict(clean.features).argmax(axis=1) == clean.classes).mean() > 0.97
    assert pruned.facts()["conditions"] < 10 < unpruned.facts()["conditions"]


def test_a_missing_value_meets_no_condition():
    task = planted()
    model, rows = fitted("ripper", task), rows_like(task, [8, 1, np.nan, 0], [8, np.nan, np.nan, 0])
    assert model.predict(rows).tolist() == [[0, 1], [1, 0]]
    fired, default = (model.explain(rows.take([at])).splitlines() for at in (0, 1))
    assert fired[::2] == ["Rule 2 of 3 is the first that fits:", "The row has x1 = v1, x0 = 8."]
    assert default[0] == "No rule with conditions fits, so the last decides:"


def test_a_rules_counts_are_of_the_rows_that_it_decides():
    task = mixed(500)
    predicted = fitted("ripper", task).predict(task.features)
    answers, groups = np.unique(predicted, axis=0, return_inverse=True)
    assert len(answers) > 2
    for group, answer in enumerate(answers):
        weights = np.bincount(task.classes, task.weights * (groups == group))
        assert_allclose(answer, weights / weights.sum())


def test_weights_decide_the_default_class_and_the_least_cover():
    task = made([0] * 9 + [1] * 30, [0] * 9 + [1] * 30, [2])
    assert "(x0 = v0) => class=a (9.0/0.0)" in fitted("ripper", task).describe()
    heavy = task.with_weights(np.where(task.classes == 0, 10, 1))
    assert "(x0 = v1) => class=b (30.0/0.0)" in fitted("ripper", heavy).describe()
    assert fitted("ripper --min-cover 10", task).facts()["size"] == 1


def test_only_the_order_of_values_matters():
    glass = sample("glass")
    scaled = with_cells(glass, glass.features.values * 1e-200)
    expected = fitted("ripper", glass).predict(glass.features)
    assert_allclose(fitted("ripper", scaled).predict(scaled.features), expected)


@pytest.mark.parametrize(("data", "wekas"), [("vote", 0.954), ("diabetes", 0.7604)])
def test_it_is_about_as_accurate_as_weka(data, wekas):
    assert evaluate(f"{data}.arff", "JRip").to_dict()["summary"]["accuracy"] > wekas - 0.03


def test_description_lengths_follow_quinlan():
    assert rule_bits(2, 8) == pytest.approx((1 + 2 * 2 + 6 * log2(8 / 6)) / 2)
    # 16 rows, 4 positive; the rules cover 4, one of them wrongly, and miss one.
    covered, uncovered = 2 + 3 * log2(4 / 3), 3 + 11 * log2(8 / 7)
    assert exception_bits(4, 16, 3, 4) == pytest.approx(log2(17) + covered + uncovered)


def test_damaged_models_are_refused():
    model = fitted("ripper", planted())
    changes = {
        "columns": model.columns + 2,
        "starts": model.starts[::-1],
        "ranges": model.ranges + 5,
    }
    for field, value in changes.items():
        with pytest.raises(ValueError, match="condition"):
            replace(model, **{field: value})


def test_the_copies_in_a_group_count_as_one_heavier_row():
    task = planted(200, noise=0.3)
    copies = replace(task, groups=np.arange(len(task))).take(np.repeat(np.arange(len(task)), 5))
    apart, together, weighted = (
        np.mean([Ripper().fit(each, seed).facts()["size"] for seed in range(8)])
        for each in (replace(copies, groups=None), copies, task.with_weights(task.weights * 5))
    )
    assert abs(together - weighted) < (apart - weighted) / 2
