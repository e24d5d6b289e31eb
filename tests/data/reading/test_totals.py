"""Rows that add up other rows are left out whatever their label, and rows of data never are."""

import random

import pytest

from tests.data.reading.texts import chunks, read, refusal

HEADER = "store,region,units,revenue\n"


def sales(count, seed=0):
    dice = random.Random(seed)
    return [
        (f"S{at}", "NS"[2 * at // count], dice.randint(10, 99), dice.randint(10**5, 10**6) / 100)
        for at in range(count)
    ]


def sums(rows):
    return sum(row[2] for row in rows), round(sum(row[3] for row in rows), 2)


def lines(rows, form="{},{},{},{}"):
    return "".join(form.format(*row) + "\n" for row in rows)


def content(dataset):
    return dataset.attributes, dataset.table.values.tolist()


@pytest.fixture(params=["whole", "in pieces"])
def rows(request, shrink):
    if request.param == "whole":
        return sales(20)
    shrink()
    return sales(400)


@pytest.mark.parametrize(
    "footer",
    [
        *("Total sales,,{0},{1}", "合計,,{0},{1}", "NULL,NULL,{0},{1}", "Total,All,{0},{1}"),
        *(",,,{1}", "All,,{0},{1:.0f}", "All,,{2:.1f},{1}", "All,,7,{1}"),
        *("Среднее,,{2:.2f},{3:.2f}", "Итого,,{0},{1}\nСреднее,,{2},{3}\nSource: our tills"),
        ",Grand Total,{0},{1}",
    ],
)
def test_sums_and_means_are_left_out(rows, footer):
    units, revenue = sums(rows)
    footer = footer.format(units, revenue, units / len(rows), revenue / len(rows))
    dataset = read(f"{HEADER}{lines(rows)}{footer}\n")
    assert content(dataset) == content(read(HEADER + lines(rows)))
    assert f"Left out as totals or remarks: line {len(rows) + 2} (" in dataset.notes[0]


@pytest.mark.parametrize(
    ("form", "marks"),
    [
        ('{},{},{},"${:,.2f}"', {}),
        ("{};{};{};{:,.2f} €", str.maketrans(",.", ".,")),
        ("{};{};{};{}", str.maketrans(".", ",")),
    ],
)
def test_however_the_numbers_are_written(rows, form, marks):
    clean = lines(rows, form).translate(marks)
    total = lines([("", "", *sums(rows))], form).translate(marks)
    assert content(read(clean + total)) == content(read(clean))


@pytest.mark.parametrize("form", ["{},{},{},{}", "{2},{3}", "{3}"])
def test_sums_alone_are_a_doubt(rows, form):
    text = lines([*rows, ("S1", "N", *sums(rows))], form)
    assert "holds the sums of other rows, but is not named" in refusal(read, text)
    assert len(read(text, skip_footer=1)) == len(rows)


def test_a_name_alone_is_data_unless_the_row_is_odd_too(rows):
    assert len(read(HEADER + lines([*rows, ("Total", "N", 50, 2000.5)]))) == len(rows) + 1
    for total in (("Total", "", 50, 2000.5), ("Total", "N", 9000, 8e7)):
        assert "its figures do not bear that out" in refusal(read, HEADER + lines([*rows, total]))


def test_parts_may_have_been_rounded_after_they_were_added(rows):
    shown = lines(rows, "{},{},{},{:.0f}")
    assert len(read(f"{HEADER}{shown}All,N,{sums(rows)[0]},{sums(rows)[1]:.0f}\n")) == len(rows)


def test_a_label_in_a_column_of_numbers_is_no_fault(rows):
    numbered = lines(rows).replace("S", "").replace(",,", ",S,")
    dataset = read(HEADER + numbered + lines([("Итого", "", *sums(rows))]))
    assert (len(dataset), dataset.attributes[0].type) == (len(rows), "numeric")


def test_a_total_adds_up_the_earlier_chunks_too(rows):
    text = HEADER + lines([*rows, ("All", "", *sums(rows))])
    assert sum(map(len, chunks(text, read(text).attributes, is_streamed=True))) == len(rows)
    assert len(read(text, skip_footer=0)) == len(rows) + 1


def test_subtotals_may_be_named_in_the_second_column(rows):
    middle = len(rows) // 2
    subtotal = "", "N Total", *sums(rows[:middle])
    text = f"{HEADER}{lines(rows[:middle])}{lines([subtotal, *rows[middle:]])}"
    assert content(read(text)) == content(read(HEADER + lines(rows)))


@pytest.mark.parametrize("first_size", [1, 2, 7])
@pytest.mark.parametrize("labels", [("NULL", "N"), ("Ergebnis", ""), ("S0", "Total")])
def test_subtotals_are_known_by_their_sums(labels, first_size):
    rows = sales(20)
    groups = rows[:first_size], rows[first_size:12], rows[12:]
    text = "".join(lines([*group, (*labels, *sums(group))]) for group in groups)
    text += lines([("NULL", "NULL", *sums(rows))])
    assert content(read(HEADER + text)) == content(read(HEADER + lines(rows)))


def test_a_total_may_stand_first_or_above_other_rows():
    rows = sales(20)
    total = ("Everywhere", "", *sums(rows))
    assert len(read(HEADER + lines([total, *rows]))) == 20
    assert len(read(HEADER + lines([*rows, total, ("S20", "S", 11, 1234.5)]))) == 21


@pytest.mark.parametrize(
    "rows",
    [
        ["a,1", "b,2", "c,3", "d,6"],
        ["a,100", "b,200", "c,300", "d,400", "e,1000"],
        ["1,2", "2,4", "3,6", "6,12"],
        ["0,1", "1,0", "0,0", "0,0", "0,0", "1,1"],
        ["0,0", "731.25,0", "0,0", "0,0", "0,0", "731.25,0"],
        [f"{at},{2**at}" for at in range(30)],
        [f"n{at},{2**at}" for at in range(30)],
        ["100,10,a", "100,30,b", "200,10,a", "200,30,b", "150,20,"],
        ["1.37,20.11,a", "4.52,31.87,b", "2.93,12.45,a", "8.18,44.01,b", "4.25,27.11,a"],
        ["1,7,3,a", "2,9,8,b", "4,5,1,a", "2.3333333333,8,6,"],
        ["7,tea,1", ",jam,2", ",Brand Total,1", "8,tea,3", ",jam,1"],
    ],
)
def test_rows_that_fit_by_chance_or_by_design_are_kept(rows):
    header = ",".join("wxyz"[: rows[0].count(",") + 1])
    assert len(read("\n".join([header, *rows, ""]))) == len(rows)


def test_small_random_tables_keep_every_row():
    dice = random.Random(1)
    makers = [
        lambda: dice.randint(0, 1),
        lambda: dice.choice([0, 0, 0, 5]),
        lambda: dice.randint(1, 5),
        lambda: 10 * dice.randint(1, 20),
        lambda: int(dice.paretovariate(0.8)),
        lambda: round(dice.gauss(), 1),
    ]
    for _ in range(300):
        chosen = dice.choices(makers, k=dice.randint(1, 3))
        rows = [
            [*(str(make()) for make in chosen), dice.choice(["a", "a", "b", ""])]
            for _ in range(dice.randint(3, 9))
        ]
        text = "".join(",".join(row) + "\n" for row in ["wxyz"[: len(chosen) + 1], *rows])
        assert len(read(text)) == len(rows), text


@pytest.mark.parametrize("form", ["{},{}", "{1},{0}", "{0},{0},{1}"])
def test_a_lone_sum_beside_empty_cells_is_left_out(form):
    clean = lines(zip("hababa", ["x", 3, 1, 4, 2, 2], strict=True), form)
    assert content(read(clean + lines([("", 12)], form))) == content(read(clean))


@pytest.mark.parametrize(
    "text",
    ["x\n12\n31\n25\n68\n", "c,x\na,10\nb,20\nc,30\nd,60\n", "c,x\na,1.5\nb,-2\na,1\n,0.5\n"],
)
def test_a_sum_that_may_be_chance_stays_with_a_warning(text):
    dataset = read(text)
    (warning,) = dataset.warnings
    assert (len(dataset), warning[:6]) == (4, "Line 5")
    assert "holds the sums or means of the rows above" in warning
    assert "--skip-footer 1 leaves out" in warning
    assert not read(text, skip_footer=0).warnings


@pytest.mark.parametrize("values", ["0 1 0 0 1", "1 2 4 8 16", "12 31 25 75", "1 2 3"])
def test_ordinary_last_rows_get_no_warning(values):
    assert not read("\n".join(["x", *values.split(), ""])).warnings


@pytest.mark.parametrize(
    ("text", "first_name"),
    [
        ("2019,2020,2021\n1950,2010,1890\n2040,1905,1990\n1870,2060,1999\n", "2019"),
        ("2019,2020\n1990,1995\n2001,2004\n1987,1988\n", "column1"),
    ],
)
def test_years_above_more_years_are_names_only_if_unlike_those_rows(text, first_name):
    assert read(text).attributes[0].name == first_name


@pytest.mark.parametrize("early", ["", "7"], ids=["first number", "first decimal comma"])
def test_a_total_is_found_although_its_column_shows_its_form_late(early):
    amounts = [early] * 150 + [f"{n},25" for n in range(101, 141)]
    body = "".join(f"{'NS'[n % 2]};{each};{'ab'[n % 3 > 0]}\n" for n, each in enumerate(amounts))
    total = 150 * int(early or 0) + sum(range(101, 141)) + 10
    assert len(read(f"region;refund;y\n{body}Total;{total};\n")) == 190
