"""The folder `weka` holds what Weka 3.9.7 printed, without its blank lines."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mlrun
from mlrun.reports.weka_layout import class_table, confusion_matrix, padded
from mlrun.validation.metrics import CLASS_FIGURES


def weighted_glass():
    glass = mlrun.load("glass.arff")
    return replace(glass, weights=np.resize([0.3, 1, 2.25], len(glass)))


@pytest.mark.parametrize(
    ("name", "data", "learner", "settings"),
    [
        ("glass", "glass.arff", "NaiveBayes", {}),
        ("glass-weighted", weighted_glass(), "IBk", {}),
        ("cpu-split", "cpu.arff", "IBk", {"train_percent": 70, "seed": 5}),
        ("vote-in-order", "vote.arff", "OneR", {"order": "file"}),
        (
            "labor-costs",
            "labor.arff",
            "ZeroR",
            {"folds": 4, "costs": {"bad": {"good": 5}, "good": {"bad": 1.5}}},
        ),
    ],
)
def test_the_report_has_wekas_lines_character_for_character(name, data, learner, settings):
    report = str(mlrun.evaluate(data, learner, **settings)).replace("\n\n", "\n")
    assert (Path(__file__).parent / "weka" / f"{name}.txt").read_text() in report


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.03125, "      0.0313"), (0.00015, "      0.0001"), (12345678.5, "12345678.5")],
)
def test_the_summary_rounds_the_binary_value(value, text):
    assert padded(value) == text


def test_the_class_table_rounds_the_decimal_form():
    figures = dict.fromkeys(CLASS_FIGURES, 0.1235)
    assert class_table({"a": figures}, figures).count("0.124") == 16


def test_classes_past_z_get_two_letters():
    lines = confusion_matrix(np.eye(28), [f"class {at}" for at in range(28)]).splitlines()
    assert lines[0].endswith("  z aa ab   <-- classified as")
    assert lines[-1].endswith(" | ab = class 27")
