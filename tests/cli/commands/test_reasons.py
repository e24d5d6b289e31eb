"""`predict --reasons` and the contributions of `explain --row`."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlrun


@pytest.fixture
def messages():
    random = np.random.default_rng(0)
    words = [f"w{at}" for at in range(40)]
    texts = [" ".join(random.choice(words, 8)) + " Free!" * (at % 3 == 0) for at in range(90)]
    labels = ["ham" if at % 3 else "spam" for at in range(90)]
    return pd.DataFrame({"hour": random.integers(24, size=90), "text": texts, "kind": labels})


def test_reasons_add_up_to_the_probability_of_the_decision(cli):
    spec = "threshold --base logistic --positive tested_positive --at 0.2"
    mlrun.train("diabetes.arff", spec, "risk.model")
    result = cli("predict", "risk.model", "diabetes.arff", "--reasons", "2")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table)[-6:] == [
        *("baseline", "reason_1", "contribution_1", "reason_2", "contribution_2"),
        "other_contributions",
    ]
    is_positive = table["predicted"] == "tested_positive"
    wanted = np.where(is_positive, table["p_tested_positive"], table["p_tested_negative"])
    assert_allclose(table.filter(regex="baseline|contribution").sum(axis=1), wanted)
    assert (table["contribution_1"].abs() >= table["contribution_2"].abs()).all()
    assert "add up to the probability of the predicted class" in result.stderr


def test_reasons_beyond_the_columns_in_use_are_empty():
    table = mlrun.predict(mlrun.train("iris.arff", "stump"), "iris.arff", reasons=2)
    assert table["reason_1"][0] == "petallength = 1.4"
    assert table["contribution_1"][0] == pytest.approx(1 - 1 / 3)
    assert table["reason_2"].isna().all()


@pytest.mark.parametrize("learner", ["logistic", "NaiveBayesMultinomial", "c45", "svm"])
def test_reasons_name_words(messages, learner):
    trained = mlrun.train(messages, learner, filters=["bag-of-words"], string_columns="text")
    table = mlrun.predict(trained, messages[:4], reasons=1)
    assert list(table["reason_1"][[0, 3]]) == ["text has 'free'"] * 2
    assert not table["reason_1"][[1, 2]].str.contains("free").any()


def test_importance_names_words(messages):
    report = mlrun.explain(messages, "c45", filters=["bag-of-words"], string_columns="text")
    losses = dict(zip(report.importance.names, report.importance.losses, strict=True))
    # The word alone decides, so a shuffle errs where the donor is of the other class.
    assert losses["text has 'free'"] == pytest.approx(2 * (1 / 3) * (2 / 3), abs=0.06)
    assert losses["text has 'w1'"] == 0


def test_a_row_is_explained_by_numbers_where_the_model_has_no_account(cli_json):
    learner = "{learner: vote, members: [knn, linear]}"
    report = cli_json("explain", "cpu.arff", "--learner", learner, "--row", "7")
    total = report["baseline"] + sum(each["contribution"] for each in report["contributions"])
    assert total == pytest.approx(report["predicted"])
    assert (report["explanation"], report["sampled"]) == (None, True)
    assert report["scale"] == "the predicted 'class', in its own units"
