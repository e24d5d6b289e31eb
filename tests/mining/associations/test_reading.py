from pathlib import Path

import pandas as pd
import pytest

import mlrun
from mlrun.api.associate import associate
from mlrun.support.errors import MlrunError

BASKETS = [
    ["bread", "milk"],
    ["bread", "jam", "tea", "brown eggs"],
    ["milk", "jam", "tea", "cola"],
    ["tea", "bread", "milk", "jam"],
    ["cola"],
    ["bread", "milk", "jam"],
]
ITEMS = sorted({item for basket in BASKETS for item in basket})
PAIRS = [(number, item) for number, basket in enumerate(BASKETS) for item in basket]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def padded(basket):
    return [*basket, *[""] * (4 - len(basket))]


def marks(yes, no):
    return [[yes if item in basket else no for item in ITEMS] for basket in BASKETS]


def arff(kind, rows):
    return "@relation r\n{}@data\n{}".format(
        "".join(f"@attribute '{item}' {kind}\n" for item in ITEMS), rows
    )


SPARSE = "".join(
    "{" + ",".join(f"{at} 1" for at, item in enumerate(ITEMS) if item in basket) + "}\n"
    for basket in BASKETS
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, **settings):
        if isinstance(content, str):
            Path("data").write_bytes(content.encode())
            content = "data"
        return associate(content, **{"support": 0.01, "rules": 0, **settings})

    return run


def counts(report):
    return {frozenset(each["items"]): each["count"] for each in report.itemsets}


SHAPES = {
    "lines": ("baskets", text(BASKETS)),
    "untidy lines": ("baskets", "\ufeff" + text(BASKETS, " ; ").replace("\n", ";\r\n\r\n")),
    "repeated items": ("baskets", text([*basket, basket[0]] for basket in BASKETS)),
    "spaces": ("baskets", text(([f'"{item}"' for item in basket] for basket in BASKETS), " ")),
    "padded": ("baskets", text(map(padded, BASKETS))),
    "padded with marks": ("baskets", text([*each, *["NaN"] * (4 - len(each))] for each in BASKETS)),
    "dated lines": (
        "baskets",
        text([f"{at // 2 + 1}/1/2000", *each] for at, each in enumerate(BASKETS)),
    ),
    "returns, and dates that could be either way round": (
        "pairs",
        text(
            [
                ("invoice", "item", "Quantity", "date"),
                *((*pair, 2, "1/2/2010") for pair in PAIRS),
                (9, "cola", -1, "1/2/2010"),
                (0, "tea", 0, "1/2/2010"),
            ]
        ),
    ),
    "a title and a footnote": ("baskets", f"Shop, March\n\n{text(BASKETS)}\nSource: till 3\n"),
    "two titles from a sheet": (
        "baskets",
        f"Shop,,,\nMarch,,,\n,,,\n{text(map(padded, BASKETS))},,,\nProvisional,,,\n",
    ),
    "remarks": ("baskets", f"# till 3\n{text(BASKETS)}Total: 6 baskets\n"),
    "a title above a header": ("baskets", f"Shop\n\nitem1,item2\n\n{text(BASKETS)}"),
    "a title on a header": ("baskets", f"Shop,\nitem1,item2\n{text(BASKETS)}"),
    "blank lines between baskets": ("baskets", text(BASKETS).replace("\n", "\n\n", 1)),
    "typed with capitals": (
        "baskets",
        "".join(map(str.capitalize, text(BASKETS).splitlines(True))),
    ),
    "typed with a full stop": ("baskets", text(BASKETS).replace("milk\n", "milk.\n")),
    "pairs with capitals": ("pairs", text([("order", "item"), *PAIRS[:-1], (5, "JAM")])),
    "an order named on its first line": (
        "pairs",
        text(
            [
                ("order_id", "product"),
                *((at if item == BASKETS[at][0] else "", item) for at, item in PAIRS),
            ]
        ),
    ),
    "after a sep line": ("baskets", "sep=;\n" + text(BASKETS, ";")),
    "titled": ("baskets", text([["item1", "item2", "item3", "item4"], *map(padded, BASKETS)])),
    "named lines": ("baskets", text([f"T{at}", *basket] for at, basket in enumerate(BASKETS))),
    "counted lines": ("baskets", text([len(basket), *basket] for basket in BASKETS)),
    "from pandas": ("baskets", pd.DataFrame(map(padded, BASKETS)).to_csv()),
    "quoted lines": ("baskets", "".join(f'"{",".join(basket)}"\n' for basket in BASKETS)),
    "a cell of items": (
        "baskets",
        text([("order", "products"), *((at, f'"{each}"') for at, each in enumerate(BASKETS))]),
    ),
    "padded lists": ("baskets", [[*basket, None, float("nan"), pd.NA, ""] for basket in BASKETS]),
    "a series of lists": ("baskets", pd.Series(BASKETS)),
    "lists": ("baskets", BASKETS),
    "pairs": ("pairs", text([("a", "b"), *PAIRS])),
    "pairs without a header": ("pairs", text(PAIRS)),
    "order lines": (
        "pairs",
        text(
            [
                ("Quantity", "Description", "InvoiceNo"),
                *((2, i, "C7" if b == 4 else f"1.1{'0' * b}") for b, i in sorted(PAIRS, key=str)),
                (1, "cola", "C7"),
                (1, "tea", ""),
            ]
        ),
    ),
    "a frame of pairs": ("pairs", pd.DataFrame(PAIRS[::-1], columns=["basket_id", "item"])),
    "bits": ("matrix", text([ITEMS, *marks(1, 0)])),
    "truths": ("matrix", pd.DataFrame(marks(True, False), columns=ITEMS).to_csv(index_label="id")),
    "a frame of truths": ("matrix", pd.DataFrame(marks(True, False), columns=ITEMS)),
    "ticks": ("matrix", text([ITEMS, *marks("x", "")])),
    "sparse": ("matrix", arff("numeric", SPARSE)),
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_evident_shape_gives_the_same_baskets(read, name):
    shape, content = SHAPES[name]
    report = read(content)
    assert (report.data.shape, report.summary["baskets"]) == (shape, 6)
    assert counts(report)[frozenset(["bread", "milk"])] == 3
    assert counts(report) == counts(read(BASKETS))


def test_a_last_cell_may_hold_a_blank_line(read):
    rows = 'hue,note\nred,a\ntan,b\nred,a\ntan,b\nred,"one\n\ntwo"\n'
    assert read(rows).summary["baskets"] == 5


def test_codes_that_differ_in_case_stay_apart_with_a_warning(read):
    report = read("a,B\nA,B,c\na\nc,a,B,d\n", shape="baskets")
    assert (counts(report)[frozenset("a")], counts(report)[frozenset("A")]) == (3, 1)
    assert "differ only in case" in report.warnings[0]
    assert not read(SHAPES["pairs with capitals"][1]).warnings


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (f"caviar\n{text(BASKETS)}truffles\n", {}),
        (f"caviar\n{text(BASKETS)}truffles\n".replace("\n", "\n\n"), {}),
        (f"Shop\n\n{text(BASKETS)}\nEnd\n", {"skip_lines": 0, "skip_footer": 0}),
        ("".join(f"size: {at},hue: {at % 3}\n" for at in range(8)), {"shape": "baskets"}),
    ],
)
def test_rare_baskets_at_the_ends_are_kept(read, content, settings):
    assert read(content, **settings).summary["baskets"] == 8


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (arff("{0,1}", SPARSE), {"shape": "matrix"}),
        (arff("{yes,no}", text(marks("yes", "no"))), {"shape": "matrix"}),
        (text([ITEMS, *marks(2.5, 0)]), {"shape": "matrix"}),
        (pd.DataFrame(map(padded, BASKETS)), {"shape": "baskets"}),
        (text([["shop", "till"], *BASKETS]), {"header": True}),
        (text([["March"], [], ["shop", "till"], *BASKETS]), {"header": True}),
        (text([["what"], [], *BASKETS]), {"header": True}),
        (
            text([name, *basket] for name, basket in zip("uvwxyz", BASKETS, strict=True)),
            {"id": "first"},
        ),
        (text([*basket, "bag"] for basket in BASKETS), {"ignore": "bag"}),
        (
            text([("what", "day", "till"), *((item, at // 2, at % 2) for at, item in PAIRS)]),
            {"basket_column": "day,till", "item_column": "what"},
        ),
    ],
)
def test_options_settle_the_rest(read, content, settings):
    assert counts(read(content, **settings)) == counts(read(BASKETS))


def test_numbers_on_lines_are_items(read):
    found = counts(read("1 2 5 \n2 4\n2 3 10\n1 2 4 3\n1\n"))
    assert (found[frozenset("2")], found[frozenset("12")]) == (4, 2)


def test_rising_item_numbers_on_lines_of_one_length_are_baskets(read):
    assert counts(read("1 3 5 \n1 4 5 \n2 3 6 \n"))[frozenset("15")] == 2


def test_spaces_separate_the_items_beside_a_basket_name(read):
    assert counts(read("TID,Items\nT1,a b e\nT2,b d\nT3,a b\n"))[frozenset("ab")] == 2


def test_a_customer_with_dates_is_told_how_to_get_visits(read):
    rows = text([("member", "date", "item"), *((at // 2, f"2020-01-1{at}", i) for at, i in PAIRS)])
    assert "--basket-column 'member,date' makes one for each visit" in read(rows).text()
    assert counts(read(rows, basket_column="member,date")) == counts(read(BASKETS))


@pytest.mark.parametrize("header", ["", "order_id,product_id\n"])
def test_pairs_of_numbers_are_not_lines(read, header):
    report = read(header + text((at, ITEMS.index(item)) for at, item in PAIRS))
    assert (report.data.shape, counts(report)[frozenset("04")]) == ("pairs", 3)


def test_two_declared_columns_are_a_table(read):
    header = "@relation r\n@attribute a {x,y}\n@attribute b {p,q}\n@data\n"
    assert counts(read(header + "x,p\ny,q\ny,p\n"))[frozenset(["a=y"])] == 2


def test_declared_truths_stay_labels_with_a_warning(read):
    report = read(arff("{0,1}", SPARSE), max_size=1)
    assert counts(report)[frozenset(["cola=0"])] == 4
    assert report.warnings[0].startswith("Absence counts as an item too in bread, brown eggs, ")
    assert not read(arff("{0,1}", SPARSE), max_size=1, shape="table").warnings


def test_a_table_in_csv_gives_the_rules_of_its_arff(read):
    frame = mlrun.load("vote.arff").to_pandas()
    rules = read(frame.to_csv(), support=None, rules=None).rules
    assert rules == associate("vote.arff").rules


def test_numbers_become_items_through_a_filter():
    report = associate("iris.arff", filters="discretise --bins 3", support=1 / 3, max_size=2)
    assert {tuple(r["consequent"]) for r in report.rules} >= {("class=Iris-setosa",)}


def test_the_rows_of_a_basket_carry_its_weight(read):
    header = "@relation r\n@attribute basket numeric\n@attribute item {a,b}\n@data\n"
    assert counts(read(header + "1,a,{3}\n1,b,{3}\n2,a\n"))[frozenset("a")] == 4
    with pytest.raises(MlrunError, match="the rows of one basket have different weights"):
        read(header + "1,a,{3}\n1,b\n2,a\n")


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("a,b,c\nb,c,d\na,c,d\nd,a,b\n", {}, "could be a list of items on each line, or a table"),
        ("x,y\n1,a\n2,b\n1,c\n3,a\n2,c\n", {}, "could be a row for each item of a basket"),
        (pd.DataFrame(map(padded, BASKETS)), {}, "the columns share their labels"),
        ("x,y,z\na,p,u\nb,q,v\na,p\nb,p,u\n", {}, "data:4: this row has 2 cells, not 3"),
        ("x,y,z\n1.5,a,u\n2.5,b,u\n", {}, "these columns hold numbers or dates: 'x'"),
        ("x,y,z\na,p,u\nb,q,v\n", {"shape": "pairs"}, "no name tells which columns"),
        ("x,y\n1,p\n0,q\n", {"shape": "matrix"}, "'p' in the column 'y' does not say whether"),
        ("milk,bread\nmilk,eggs,jam\n", {}, "For one basket on each line, use --shape baskets"),
        (arff("{0,1}", "{0 1},{1e300}\n"), {}, "a row's weight counts baskets, and the limit"),
        ("x,y,z\na,p,1/2/2010\nb,q,1/2/2010\n", {}, "with the day first or with the month first"),
        ("x,y\n", {}, "there are no rows of data"),
        ("x,y,z\n0,0,0\n", {}, "no basket has an item"),
        (text(BASKETS), {"filters": "impute"}, "filters work on columns"),
        (text(PAIRS), {"shape": "table", "item_column": 2}, "apply to --shape pairs only"),
        (["bread", "milk"], {}, "each basket of a list must be a list"),
        ([], {}, "no basket has an item"),
    ],
)
def test_what_is_unclear_or_wrong_is_refused(read, content, settings, message):
    with pytest.raises(MlrunError, match=message):
        read(content, **settings)
