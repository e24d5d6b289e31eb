import math

import pytest

from mlrun import MlrunError
from mlrun.spec.requirements import parse_requirement

FIGURES = {"accuracy": 0.1 + 0.2, "roc_area": math.nan, "recall[<=50K]": 0.8, "rmse": 12.0}


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("accuracy>=0.3", True),
        ("accuracy>0.3", False),
        (" Accuracy <= 30 % ", True),
        ("recall[<=50K]>.75", True),
        ("rmse<1e1", False),
        ("auc>=0", False),
        ("auc!=0", False),
    ],
)
def test_a_condition_is_met_or_not(text, met):
    requirement = parse_requirement(text)
    assert requirement.is_met_by(FIGURES[requirement.name_in(FIGURES)]) is met


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("accuracy", "in quotes for the shell"),
        ("accuracy>=0,9", "this is not a condition"),
        ("accuracy>=90", "Write 0.9 or 90%"),
        ("rrse<50", "Write 50%"),
        ("mape<10", "Write 10%"),
        ("accuracy>previous-2", "Write 2%"),
        ("accuracy>previous-baseline", "this is not a condition"),
        ("acuracy>=0.9", "Did you mean 'accuracy'"),
    ],
)
def test_a_bad_condition_says_how_to_write_it(text, message):
    with pytest.raises(MlrunError, match=message):
        parse_requirement(text).name_in(FIGURES)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("roc_area >= previous - 0.01", 0.49),
        ("accuracy>Baseline", 0.5),
        ("accuracy>=previous-2%", 0.48),
        ("rmse <= previous + 2 %", 0.51),
        ("rmse<0.8*baseline", 0.4),
        ("rmse<previous * 1.1 + 1e-2", 0.56),
    ],
)
def test_a_bound_may_follow_another_figure(text, bound):
    assert parse_requirement(text).against(0.5).bound == pytest.approx(bound)


def test_an_undefined_reference_lets_nothing_pass():
    assert not parse_requirement("auc!=previous").against(math.nan).is_met_by(0.5)
