"""What a reader expects of a report: plain numbers, the usual class, and the names they typed."""

import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.support.text import significant


@pytest.fixture
def houses(tmp_path):
    rng = np.random.default_rng(0)
    lot = rng.integers(1e6, 9e6, 40)
    table = pd.DataFrame({"lot": lot, "price": 2e6 + lot + rng.normal(0, 1e6, 40).round()})
    table.to_csv(file := tmp_path / "houses.csv", index=False)
    return file


def test_a_large_number_keeps_its_whole_part():
    values = 202090.4, 99999.7, -1.23456, 0.000012, 3e20
    assert list(map(significant, values)) == ["202090", "100000", "-1.2346", "1.2e-05", "3e+20"]


@pytest.mark.parametrize(
    "line",
    [
        "evaluate {} --learner linear",
        "explain {} --learner linear",
        "explain {} --learner linear --row 1",
        "explain {} --learner knn --row 1",
        "curve learning {} --learner linear",
    ],
)
def test_prices_have_no_exponent(cli, houses, line):
    assert not re.findall(r"\de\+?\d", cli(*line.format(houses.name).split()).stdout)


def test_a_page_has_plain_prices_and_the_names_that_were_typed(cli, houses, tmp_path):
    cli("evaluate", houses, "--learner", "IBk -K 3", "--html", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<title>IBk on houses.csv</title>" in page
    assert not re.findall(r">[^<]*\de\+?\d[^<]*</text>", page)


@pytest.mark.parametrize(
    ("data", "learner", "pair"),
    [
        ("weather.numeric.arff", "logistic", ("yes", "no")),
        ("diabetes.arff", "logistic", ("tested_positive", "tested_negative")),
        ("diabetes.arff", "Logistic", ("tested_negative", "tested_positive")),
    ],
)
def test_log_odds_are_of_the_expected_class(data, learner, pair):
    text = mlrun.evaluate(data, learner, validation="training").text()
    assert re.search(r"Log odds of +(\w+)\nover +(\w+)", text).groups() == pair


def test_more_glucose_raises_the_printed_odds_of_diabetes():
    text = mlrun.evaluate("diabetes.arff", "logistic", validation="training").text()
    assert float(re.search(r"\nplas +(\S+)", text)[1]) == pytest.approx(0.035, abs=0.001)


@pytest.mark.parametrize("validation", ["cv", "forward"])
def test_predictions_carry_the_group_and_the_time(validation):
    days = np.repeat(pd.date_range("2024-01-01", periods=6).strftime("%Y-%m-%d"), 5)
    data = pd.DataFrame({"shop": list("abcde") * 6, "day": days, "sold": np.arange(30.0) ** 1.5})
    rows = mlrun.evaluate(
        data, "zeror", group="shop", time="day", validation=validation
    ).predictions
    assert rows[["shop", "day"]].values.tolist() == data.values[rows.row - 1, :2].tolist()


def test_the_warnings_end_a_report_once(process, tmp_path):
    (tmp_path / "flat.csv").write_text(
        "one,x,y\n" + "".join(f"1,{n * n},{n % 2}\n" for n in range(20))
    )
    line = "evaluate", "flat.csv", "--learner", "zeror"
    apart, warnings = process(*line).communicate()
    together, _ = process(*line, stderr=subprocess.STDOUT).communicate()
    assert "'one'" in warnings
    assert apart.endswith(warnings) and together.endswith(warnings)
    assert together.count(warnings) == 1


def test_dozens_of_columns_are_summed_up():
    rng = np.random.default_rng(0)
    columns = {f"gene{n}": rng.normal(size=30) for n in range(100)}
    columns |= {f"tube{n}_id": rng.permutation(30) + 500 for n in range(30)}
    data = pd.DataFrame(columns | {"flat": 1, "y": rng.normal(size=30)})
    header = mlrun.evaluate(data, "zeror").text().split("\n\n")[1]
    assert "gene0, gene1, gene2 and 98 more" in header
    assert header.count("\n") < 12
    description = mlrun.describe(data).text()
    assert "The other 101 attributes: 101 numeric; 0 with missing cells." in description
    assert re.search(r"132 +y +numeric", description)
