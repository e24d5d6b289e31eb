import random

import numpy as np
import pytest

from mlrun.data.reading.sources.cells import Cells
from tests.data.reading.texts import read


def random_text(dice):
    signs = [*"0011234567899", *"-.,e/ :aé", "/ ", "１"]
    return "".join(dice.choices(signs, k=dice.choice([0, 1, 3, 7, 8, 30]))).strip()


@pytest.mark.parametrize("seed", range(20))
def test_shapes_and_digits_give_each_text_back(seed):
    dice = random.Random(seed)
    texts = dice.choices([random_text(dice) for _ in range(200)], k=600)
    cells = Cells.of([dice.choice(["{}", " {} "]).format(text) for text in texts])
    assert cells.texts() == texts
    _, distinct, counts = cells.distinct
    assert distinct.texts() == list(dict.fromkeys(texts))
    assert counts.tolist() == list(map(texts.count, dict.fromkeys(texts)))


def test_numbers_of_one_form_share_a_shape():
    cells = Cells.of(["-$0.50", "-$0.72", "007", "1.5e-20"])
    assert cells.shapes == ["-$0.11", "001", "1.1e-20"]
    assert cells.digits.tolist() == [50, 72, 7, 15]


def test_a_timestamp_may_have_more_digits_than_a_cell_holds():
    text = "t,y\n1970-01-02 00:00:01.250000999+01:30,a\n1970-01-01 00:00:00.001000000-00:01,b\n"
    assert read(text).table.column(0).tolist() == [81_001_250, 60_001]


def test_a_headerless_table_may_start_with_many_equal_rows():
    assert len(read("Delta,yes,1\n" * 150 + "United,no,0\n" * 50)) == 200


def test_an_empty_cell_among_new_rows_of_one_column_is_a_missing_value():
    like = read("x,y\n1,a\n2,b\n").attributes
    np.testing.assert_equal(read('x\n1\n""\n2\n\n', like).table.column(0), [1, np.nan, 2])
