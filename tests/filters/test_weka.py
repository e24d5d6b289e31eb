"""Weka's filters, evaluators and searches. The expected values are those of Weka 3.9.7."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlrun
from mlrun.data.load import load
from mlrun.data.read_options import ReadOptions
from mlrun.filters.filter import filters
from mlrun.filters.weka import PRESETS, selection
from mlrun.filters.whole_files import filter_files
from mlrun.support.errors import MlrunError
from tests.filters.tasks import NAN, names

VISITS = """@relation visits
@attribute text string
@attribute label {ham,spam}
@attribute nights numeric
@data
"""


def read(name):
    return load(Path(name), ReadOptions())


def converted(spec, file="weather.numeric.arff", class_column=None):
    return filter_files(filters.build(spec), read(file), class_column)[0].table


@pytest.fixture
def visits(tmp_path):
    (tmp_path / "a.arff").write_text(VISITS + "'win win',spam,3\n'Hi, win',ham,1\n'e-mail',ham,3\n")
    (tmp_path / "b.arff").write_text(VISITS + "'win',spam,5\n'e-mail',ham,1\n")
    return read(tmp_path / "a.arff"), read(tmp_path / "b.arff")


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.weka_class)
def test_a_preset_is_written_as_words_that_build_it_again(preset):
    built = filters.build(preset.weka_class)
    assert filters.build(str(built)) == built == filters.build(built.spec())


@pytest.mark.parametrize(
    ("spec", "temperatures"),
    [
        ("Randomize", [75, 75, 71, 68, 64, 80, 70, 83, 81, 72, 65, 85, 72, 69]),
        ("Resample -Z 50", [72, 68, 80, 72, 64, 64, 85]),
        ("MultiFilter -F 'Resample -Z 50 -S 9'", [72, 68, 80, 72, 64, 64, 85]),
        ("Resample -Z 30 -no-replacement -S 2", [72, 69, 64, 81]),
        ("weka.filters.supervised.instance.Resample -B 1 -Z 60", [75, 70, 70, 75, 71, 71, 71, 80]),
        ("StratifiedRemoveFolds -N 3 -F 2", [80, 71, 70, 75, 68]),
        ("RemovePercentage -P 25 -V", [85, 80, 83, 70]),
        ("RemoveWithValues -C 2 -S 81", [85, 83, 81]),
        ("RemoveWithValues -L 1", [85, 80, 65, 72, 71]),
    ],
)
def test_row_filters_take_wekas_rows(spec, temperatures):
    assert converted(spec, class_column=4).column(1).tolist() == temperatures


def test_positions_shift_as_filters_add_and_drop_columns():
    spec = "MultiFilter -F NominalToBinary -F 'Remove -R 2,4' -F 'Remove -V -R last,3,1'"
    assert names(converted(spec, class_column=4)) == ["play", "humidity", "outlook=sunny"]
    learned = mlrun.convert("weather.numeric.arff", filters=[spec])
    assert names(learned.table) == ["humidity", "outlook=sunny", "play"]


def test_a_column_that_is_set_aside_keeps_its_position():
    table = mlrun.convert("weather.numeric.arff", ignore="1", filters=["Remove -R 2"] * 2).table
    assert names(table) == ["windy", "play"]


def test_the_last_column_is_changed_unless_it_is_the_class():
    assert converted("Normalize -S 2 -T -1", "cpu.arff").column(6).min() == pytest.approx(-1)
    assert converted("Normalize", "cpu.arff", 6).column(6).min() == 6
    assert converted("NumericToNominal -R last", "cpu.arff", 6).attributes[6].labels[0] == "6"


def test_intervals_have_wekas_quotes():
    labels = converted("Discretize -F -B 4 -R 2-3").attributes[1].labels
    assert labels == ("'(-inf-69.5]'", "'(69.5-73.5]'", "'(73.5-80.5]'", "'(80.5-inf)'")


def test_a_second_file_gets_what_the_first_taught(visits):
    spec = "MultiFilter -F 'StringToNominal -R 1' -F 'RemoveWithValues -S 2' -F NumericToNominal"
    first, second = filter_files(filters.build(spec), visits[0], None, visits[1])
    assert first.attributes[0].labels == ("win win", "Hi, win", "e-mail")
    assert_allclose(second.table.values, [[NAN, 1, NAN]])


def test_words_follow_the_other_columns_class_by_class(visits):
    (words,) = filter_files(filters.build("StringToWordVector -C -I"), visits[0], 1)
    assert names(words.table) == ["label", "nights", "Hi", "e-mail", "win"]
    assert_allclose(words.table.values[0], [1, 3, 0, 0, 2 * np.log(3 / 2)])


def test_cfs_gives_wekas_set_merit_and_count():
    report = mlrun.rank("labor.arff", "best-first")
    assert [at + 1 for at in report.search.chosen.columns] == [2, 3, 5, 11, 12, 13, 14]
    assert (round(report.search.merit, 3), report.search.subsets_tried) == (0.363, 114)
    assert "locally predictive" in report.text()


def test_relieff_gives_wekas_ranking():
    columns, scores = mlrun.rank("labor.arff", "relieff").ranking
    assert (columns + 1).tolist() == [14, 2, 3, 12, 16, 4, 7, 13, 11, 9, 8, 6, 10, 5, 15, 1]
    assert scores[0] == pytest.approx(0.1655, abs=5e-5)


def test_a_ranker_gives_its_columns_best_first_and_the_class_last():
    spec = "AttributeSelection -E 'ReliefFAttributeEval -M 50' -S 'Ranker -N 4'"
    assert names(converted(spec, "glass.arff")) == ["Mg", "Al", "Ca", "Ba", "Type"]


@pytest.mark.parametrize(
    ("evaluator", "search", "message"),
    [
        ("CfsSubsetEval", "Ranker", "takes no ranker"),
        ("InfoGainAttributeEval", "BestFirst", "search is for cfs"),
        ("WrapperSubsetEval", None, "WrapperSubsetEval is not supported"),
        ("CfsSubsetEval", "BestFirst -D 2", "-D 2 is not supported"),
    ],
)
def test_an_unsupported_selection_is_refused(evaluator, search, message):
    with pytest.raises(MlrunError, match=message):
        selection(evaluator, search)


def test_a_learner_cannot_lose_its_class():
    with pytest.raises(MlrunError, match="holds the class, 'play'"):
        mlrun.evaluate("weather.numeric.arff", "zeror", filters=["Remove -R last"])
