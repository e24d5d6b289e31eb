"""Presets against figures that Weka 3.9.7 printed for the shipped samples."""

import pytest

import mlrun
from mlrun.validation.learner import learners


@pytest.mark.parametrize(
    ("data", "learner", "correct", "mae"),
    [
        ("labor", "ZeroR", 37, 0.4574),
        ("glass", "OneR -B 3", 128, 0.1148),
        ("labor", "NaiveBayes", 51, 0.1042),
        ("iris", "IBk -K 3", 143, 0.04),
        ("glass", "IBk -K 5 -I", 154, 0.1009),
        ("vote", "J48", 419, 0.0611),
        ("diabetes", "AdaBoostM1", 571, 0.3127),
        ("weather.numeric", "AdaBoostM1", 8, 0.4935),
        ("iris", "AdaBoostM1 -I 5", 140, 0.1569),
        ("glass", "AdaBoostM1", 96, 0.1824),
        ("glass", "Vote -B J48 -B IBk -B OneR", 151, 0.1042),
        ("glass", "Vote -B J48 -B IBk -B OneR -R MAJ", 151, 0.0841),
        ("glass", "Vote -B J48 -B IBk -R PROD", 156, 0.0788),
        ("glass", "Stacking -B IBk -B NaiveBayes -M J48 -X 3 -S 7", 137, 0.1342),
        ("diabetes", "CostSensitiveClassifier -cost-matrix '[0 1; 5 0]' -W J48", 478, 0.3622),
        ("diabetes", "CostSensitiveClassifier -cost-matrix '[0 1; 5 0]' -S 3 -W OneR", 422, 0.4505),
        (
            "diabetes",
            "CostSensitiveClassifier -cost-matrix '[0 1; 5 0]' -M -W NaiveBayes",
            540,
            0.2969,
        ),
    ],
)
def test_cross_validation_equals_wekas(data, learner, correct, mae):
    summary = mlrun.evaluate(f"{data}.arff", learner).summary
    assert (summary["correct"], summary["mae"]) == (correct, pytest.approx(mae, abs=5.1e-5))


@pytest.mark.parametrize("preset", learners.presets, ids=lambda preset: preset.short_name)
def test_a_preset_goes_by_its_short_and_its_full_name(preset):
    assert learners.build(preset.short_name) == learners.build(preset.weka_class)
    assert learners.build(preset.short_name).name == preset.name


@pytest.mark.parametrize(
    ("copied", "meaning"),
    [
        (
            'weka.classifiers.lazy.IBk -K 3 -W 0 -A "weka.core.neighboursearch.LinearNNSearch '
            '-A \\"weka.core.ManhattanDistance -R first-last\\""',
            "knn -k 3 --distance manhattan --ranges widening --no-dates",
        ),
        ("weka.classifiers.trees.J48 -C 0.25 -M 2", "c45 --min-gap 1e-5 --weights weka"),
        (
            "RandomForest -P 100 -I 50 -num-slots 1 -K 0 -M 1.0 -V 0.001 -S 1",
            "random-forest --trees 50 --no-binary --smoothing 0 --temperature 1 --method weka "
            "--min-variance 0.001 --own-seed 1",
        ),
        (
            "AdaBoostM1 -P 100 -S 1 -I 10 -W weka.classifiers.trees.J48 -- -C 0.1",
            "adaboost --method m1 --rounds 10 --own-seed 1 --base 'J48 -C 0.1'",
        ),
        ("ibk -K 5 --votes inverse", "IBk -K 5 -I"),
    ],
)
def test_a_line_copied_from_the_explorer_works(copied, meaning):
    assert learners.build(copied) == learners.build(meaning)


@pytest.mark.parametrize(
    ("spec", "advice"), [("SMO -c 3", "--class"), ("SMO -c3", "--class"), ("IBk -k 3", "-K")]
)
def test_a_general_flag_of_wekas_never_reaches_an_option_of_ours(spec, advice):
    with pytest.raises(mlrun.MlrunError, match=advice):
        learners.build(spec)


def test_our_options_can_follow_a_preset():
    assert learners.build("SMO --c 3") == learners.build("SMO -C 3")
    assert learners.build("IBk", ["-k", "3"]) == learners.build("IBk -K 3")


@pytest.mark.parametrize("name", ["JRip", "MultilayerPerceptron -N 5"])
def test_a_learners_own_seed_changes_its_draws_and_the_runs_seed_does_not(name):
    def model(flags, seed):
        return mlrun.train("glass.arff", f"{name} {flags}", seed=seed).trained.describe()

    assert model("-S 5", seed=1) == model("-S 5", seed=2) != model("-S 6", seed=1)


def test_a_vote_by_median_takes_the_middle_member():
    members = "-B 'IBk -K 1' -B 'IBk -K 1' -B ZeroR"
    median, alone = (mlrun.evaluate("cpu.arff", s) for s in (f"Vote {members} -R MED", "IBk"))
    assert median.summary["mae"] == alone.summary["mae"]


def test_a_report_says_where_a_preset_is_only_the_same_method():
    said = "JRip is the same method as Weka's, but not equal digit for digit"
    assert said in mlrun.evaluate("labor.arff", "Vote -B JRip", filters=["impute"]).text()
    assert said in mlrun.train("labor.arff", "JRip", parts=4).text()
    assert said in mlrun.compare("labor.arff", ["JRip", "J48"], repeats=1).text()
    assert "same method" not in mlrun.evaluate("labor.arff", "Vote -B J48 -B ripper").text()


def test_letter_case_tells_wekas_name_from_ours():
    assert learners.build("Logistic").ridge == 1e-8 != learners.build("logistic").ridge


@pytest.mark.parametrize("flags", ["J48 -R", "IBk -W 100", "NaiveBayes -O", "ZeroR -no-cv"])
def test_an_unsupported_flag_is_refused_by_name(flags):
    name, flag = flags.split(" ", 1)
    with pytest.raises(mlrun.MlrunError, match=f"{name}'s flag {flag} is not supported"):
        learners.build(flags)
