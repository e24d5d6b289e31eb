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


@pytest.mark.parametrize(
    ("common", "rare", "event"),
    [("legit", "fraud", "fraud"), ("alive", "died", "died"), ("Default", "No default", "Default")],
)
def test_log_odds_are_of_the_event(common, rare, event):
    data = pd.DataFrame({"x": np.arange(30) % 7 / 2, "y": [common, common, rare] * 10})
    text = mlrun.evaluate(data, "logistic", validation="training").text()
    assert re.search(r"Log odds of +(.+)", text)[1] == event


def test_a_page_is_titled_with_the_file_of_its_spec(cli, houses, tmp_path):
    (tmp_path / "method.yaml").write_text("learner: knn")
    cli("evaluate", houses, "--learner", "method.yaml", "--interval", 0.5, "--html", "page.html")
    assert "<title>method.yaml on houses.csv</title>" in (tmp_path / "page.html").read_text()


def test_an_equation_on_the_log_scale_says_so(cli, houses):
    command = "evaluate", houses, "--learner", "linear", "--class-transform", "log"
    assert "\nln(price) =\n" in cli(*command).stdout


def test_labels_of_one_row_are_not_the_strongest_terms():
    rng = np.random.default_rng(0)
    area, streets = rng.normal(size=900), [f"s{n}" for n in [*range(300), *[0] * 600]]
    data = pd.DataFrame({"street": streets, "area": area, "price": area + rng.normal(size=900)})
    text = mlrun.train(data, "linear").text()
    assert re.search(r"\* (\S+) \+", text)[1] == "area"


def test_with_costs_no_lead_in_accuracy_is_claimed(cli, tmp_path):
    (tmp_path / "costs.yaml").write_text("tested_positive: {tested_negative: 10}")
    command = "evaluate", "diabetes.arff", "--learner", "logistic", "--costs", "costs.yaml"
    verdict = re.search("Against ZeroR.*", cli(*command).stdout)[0]
    assert "average_cost" in verdict
    assert not re.search(r"\baccuracy", verdict)


def test_a_learner_of_another_tool_leads_to_ours(cli):
    refusal = cli("evaluate", "iris.arff", "--learner", "xgboost", status=2).stderr
    assert "Did you mean 'gradient-boosting'?" in refusal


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
