"""Size, chunks and container never change what a table reads as."""

import csv
import io
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlrun
from mlrun.data.reading.plan import Dialect
from mlrun.data.reading.sources import delimited
from mlrun.data.source import Text
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import chunks, columns, read, refusal

HEADER = "id,x,y,kind"
ODD_LINES = [
    *("", ",,,", HEADER, "# remark", "r,,NA,?", "r,#N/A,3,a", "r,1,2,", "r,1,2,A", "Total,1,2,a"),
    *('r,1,2,"two\nlines"', 'r,1,2,"a,b"', '"r",1,2,""', 'r,1,2,5" nail', "r, 1 , 2 , a "),
    *('r,"1,234.5",2,a', "r,1,2,a,", "r,$5,2,a", "r,1,2,né", 'r,1,2,"5\\" nail"', "r,1,007,a"),
    *('r,1,2, "a,b"', "r,1,-9999,a\nr,2,-9999,b", "r,1.5e-300,2,a", "r,1,2,'=1+1"),
]
FAULTY_LINES = [
    *("r,1,2", "r,1,2,a,b", "r,oops,2,a", "r,inf,2,a", 'r,1,2,"open', "r,1,TRUE,a"),
    *("Subtotal,1,2,", 'r,"1,5",2,a', "r,5 kg,2,a", "r,5%,2,a"),
]
CELL_MAKERS = [
    lambda dice: repr(dice.gauss() * 10 ** dice.randint(-30, 30)),
    lambda dice: f"{dice.random():.{dice.randint(15, 25)}f}",
    lambda dice: dice.choice(["0.5", "-.25", "+3.", "1e3", "1E-2", "12.500", "-0"]),
    lambda dice: dice.choice([str(dice.randrange(10**6))] * 9 + ["NA", "?", "#N/A", "-", "nan"]),
    lambda dice: dice.choice(["a", "b c", "d,e", "f;g", 'h"i', "j\nk", "né", "None", "NA", "True"]),
    lambda dice: dice.choice(["TRUE", "FALSE", "true", "?"]),
    lambda dice: f"n{dice.getrandbits(40):x}",
    lambda dice: f"{dice.randrange(1000):05}",
    lambda dice: f"${dice.randrange(10**6):,}.50",
    lambda dice: f"{dice.randrange(60)}:{dice.randrange(60):02}:00",
    lambda dice: f"20{dice.randint(10, 30)}-0{dice.randint(1, 9)}-{dice.randint(10, 28)} 10:00:09",
    lambda dice: f"{dice.randint(1, 28):02}/{dice.randint(1, 12):02}/19{dice.randint(50, 99)}",
]


def rows_of(dice, count):
    return [
        f"r{dice.randrange(9)},{dice.gauss() * 10 ** dice.randint(-9, 9)!r},"
        f"{dice.randrange(80)},{dice.choice('cab')}"
        for _ in range(count)
    ]


def outcome(text, **options):
    try:
        dataset = read(text, **options)
    except MlrunError as error:
        return str(error)
    return dataset.attributes, columns(dataset), dataset.notes, dataset.warnings, dataset.plan


def joined(datasets):
    parts = list(map(columns, datasets))
    return {name: [cell for part in parts for cell in part[name]] for name in parts[0]}


@pytest.mark.parametrize("extra", ODD_LINES + FAULTY_LINES)
def test_a_late_oddity_reads_as_it_does_in_a_short_file(extra, shrink):
    dice = random.Random(extra)
    lines = rows_of(dice, 1200)
    lines.insert(dice.randrange(1050, 1150), extra)
    text = "\n".join(["Title", HEADER, *lines, "Source: our own", ""])
    short = outcome(text)
    assert isinstance(short, str) == (extra in FAULTY_LINES)
    shrink()
    assert outcome(text) == short


@pytest.mark.parametrize(
    ("early", "late", "labels"),
    [
        ("12345", "02134", ("12345", "02134")),
        ("EU", "NA", ("EU", "NA")),
        ('"EU"', "NA", ("EU",)),
        ("2.50", "XL\nXL,b\n" * 400 + "XL", ("2.50", "XL")),
    ],
)
def test_a_late_cell_decides_for_the_whole_column(early, late, labels, shrink):
    shrink()
    late = late.replace("\nXL,b", ",b\nXL,b")
    text = '"x","y"\n' + f"{early},a\n" * 1100 + f"{late},b\n"
    assert read(text).attributes[0].labels == labels


@pytest.mark.parametrize("label", ["Total,", "NULL,NULL", "North,"])
def test_hundreds_of_subtotals_and_a_total_on_top(label, shrink):
    dice = random.Random(label)
    groups = [[dice.randrange(1000) for _ in range(dice.randint(2, 9))] for _ in range(300)]
    data = ["".join(f"North,s{n % 7},{n},{3 * n + 1}\n" for n in group) for group in groups]

    def total(name, group):
        return f"{name},{sum(group)},{3 * sum(group) + len(group)}\n"

    top = total("All,All", [n for group in groups for n in group])
    text = "".join(rows + total(label, group) for rows, group in zip(data, groups, strict=True))
    clean = read("region,store,a,b\n" + "".join(data))
    assert columns(read(f"region,store,a,b\n{top}{text}")) == columns(clean)
    shrink()
    streamed = chunks(f"region,store,a,b\n{top}{text}", clean.attributes, is_streamed=True)
    assert len(streamed) > 1
    assert joined(streamed) == columns(clean)


@pytest.mark.parametrize(
    ("early", "late", "value"), [("1.234", "0,5", 1234), ("01/02/2024", "02/13/2024", "2024-01-02")]
)
def test_evidence_in_a_later_chunk_counts_for_the_first(early, late, value, shrink):
    shrink()
    text = "x;y\n" + f"{early};a\n" * 1100 + f"{late};b\n"
    like = read("x;y\n" + ("7;a\n" if value == 1234 else "2024-01-01;a\n")).attributes
    first, *rest = chunks(text, like, is_streamed=True)
    assert rest
    assert set(columns(first)["x"]) == {value}


@pytest.mark.parametrize("place", [0, 1100])
def test_one_row_in_another_encoding_is_refused(place, shrink):
    shrink()
    rows = ["Köln,1\n".encode()] * 1100
    rows.insert(place, "Köln,1\n".encode("cp1252"))
    assert "not all in one encoding" in refusal(read, b"town,x\n" + b"".join(rows))
    assert read("x,y\nТверь,1\n".encode("cp1251"), encoding="cp1251").attributes[0].labels == (
        "Тверь",
    )


def random_table(dice):
    makers = [CELL_MAKERS[0], *dice.choices(CELL_MAKERS, k=dice.randint(1, 5))]
    gaps = dice.choice([0, 0, 0.003, 0.1])
    rows = [
        [make(dice) if make is makers[0] or dice.random() >= gaps else "" for make in makers]
        for _ in range(120)
    ]
    return [[f"h{at}" for at in range(len(makers))], *rows]


def as_text(rows, **settings):
    stream = io.StringIO()
    csv.writer(stream, **settings).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("seed", range(30))
def test_any_table_reads_the_same_in_any_size_and_container(seed, shrink, tmp_path):
    dice = random.Random(seed)
    rows = random_table(dice)
    text = as_text(rows, delimiter=dice.choice(",\t|"), quoting=dice.choice([0, 0, csv.QUOTE_ALL]))
    short = outcome(text)
    assert short[1]["h0"] == [float(row[0]) for row in rows[1:]]
    frame, book = pd.DataFrame(rows[1:], columns=rows[0]), openpyxl.Workbook(write_only=True)
    frame.to_parquet(tmp_path / "t.parquet")
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    for other in (frame, tmp_path / "t.parquet", tmp_path / "t.xlsx"):
        assert columns(mlrun.load(other)) == short[1]
    shrink()
    assert outcome(text) == short


@pytest.mark.parametrize("seed", range(200))
def test_arrow_cuts_the_cells_that_the_csv_module_does(seed, shrink):
    dice = random.Random(seed)
    dialect = Dialect(dice.choice(",; \t"), dice.choice(['"', "'", ""]), dice.random() < 0.3, True)
    signs = ["a", "7", "é", " ", "\\", dialect.quote, 2 * dialect.quote, dialect.separator, "\n"]

    def cell():
        text = "".join(
            dice.choices(signs, [9, 9, 2, 1, 0.3, 0.2, 0.3, 0.2, 0.1], k=dice.randint(0, 3))
        )
        return (
            dice.choice(["{0}", "{0}", "{1}{0}{1}"]).format(text, dialect.quote)
            if dice.random() < 0.5
            else "a"
        )

    text = "".join(
        dialect.separator.join(cell() for _ in range(3)) + "\n" for _ in range(6)
    ).encode()

    def cut():
        try:
            (batch,) = delimited.delimited_batches(Text(lambda: iter([text]), "t"), dialect, 1, 3)
        except MlrunError as error:
            return str(error)
        return (
            batch.lines.tolist(),
            [column.texts() for column in batch.columns],
            list(batch.ragged),
        )

    by_csv = cut()
    shrink()
    assert cut() == by_csv


def test_a_table_of_very_many_columns(tmp_path):
    numbers = np.random.default_rng(1).normal(size=(200, 1100)).round(3)
    cells = numbers.astype(str)
    cells[:, 0], cells[100, 1], cells[100, 2] = "007", "NA", "#N/A"
    lines = [[f"g{at}" for at in range(1100)], *cells]
    (tmp_path / "d.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    dataset = mlrun.load(tmp_path / "d.csv")
    numbers[:, 0], numbers[100, 1:3] = 0, np.nan
    assert dataset.attributes[0].labels == ("007",)
    np.testing.assert_array_equal(dataset.table.values, numbers)
