"""Long files go through pandas in pieces, and must read as short ones do."""

import csv
import io
import random

import numpy as np
import pytest

import mlrun
from mlrun.data.read_options import ReadOptions
from mlrun.data.retyping import as_texts
from mlrun.data.tabular import bulk, delimited
from mlrun.support.errors import MlrunError

ODD_LINES = [
    *("", ",,,", "id,x,y,kind", "Subtotal,1,2,", "# remark", "r,,NA,?", "r,#N/A,3,a", "r,1,2,"),
    *('r,1,2,"two\nlines"', 'r,1,2,"a,b"', '"r",1,2,""', 'r,1,2,5" nail', "r, 1 , 2 , a "),
    *('r,"1,234.5",2,a', "r,1,2,a,", "r,$5,2,a", "r,1,2,né"),
]
FAULTY_LINES = ["r,1,2", "r,1,2,a,b", "r,oops,2,a", "r,inf,2,a", 'r,1,2,"open', "r,1,True,a"]


@pytest.fixture
def shrink(monkeypatch):
    def shrink():
        sizes = {"SMALL_TEXT": 900, "HEAD_SIZE": 300, "PIECE_SIZE": 900, "CHUNK_SIZE": 2000}
        for name, size in (sizes | {"_PIECE_SIZE_PER_COLUMN": 1}).items():
            monkeypatch.setattr(delimited, name, size)

    return shrink


def lines_with(extras, seed):
    dice = random.Random(seed)
    lines = [
        f"r{dice.randrange(9)},{dice.gauss() * 10 ** dice.randint(-9, 9)!r},"
        f"{dice.randrange(99)},{dice.choice('cab')}"
        for _ in range(250)
    ]
    for extra in extras:
        lines.insert(dice.randrange(30, 220), extra)
    return "\n".join(["Title", "id,x,y,kind", *lines, "Total,1,2,", ""]).splitlines(keepends=True)


def outcome(lines):
    try:
        dataset = delimited.read_delimited(lines, "t.csv", ReadOptions())
    except MlrunError as error:
        return str(error)
    cells = np.nan_to_num(dataset.table.values, nan=-1).tolist()
    return dataset.attributes, cells, dataset.table.values.flags.f_contiguous


@pytest.mark.parametrize("extra", ODD_LINES + FAULTY_LINES)
def test_pieces_give_the_same_table_or_fault(extra, shrink):
    lines = lines_with([extra], seed=extra)
    whole = outcome(lines)
    assert isinstance(whole, str) == (extra in FAULTY_LINES)
    shrink()
    assert outcome(lines) == whole


@pytest.mark.parametrize("separator", [",", ";", " "])
def test_pandas_parses_the_numbers_exactly(separator, shrink, monkeypatch):
    lines = lines_with([], seed=1)[1:-1]
    expected = [float(line.split(",")[1]) for line in lines[1:]]
    mark = "," if separator == ";" else "."
    lines = [line.replace(",", separator).replace(".", mark) for line in lines]
    added, add = [], bulk.Stretch.add_to
    monkeypatch.setattr(bulk.Stretch, "add_to", lambda *args: added.append(add(*args)))
    shrink()
    assert [row[1] for row in outcome(lines)[1]] == expected
    assert len(added) > 3


def test_a_column_of_numbers_may_turn_out_to_hold_labels(shrink):
    lines = ["doors,x\n", *[f"{2 + n % 3},1\n" for n in range(400)], *["5more,1\n"] * 200]
    shrink()
    assert outcome(lines)[0][0].labels == ("2", "3", "4", "5more")


def test_codes_keep_their_zeros(shrink):
    codes = tuple(f"{number:04}" for number in range(600))
    shrink()
    assert outcome(["code,x\n", *[f"{code},1\n" for code in codes]])[0][0].labels == codes


@pytest.mark.parametrize("seed", range(4))
def test_chunks_add_up_to_the_whole(seed, shrink):
    lines = lines_with(ODD_LINES, seed)
    whole = delimited.read_delimited(lines, "t.csv", ReadOptions())
    shrink()
    chunks = list(delimited.read_delimited_chunks(lines, "t.csv", ReadOptions()))
    assert len(chunks) > 1
    assert [row for chunk in chunks for row in spelt(chunk)] == spelt(whole)


def spelt(dataset):
    columns = [
        as_texts(each, dataset.table.column(at)) for at, each in enumerate(dataset.attributes)
    ]
    return list(zip(*columns, strict=True))


def test_a_number_that_becomes_a_label_is_not_split_by_its_spelling(shrink):
    lines = ["size,x\n", *["1.0,1\n", "2.50,1\n"] * 200, *["XL,1\n", "1.0,1\n"] * 300]
    shrink()
    assert outcome(lines)[0][0].labels == ("1", "2.5", "XL")


CELL_MAKERS = [
    lambda dice: repr(dice.gauss() * 10 ** dice.randint(-30, 30)),
    lambda dice: dice.choice(["0.5", "-.25", "+3.", "1e3", "1E-2", "12.500", "-0"]),
    lambda dice: dice.choice([str(dice.randrange(10**6))] * 9 + ["NA", "?", "#N/A", "-", "nan"]),
    lambda dice: dice.choice(["a", "b c", "d,e", "f;g", 'h"i', "j\nk", "né", "None", "NA", "True"]),
    lambda dice: dice.choice(["TRUE", "FALSE", "?"]),
    lambda dice: f"n{dice.getrandbits(40):x}",
    lambda dice: f"{dice.randrange(1000):05}",
    lambda dice: f"${dice.randrange(10**6):,}.50",
    lambda dice: f"20{dice.randint(10, 30)}-0{dice.randint(1, 9)}-{dice.randint(10, 28)} 10:00:09",
    lambda dice: f"{dice.randint(1, 28):02}/{dice.randint(1, 12):02}/19{dice.randint(50, 99)}",
]


@pytest.mark.parametrize("seed", range(40))
def test_any_table_reads_the_same_with_and_without_pandas(seed, shrink):
    dice = random.Random(seed)
    makers = [CELL_MAKERS[0], *dice.choices(CELL_MAKERS, k=dice.randint(1, 5))]
    dice.shuffle(makers)
    gaps = dice.choice([0, 0, 0.003, 0.1])
    rows = [[f"h{at}" for at in range(len(makers))]]
    rows += [["" if dice.random() < gaps else make(dice) for make in makers] for _ in range(300)]
    separator = dice.choice(",;\t|")
    if separator == ";":
        rows = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in rows]
    stream = io.StringIO()
    quoting = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    lines = stream.getvalue().splitlines(keepends=True)
    whole = outcome(lines)
    assert len(whole[1]) == sum(map(any, rows)) - 1
    shrink()
    assert outcome(lines) == whole


def test_a_long_file_has_the_notes_of_a_short_one(shrink):
    lines = ["x;y\n", "NA;a\n", *["1,5;a\n", "2;b\n"] * 300]
    shrink()
    assert delimited.read_delimited(lines, "t.csv", ReadOptions()).notes[1:] == (
        "Read with a decimal comma: 'x'; --decimal says otherwise.",
        "Read NA as missing in 'x'; --missing names the marks.",
    )


@pytest.mark.parametrize("rows", [10, 300])
def test_a_table_of_very_many_columns(rows, tmp_path):
    numbers = np.random.default_rng(1).normal(size=(rows, 1100)).round(3)
    cells = numbers.astype(str)
    cells[:, 0], cells[rows // 2, 1], cells[rows // 2, 2] = "007", "NA", "#N/A"
    lines = [[f"g{at}" for at in range(1100)], *cells]
    (tmp_path / "d.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    dataset = mlrun.load(tmp_path / "d.csv")
    numbers[:, 0], numbers[rows // 2, 1:3] = 0, np.nan
    assert dataset.attributes[0].labels == ("007",)
    np.testing.assert_array_equal(dataset.table.values, numbers)
