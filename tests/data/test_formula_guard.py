from itertools import product

import pytest

from mlrun.data.formula_guard import guarded, unguarded


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1"])
def test_a_formula_gets_an_apostrophe(text):
    assert guarded(text) == f"'{text}"


@pytest.mark.parametrize("text", ["+", "-", "--", "+/-", "-5", "+1.5e3", "-10%", "a=b", "'tis", ""])
def test_signs_numbers_and_words_are_left_alone(text):
    assert guarded(text) == unguarded(text) == text


def test_every_text_comes_back():
    texts = ["".join(letters) for letters in product(["", *"'=- 1a"], repeat=4)]
    assert [unguarded(guarded(text)) for text in texts] == texts
