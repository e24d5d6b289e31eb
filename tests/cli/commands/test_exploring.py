"""What `cluster`, `outliers` and `project` do alike."""

import csv
from pathlib import Path

import pytest

each_command = pytest.mark.parametrize("command", ["cluster", "outliers", "project"])

TABLE_OPTIONS = {"cluster": "--assignments", "outliers": "--scores", "project": "--coordinates"}
HEADER = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {p,q}\n@data\n"
SHOPS = "name,a,b,kind\nann,1.5,2,x\nbob,1.6,,x\n=cy,9.5,3,y\ndi,9.1,8.5,y\ned,2.5,1,x\n"


@each_command
def test_without_a_class_every_column_counts_and_a_note_says_so(cli_json, command):
    data = cli_json(command, "iris.arff")["data"]
    assert {each["role"] for each in data["attributes"]} == {"predictor"}
    assert data["notes"][-1] == (
        "'class' looks like a class, but is used like any other column; --class last sets it aside."
    )
    assert len(cli_json(command, "cpu.arff")["data"]["notes"]) == 1


@each_command
def test_a_class_is_measured_no_more_than_an_ignored_column(cli, command):
    with_class, without = (
        cli(command, "iris.arff", role, "last", "--format", "csv").stdout.splitlines()
        for role in ("--class", "--ignore")
    )
    assert [line.rpartition(",")[0] for line in with_class] == without


@each_command
def test_results_keep_the_rows_order_numbers_and_ids(cli, command):
    Path("shops.csv").write_text(SHOPS)
    roles = ("--id", "name", "--class", "kind", "--filter", "drop-incomplete")
    printed = cli(
        command, "shops.csv", *roles, TABLE_OPTIONS[command], "out.csv", "--format", "csv"
    )
    assert printed.stdout == Path("out.csv").read_text()
    rows = csv.DictReader(printed.stdout.splitlines())
    assert [(row["row"], row["name"], row["class"]) for row in rows] == [
        ("1", "ann", "x"),
        ("3", "'=cy", "y"),
        ("4", "di", "y"),
        ("5", "ed", "x"),
    ]


@each_command
def test_an_input_is_never_overwritten(cli, command):
    Path("shops.csv").write_text(SHOPS)
    error = cli(command, "shops.csv", TABLE_OPTIONS[command], "shops.csv", status=2).stderr
    assert "this is an input too" in error
    assert Path("shops.csv").read_text() == SHOPS


@pytest.mark.parametrize(
    ("line", "drawn"),
    [
        ("cluster -k 3", "cluster 2"),
        ("outliers", "ROC: knn"),
        ("project", "Iris-setosa"),
    ],
)
def test_plots(cli, line, drawn):
    cli(*line.split(), "--class", "last", "iris.arff", "--plot", "plot.svg", "--format", "json")
    assert drawn in Path("plot.svg").read_text()


@pytest.mark.parametrize(
    ("command", "figure"),
    [("cluster", "silhouette"), ("outliers", "auc"), ("project", "trustworthiness")],
)
def test_requirements_gate(cli, command, figure):
    cli(command, "iris.arff", "--class", 5, "--require", f"{figure}>0.5")
    assert (
        "Not met"
        in cli(command, "iris.arff", "--class", 5, "--require", f"{figure}>0.99", status=1).stderr
    )


def test_in_baskets_a_missing_cell_is_an_absent_item(cli_json):
    header = "@relation r\n@attribute tea {t}\n@attribute ale {t}\n@data\n"
    Path("baskets.arff").write_text(header + "t,?\nt,?\n?,t\n?,t\n")
    centres = [each["centre"] for each in cli_json("cluster", "baskets.arff")["clusters"]]
    assert sorted(centre["tea"] + centre["ale"] for centre in centres) == ["?t", "t?"]
    weka = cli_json("cluster", "baskets.arff", "--learner", "SimpleKMeans")
    assert weka["summary"]["clusters"] == 1


@each_command
@pytest.mark.parametrize(
    "rows",
    [
        "1,2,p\n3,1,q\n",
        "?,1,p\n?,2,?\n?,3,q\n?,9,p\n",
        "1e300,1e-300,p\n-1e300,2e-300,q\n0,0,q\n",
        "{0 1}\n{1 2,2 q}\n{}\n{0 ?,1 4}\n",
    ],
)
def test_awkward_data_gives_a_line_for_each_row(cli, command, rows):
    Path("d.arff").write_text(HEADER + rows)
    cli(command, "d.arff", "--class", "c", TABLE_OPTIONS[command], "out.csv")
    written = Path("out.csv").read_text()
    assert written.count("\n") == rows.count("\n") + 1
    assert ",," not in written


@pytest.mark.parametrize(
    ("line", "rows", "message"),
    [
        ("cluster --class c --filter select", "", "info-gain needs a class, which filters never"),
        ("project --class c --filter balance", "", "balance needs a class, which filters never"),
        ("cluster --class a", "", "classes to clusters needs labels, and the class 'a' is numeric"),
        ("cluster --ignore 1-3", "", "no column is left to measure distances on."),
        ("cluster --task regression", "", "--task says what the class holds, and there is none."),
        ("cluster --no-normalise", "1e200,1,p\n", "these values are too large to measure unscaled"),
        ("cluster --learner agglomerative", "1,1,p,{2}\n", "agglomerative cannot use row weights"),
        ("outliers", "1,1,p,{2}\n", "knn cannot use row weights, and these rows have them."),
        ("outliers --positive p", "", "--positive names a label of the class."),
        ("outliers --class c --positive z", "", "'z' is not a class of 'c'."),
        ("project --ignore 1,3", "", "no column varies, so there is nothing to project."),
        ("project --components 1 --variance 0.5", "", "both say how many to keep."),
    ],
)
def test_refusals(cli, line, rows, message):
    Path("d.arff").write_text(HEADER + "1,2,p\n3,2,q\n" + rows)
    command, *options = line.split()
    assert message in cli(command, "d.arff", *options, status=2).stderr


@each_command
def test_texts_need_a_filter(cli, cli_json, command):
    Path("d.arff").write_text("@relation r\n@attribute t string\n@data\n'a cat'\n'a dog'\ncat\n")
    assert "Add --filter bag-of-words" in cli(command, "d.arff", status=2).stderr
    assert cli_json(command, "d.arff", "--filter", "bag-of-words")["data"]["instances"] == 3


def test_outliers_are_listed_with_their_ids(cli):
    Path("d.csv").write_text("name,x\nann,0.5\nbob,1.5\ncy,10.5\n")
    assert "rank  score  row  name\n   1    0.9    3  cy\n\n" in (
        cli("outliers", "d.csv", "--id", "name", "-k", 1, "--top", 1).stdout
    )


def test_a_numeric_class_marks_the_scatter_by_quartile(cli):
    text = cli("project", "cpu.arff", "--class", "last").stdout
    assert all(f"{end}\n" in text for end in ("up to 27", "up to 50", "up to 113", "over 113"))
