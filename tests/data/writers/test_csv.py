import csv
import io

import numpy as np

from mlrun.data import cell_texts as cells
from mlrun.data.writers.csv import csv_pieces


def test_each_kind_of_column():
    columns = {
        "row": np.arange(1, 5),
        "=x": np.array([2.0, np.nan, -0.1, 1e300]),
        "label": np.array(["-", "=1+1", None, 'a,"b"'], object),
        "any": [None, " pad", 3.0, -4],
    }
    assert "".join(csv_pieces(columns)).splitlines() == [
        "row,'=x,label,any",
        "1,2,-,",
        '2,,\'=1+1," pad"',
        "3,-0.1,,3",
        '4,1e+300,"a,""b""",-4',
    ]


def test_a_lone_missing_cell_keeps_its_row():
    assert "".join(csv_pieces({"x": np.array([np.nan, 1])}, header=False)) == '""\n1\n'


def test_numbers_come_back_exactly_across_pieces(monkeypatch):
    monkeypatch.setattr(cells, "CELLS_IN_A_PIECE", 64)
    draw = np.random.default_rng(1)
    values = draw.normal(size=1000) * 10.0 ** draw.integers(-30, 30, 1000)
    rows = csv.DictReader(io.StringIO("".join(csv_pieces({"x": values}))))
    assert [float(row["x"]) for row in rows] == values.tolist()


def test_many_fractions_are_written_as_python_writes_them():
    random = np.random.default_rng(1)
    values = random.normal(size=40_000) * 10.0 ** random.integers(-14, 20, 40_000)
    values = np.append(values[values % 1 > 0], [5e-324, 1e300, 1e-10, 0.001, np.inf, -np.inf])
    assert len(values) > cells._FEWEST_FOR_ARROW
    assert "".join(csv_pieces({"x": values}, header=False)).split() == [*map(repr, values.tolist())]
