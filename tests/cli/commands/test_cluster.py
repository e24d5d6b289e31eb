import json
import re
from pathlib import Path

WEKAS_IRIS = ("cluster", "iris.arff", "--learner", "SimpleKMeans -N 3", "--class", "last")


def test_the_report_has_wekas_lines(cli):
    text = cli(*WEKAS_IRIS).stdout
    assert "Within cluster sum of squared errors:  6.9981\n" in text
    assert "sepallength     5.8433  5.8885  5.006  6.8462\n" in text
    assert text.endswith(
        " 0   1   2  <-- assigned to cluster\n"
        " 0  50   0  | Iris-setosa\n"
        "47   0   3  | Iris-versicolor\n"
        "14   0  36  | Iris-virginica\n\n"
        "Cluster 0 <-- Iris-versicolor\nCluster 1 <-- Iris-setosa\nCluster 2 <-- Iris-virginica\n\n"
        "Incorrectly clustered instances :  17  11.3333 %\n"
    )


def test_centres_are_in_the_datas_units(cli_json):
    Path("d.arff").write_text(
        "@relation d\n@attribute day date yyyy-MM-dd\n@attribute n numeric\n"
        "@attribute sky {sun,rain}\n@attribute none numeric\n@data\n"
        "2020-01-01,-0.1,rain,?\n2020-01-03,0.1,rain,?\n2024-05-05,700,sun,?\n"
    )
    first = cli_json("cluster", "d.arff", "--learner", "agglomerative")["clusters"][0]
    assert first["size"] == 2
    assert first["centre"] == {"day": "2020-01-02", "n": 0, "sky": "rain", "none": None}


def test_the_reported_spec_repeats_the_run(cli_json):
    first = cli_json(*WEKAS_IRIS, "--filter", "pca")
    again = cli_json(
        "cluster", "iris.arff", "--class", 5, "--learner", json.dumps(first["learner"])
    )
    assert list(first["clusters"][0]["centre"]) == ["pc1", "pc2"]
    assert again == first


def test_a_spec_file_is_overridden_by_the_command_line(cli_json):
    Path("tree.yaml").write_text("learner: agglomerative\nlinkage: average\nk: 4\n")
    learner = cli_json("cluster", "iris.arff", "--learner", "tree.yaml", "-k", 3)["learner"]
    assert (learner["linkage"], learner["k"]) == ("average", 3)


def test_a_sweep_is_a_table_and_a_tree_is_drawn(cli):
    sweep = ("cluster", "iris.arff", "--ignore", 5, "--learner", "agglomerative", "--sweep", "2-4")
    lines = cli(*sweep, "--format", "csv", "--assignments", "rows.csv").stdout.splitlines()
    assert lines[0] == "k,clusters,within_error,silhouette,davies_bouldin"
    assert [line[0] for line in lines[1:]] == ["2", "3", "4"]
    assert Path("rows.csv").read_text().startswith("row,cluster\n1,0\n")
    text = cli(*sweep).stdout
    assert "The rest of this report is for k = 2." in text
    assert re.search(r"=== Dendrogram ===.*\(\d+ rows\)", text, re.DOTALL)


def test_the_learners_are_listed_and_explained(cli):
    assert re.search(r"kmeans +SimpleKMeans", cli("cluster", "--learners").stdout)
    assert "--linkage" in cli("cluster", "--learners", "agglomerative").stdout
    assert cli("cluster", "iris.arff", "--linkage", "ward", status=2).stderr == (
        "Error: kmeans has no option 'linkage'.\n  See them all: mlrun cluster --learners kmeans\n"
        "  Nor does the command have it: mlrun cluster --help\n"
    )


def test_a_small_run_imports_only_numpy(process):
    _, log = process(*WEKAS_IRIS, python=["-X", "importtime"]).communicate()
    imported = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert imported & {"numpy", "pandas", "scipy", "sklearn", "plotext", "yaml"} == {"numpy"}
