import random

import numpy as np

from mlrun.data.tabular.number_shapes import readings_by_shape
from mlrun.data.tabular.numbers import number_readings

FORMS = (
    "# -# $#,###.## (#.###,##) #.#% 0,### #.### ##,- ##.-- #e# #'### €#,## ##m² #- a#b ##,##,###"
)


def test_numbers_read_by_shape_are_those_read_one_by_one():
    rng = random.Random(1)
    forms = [*FORMS.split(), "#" * 16, "#.#" + "#" * 12, "$ -", "", "#２", "# ###", "0.00#"]
    texts = [
        "".join(rng.choice("0012579") if each == "#" else each for each in form)
        for form in forms * 200
    ]
    quick, slow = readings_by_shape(texts), np.array(list(map(number_readings, texts)))
    is_read = ~np.isnan(quick).all(axis=1)
    assert is_read.mean() > 0.5
    np.testing.assert_array_equal(quick[is_read], slow[is_read])
