"""Weka's command lines. Every expected line was printed by Weka 3.9.7."""

import shlex
from pathlib import Path

import pytest

from mlrun.spec.absent_classes import NEAREST
from mlrun.weka.command import all_presets

J48 = "weka.classifiers.trees.J48"
WEATHER = "weather.numeric.arff"
CSV = "weka.classifiers.evaluation.output.prediction.CSV"
NEW_DAYS = """@relation weather
@attribute outlook {sunny,overcast,rainy}
@attribute temperature numeric
@attribute humidity numeric
@attribute windy {TRUE,FALSE}
@attribute play {yes,no}
@data
sunny,66,90,TRUE,?
overcast,91,?,FALSE,?
"""


@pytest.fixture
def weka(cli):
    Path("new.arff").write_text(NEW_DAYS)
    return lambda line, **expected: cli(*shlex.split(line), **expected)


def titles(result):
    return [line.strip("= ") for line in result.stdout.splitlines() if line.startswith("=== ")]


def words(result):
    return " ".join(result.stdout.split())


def test_the_sections_come_in_wekas_order(weka):
    result = weka(f"{J48} -t {WEATHER} -M 3 -x 2 -k")
    tables = ["Detailed Accuracy By Class", "Confusion Matrix"]
    assert titles(result) == [
        "Classifier model (full training set)",
        *["Error on training data", *tables, "Stratified cross-validation", *tables],
    ]
    assert result.stdout.startswith("\nOptions: -M 3 \n")
    assert "K&B Information Score                    0.7069 bits      0.0505 bits/" in result.stdout
    assert "Class complexity | scheme             2156.6515 bits" in result.stdout


@pytest.mark.parametrize(
    "start",
    ["weka.Run J48", "weka.Run -no-scan .J48", f"-Xmx1g -cp weka.jar {J48} -i", f"{J48} ''"],
)
def test_short_names_and_javas_options(weka, start):
    result = weka(f"{start} -t {WEATHER} -split-percentage 50 -o -v")
    assert titles(result)[0] == "Error on test split"
    assert "Root relative squared error            136.7198 %" in result.stdout


def test_a_saved_model_predicts_rows_without_a_class(weka):
    weka(f"{J48} -t {WEATHER} -d j48.model")
    assert weka(f"{J48} -l j48.model -T new.arff -p 1,3,5 -distribution").stdout == (
        "\n\n=== Predictions on test data ===\n\n"
        "    inst#     actual  predicted error distribution (outlook,humidity)\n"
        "        1        1:?       2:no       0,*1 (sunny,90)\n"
        "        2        1:?      1:yes       *1,0 (overcast,?)\n\n"
    )
    report = words(weka(f"{J48} -l j48.model -T new.arff -o"))
    assert "Total Number of Instances 0 Ignored Class Unknown Instances 2" in report
    assert "Relative absolute" not in weka(f"{J48} -l j48.model -T {WEATHER}").stdout
    other = weka("weka.classifiers.lazy.IBk -l j48.model -T new.arff", status=2)
    assert "not of IBk" in other.stderr


def test_predictions_go_to_a_file_and_count_from_1_in_each_fold(weka):
    result = weka(f"weka.Run ZeroR -t cpu.arff -classifications '{CSV} -p 1 -file p.csv -suppress'")
    assert words(result) == "=== Predictions under cross-validation ==="
    lines = Path("p.csv").read_text().splitlines()
    assert lines[:2] == ["inst#,actual,predicted,error,MYCT", "1,70,107.947,37.947,116"]
    assert [line.partition(",")[0] for line in lines[21:23]] == ["21", "1"]


@pytest.mark.parametrize("costs", ["% a remark\n2 2\n0 1\n5 0\n", "1 0 5\n"])
def test_a_cost_file_in_either_form(weka, costs):
    Path("two.cost").write_text(costs)
    report = words(weka(f"{J48} -t diabetes.arff -m two.cost -o -v"))
    assert "=== Evaluation Cost Matrix === 0 1 5 0" in report
    assert "Total Cost 633 Average Cost 0.8242" in report


def test_a_csv_keeps_every_column_and_its_labels_in_order_of_appearance(weka):
    rows = [f"{at},{'yes' if at < 6 else 'no'}" for at in range(1, 13)]
    Path("t.csv").write_text("\n".join(["id,paid", *rows, ""]))
    report = words(weka(f"{J48} -t t.csv -no-cv"))
    assert "id <= 5: yes (5.0)" in report
    assert "5 0 | a = yes 0 7 | b = no" in report


def test_the_class_index_is_not_the_svms_cost_and_the_note_goes_to_stderr(weka):
    result = weka(f"weka.classifiers.functions.SMO -t {WEATHER} -c 4 -no-cv")
    assert "a = TRUE" in result.stdout
    assert "SMO is the same method" in result.stderr
    assert "same method" not in result.stdout


def test_a_tree_as_a_graph(weka):
    lines = weka(f"{J48} -t {WEATHER} -g").stdout.splitlines()
    assert lines[:3] == ["digraph J48Tree {", 'N0 [label="outlook" ]', 'N0->N1 [label="= sunny"]']


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("DecisionStump -t cpu.arff", "MMAX > 48000.0 : 961.25 MMAX is missing : 105.6220095"),
        (f"AdaBoostM1 -I 2 -t {WEATHER}", "Weight: 0.96 Number of performed Iterations: 2"),
        (f"Vote -B .OneR -R MAJ -t {WEATHER}", "OneR -B 6 using the 'Majority Voting' comb"),
        (
            f"Stacking -B .OneR -B .ZeroR -M .J48 -t {WEATHER}",
            "weka.classifiers.rules.ZeroR-2:yes <= 0.6: yes (5.0)",
        ),
        (
            f"FilteredClassifier -t {WEATHER} -F 'Remove -R 2' -- -M 1",
            f"using {J48} -C 0.25 -M 1 on data filtered through weka.filters.unsupervised."
            "attribute.Remove -R 2 Filtered Header",
        ),
        ("AttributeSelectedClassifier -t diabetes.arff", "Selected attributes: 2,6,7,8 : 4"),
    ],
)
def test_models_read_as_in_weka_also_from_a_file(weka, line, text):
    name, flags = line.split(" ", 1)
    assert text in words(weka(f"weka.Run {name} -no-cv -v -d m.model {flags}"))
    data = line.partition("-t ")[2].split()[0]
    assert text in words(weka(f"weka.Run {name} -l m.model -T {data}"))


def test_a_filter_reads_a_pipe_and_converts_a_second_file_like_the_first(weka):
    removed = weka("weka.filters.unsupervised.attribute.Remove -R 2-4", input=NEW_DAYS)
    assert removed.stdout.endswith("@attribute play {yes,no}\n\n@data\nsunny,?\novercast,?\n")
    weka(f"weka.Run Normalize -b -i {WEATHER} -o a.arff -r new.arff -s b.csv -decimal 2")
    assert Path("b.csv").read_text().endswith("sunny,0.1,0.81,TRUE,?\novercast,1.29,?,FALSE,?\n")


def test_attribute_selection_with_folds(weka):
    ranked = words(weka(f"weka.attributeSelection.InfoGainAttributeEval -i {WEATHER} -x 3"))
    assert "Ranked attributes: 0.2467 1 outlook 0.0481 4 windy" in ranked
    assert "0.266 +- 0.021 1 +- 0 1 outlook" in ranked
    search = "-s weka.attributeSelection.GreedyStepwise"
    chosen = words(weka(f"weka.attributeSelection.CfsSubsetEval {search} -i {WEATHER} -x 3"))
    assert "Merit of best subset found: 0.196" in chosen
    assert chosen.endswith("1( 33 %) 4 windy")


def test_a_clustering_is_saved_and_assigns_rows(weka):
    k_means = "weka.clusterers.SimpleKMeans"
    report = words(weka(f"{k_means} -N 3 -S 4 -t {WEATHER} -d k.model"))
    assert "=== Clustering stats for training data === Clustered Instances 0 5 ( 36%)" in report
    assert words(weka(f"{k_means} -l k.model -T {WEATHER} -p 0")).startswith("0 2 1 0 2 2 3 2 4 2")
    judged = words(weka(f"{k_means} -N 3 -t iris.arff -c last"))
    assert "Cluster 0: 6.1,2.9,4.7,1.4" in judged
    assert judged.endswith("Incorrectly clustered instances : 17.0 11.3333 %")


def test_apriori(weka):
    report = words(weka("weka.associations.Apriori -t weather.nominal.arff -N 2"))
    assert report.startswith("Apriori ======= Minimum support: 0.3 (4 instances)")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (J48, "J48 needs -t"),
        (f"{J48} -t", "-t needs a value"),
        (f"{J48} -t iris.arff -x 5 -x 3", "-x is given twice"),
        (f"{J48} -t iris.arff -x five", "'-x' takes a whole number"),
        (f"{J48} -t iris.arff -T iris.arff -no-cv", "do not go together"),
        (f"{J48} -t iris.arff -distribution", "needs -p"),
        (f"{J48} -t iris.arff -Z", "flag -Z is not supported"),
        (f"{J48} -t iris.arff -threshold-file t.csv", "mlrun curve"),
        (f"{J48} -t new.arff -d new.arff", "would be overwritten"),
        (f"{J48} -t iris.arff -m new.arff", "is not a number"),
        ("weka.classifiers.lazy.KStar -t iris.arff", "The nearest that mlrun has: IBk"),
        (
            "weka.Run Vote -B weka.classifiers.trees.LMT -t iris.arff",
            "'weka.classifiers.trees.LMT'",
        ),
        ("weka.classifiers.J48 -t iris.arff", f"Did you mean '{J48}'"),
        ("weka.Run Remove -R 1 -b -i iris.arff", "needs -r"),
        (f"{J48} -t iris.arff -x 500 -o -v", "Use -x 150 or fewer"),
        (f"{J48} -t cpu.arff", "Only mlrun's own commands take --task"),
        ("-Xmx1g", "no class"),
    ],
)
def test_a_mistake_exits_2_and_prints_no_result(weka, line, message):
    result = weka(line, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_no_class_is_both_present_and_absent():
    assert not {preset.short_name for preset in all_presets()} & set(NEAREST)


def test_a_filter_keeps_the_relations_name_and_adds_its_defaults(weka):
    Path("days.arff").write_text(NEW_DAYS.replace("weather", "'new days'"))
    name = "weka.filters.unsupervised.attribute.Normalize"
    assert weka(f"{name} -i days.arff").stdout.startswith(f"@relation 'new days-{name}-S1.0-T0.0'")


def test_the_heading_of_naive_bayes_stands_as_in_weka(weka):
    printed = weka(f"weka.Run NaiveBayes -t {WEATHER} -no-cv").stdout
    assert "\nAttribute          yes      no\n                (0.63)  (0.38)\n" in printed


@pytest.mark.parametrize(("rule", "said"), [("PROD", "unclassified"), ("MED", "true median")])
def test_a_vote_says_where_it_differs(weka, rule, said):
    data = "cpu.arff" if rule == "MED" else WEATHER
    assert said in weka(f"weka.Run Vote -R {rule} -t {data} -no-cv").stderr
    assert "Vote" not in weka(f"weka.Run Vote -R MAX -t {data} -no-cv").stderr


def test_bayes_net_with_the_explorers_flag(weka):
    assert "\nnot using ADTree\n" in weka(f"weka.Run BayesNet -D -t {WEATHER} -no-cv").stdout


def test_in_choosing_k_rows_tie_by_their_rounded_distances(weka):
    weka("weka.Run Remove -V -R 2,3,11,17 -i labor.arff -o three.arff")
    report = words(weka("weka.Run IBk -K 3 -X -t three.arff -v"))
    assert "Correctly Classified Instances 47 " in report
    assert "Mean absolute error 0.2195" in report


@pytest.mark.parametrize(
    ("kind", "flags", "printed"), [("supervised", "-B 1", "-B1.0"), ("unsupervised", "", "")]
)
def test_each_resample_is_named_as_itself(weka, kind, flags, printed):
    name = f"weka.filters.{kind}.instance.Resample"
    assert f"-{name}{printed}-S1-Z100.0\n" in weka(f"{name} {flags} -c last -i {WEATHER}").stdout
