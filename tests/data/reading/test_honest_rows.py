"""Rows and columns that look a little like headers, totals or identifiers, and are data."""

import numpy as np
import pytest

from mlrun.data.attribute import Attribute
from mlrun.data.problem import pose
from mlrun.data.roles import Roles
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import read, refusal

NUMBERS = "".join(f"{n},{n * n % 17},{'ab'[n % 2]}\n" for n in range(20, 40))
PLANTS = "".join(f"plant {n},{40 + n * n % 13}.5,{150 + n * n % 7}\n" for n in range(20))


def test_a_first_row_of_words_that_are_values_is_data():
    assert len(read("p,q,y\nND,ND,c\n" + NUMBERS, missing=("ND",))) == 21
    like = [Attribute(name, "nominal", ("0", "1", "2", "more")) for name in "pq"]
    assert len(read("p,q\nmore,more\n0,1\n1,2\n2,2\n", like)) == 4
    for first in ("absent,absent,a", "<0.5,<2,c"):
        with pytest.raises(MlrunError, match="is not a number"):
            read(f"p,q,y\n{first}\n{NUMBERS}")


def test_an_unusual_first_row_of_a_headerless_file_is_data():
    rest = "".join(f"Gentoo,45.{n},21{n},50{n}5\n" for n in range(10))
    assert len(read("Adelie,39.1,181,3750\n" + rest)) == 11


def test_new_rows_of_one_column_are_not_cut_at_spaces():
    like = [Attribute("text", "string"), Attribute("y", "nominal", ("good", "bad"))]
    (column,) = read("text\nreally good\nreally bad\n", like).attributes
    assert column.labels == ("really good", "really bad")


def test_an_empty_row_among_new_rows_is_pointed_out():
    (warning,) = read("p,q\n1,2\n,\n3,4\n,\n", [Attribute("p"), Attribute("q")]).warnings
    assert warning.startswith("Left out the row without any value on line 3. The rows below")


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("Mean,50,150\nSD,6,3\nN,20,20\n", 0),
        ("Average,50,150\nHighest,60,160\n", 0),
        ("Mean,50,150\nSD,6,3\n%RSD,12,2\n", 0),
        ("n,20,20\nMean (all),50,150\nSD,6,3\n", 0),
        ("Mean,50,150\nMedian,46,153\nMode,41,151\nLOCF,44,150\nZero,52,154\n", 5),
        ("count,20,20\nmean,50,150\nstd,6,3\nmin,40,150\n25%,42,151\n75%,50,153\nmax,52,154\n", 0),
        ("Mittelwert,50,150\nStandardabweichung,6,3\n", 0),
        ("SD,46,153\n", 1),
        ("SD,46,153\nMean,50,150\nMax,60,160\n", 1),
    ],
)
def test_a_block_of_statistics_is_no_data(last, kept):
    assert len(read("name,p,q\n" + PLANTS + last)) == 20 + kept


@pytest.mark.parametrize(
    "rows",
    [
        "Glucose,5,6\nCholesterol Total,4,\nSodium,140,139\nUrea,3,4\n",
        "Partial,60,7\nSubtotal,65,9\nTotal,70,14\nPartial,55,6\n",
    ],
)
def test_a_name_with_total_in_it_is_data(rows):
    assert len(read("name,p,q\n" + rows)) == 4


def test_means_under_an_unknown_name_get_a_warning():
    values = np.random.default_rng(1).normal(100, 10, (40, 3)).round(1)
    rows = {f"S{at}": row for at, row in enumerate(values)}
    rows |= {"Keskiarvo": values.mean(axis=0).round(2), "Hajonta": values.std(axis=0).round(2)}
    lines = (f"{name},{p},{q},{r}\n" for name, (p, q, r) in rows.items())
    (warning,) = read("name,p,q,r\n" + "".join(lines)).warnings
    assert "('Keskiarvo') holds the sums or means" in warning
    assert "--skip-footer 2 leaves out" in warning


def test_names_that_may_be_people_or_statistics_are_a_doubt():
    with pytest.raises(MlrunError, match=r"(?s)t\.csv:22: the row 'Min'.*--skip-footer 2"):
        read("name,p,q\n" + PLANTS + "Min,47,153\nMax,43,151\n")


@pytest.mark.parametrize(
    "rows",
    [
        [f"review number {at} of it,{'pos' if at % 2 else 'neg'}" for at in range(40)],
        [f"{'abc'[at % 3]},{'yes' if at % 2 else 'no'}" for at in range(30)],
        [f"{'abc'[at % 3]},{'xyz'[at % 3]}" for at in range(30)],
        [f"{'abcde'[at % 5]},{'xy'[at % 2]},{'pq'[at % 2]}" for at in range(40)],
    ],
)
def test_a_first_row_of_labels_that_recur_is_data(rows):
    assert len(read("\n".join(rows) + "\n")) == len(rows)


def test_an_unknown_name_below_true_means_is_a_doubt():
    values = np.random.default_rng(1).normal(100, 10, (26, 3)).round(1)
    rows = {chr(97 + at) * 3: row for at, row in enumerate(values)}
    rows |= {"Mean": values.mean(axis=0).round(2), "SD": (9, 9, 9), "Spread": (40, 40, 40)}
    lines = (f"{name},{p},{q},{r}\n" for name, (p, q, r) in rows.items())
    with pytest.raises(MlrunError, match="'Spread' stands below the table's statistics"):
        read("name,p,q,r\n" + "".join(lines))


def test_a_first_row_of_rare_answers_is_data():
    rows = "".join(f"{'ABC'[at % 3]},{'DE'[at % 2]},{'FG'[at % 4 // 2]}\n" for at in range(30))
    assert len(read("Q1,Q2,Q3\nVery bad,Almost never,Surely not\n" + rows)) == 31


def test_a_last_row_that_was_filled_with_means_is_data():
    values = np.random.default_rng(1).integers(100, size=(300, 2))
    rows = [*values.tolist(), values.mean(axis=0).tolist()]
    assert len(read("p,q,y\n" + "".join(f"{p},{q},yes\n" for p, q in rows))) == 301


def test_a_last_row_of_means_without_its_label_is_data():
    values = np.random.default_rng(1).normal(50, 9, size=(300, 2)).round(1)
    rows = "".join(f"{p},{q},yes\n" for p, q in values)
    dataset = read("p,q,y\n" + rows + "{},{},\n".format(*values.mean(axis=0)))
    assert (len(dataset), dataset.warnings) == (301, ())


def test_last_rows_of_a_late_label_that_could_name_a_statistic_are_data():
    rows = "".join(f"{n * n % 31},{'y' if n < 150 else 'n'}\n" for n in range(200))
    assert len(read("x,spam\n" + rows)) == 200


def test_open_ended_bands_are_labels():
    assert read("age,y\n15-,1\n25-,2\n35-,4\n").attributes[0].labels == ("15-", "25-", "35-")


@pytest.mark.parametrize(("name", "values"), [("speed", range(40, 100, 2)), ("x1", range(1, 31))])
def test_a_sorted_measurement_is_a_predictor(name, values):
    text = f"{name},q,y\n" + "".join(f"{n},{n * n % 7},{n}.5\n" for n in values)
    assert pose(read(text), Roles()).ids == {}


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("Dune: Part Two,44.5,", 1),
        ("Saint Vincent and the Grenadines,,", 1),
        ("Source: the botanical garden,,", 0),
        ("All heights were taken in spring,,", 0),
        ("Plants measured:,20,", 0),
    ],
)
def test_a_long_name_or_a_colon_alone_makes_no_remark(last, kept):
    assert len(read(f"name,p,q\n{PLANTS}{last}\n")) == 20 + kept


def test_a_wordy_label_in_a_last_row_of_gaps_is_data():
    assert len(read(f"p,q,y\n{NUMBERS},,not at all\n")) == 21


def test_a_table_of_statistics_is_no_footer():
    assert len(read("name,p,q\ncount,20,20\nmean,50,150\nstd,6,3\nmin,40,150\nmax,52,154\n")) == 5


def test_new_rows_that_are_left_out_get_a_warning():
    dataset = read("name,p,q\nAl,10,20\nBo,21,35\nTotal,31,55\n", [Attribute("p"), Attribute("q")])
    assert len(dataset) == 2
    assert dataset.warnings[0].startswith("Left out as totals or remarks: line 4 ('Total')")


def test_a_column_may_be_named_like_one_of_its_labels():
    rows = [f"{20 + n},{('smoker', 'no')[n % 2]},{'ab'[n % 3 > 0]}" for n in range(20)]
    assert read("\n".join(["age,smoker,happy", *rows])).plan.names == ["age", "smoker", "happy"]
    with pytest.raises(MlrunError, match="--header or --no-header"):
        read("\n".join(["age,smoker", *(row[:-2] for row in rows)]))
    texts = "".join(f"offer number {n},{('spam', 'ham')[n % 2]}\n" for n in range(20))
    with pytest.raises(MlrunError, match="'text' above sentences"):
        read(f"text,spam\n{texts}")


def test_two_rows_without_values_under_the_names_belong_to_the_header():
    rows = "".join(f"{n},{n * n % 17},{n * n % 11}.5\n" for n in range(20))
    assert len(read(f"RECORD,T,RH\nRN,Deg C,Pct\n,Avg,Smp\n{rows}")) == 20


def test_a_first_row_of_new_labels_and_a_known_one_is_a_doubt():
    body = "North,blue,no\nEast,red,yes\n" * 10
    assert "the first row has 'yes', which the rows below" in refusal(
        read, f"West,green,yes\n{body}"
    )
    assert len(read(f"region,colour,answer\n{body}")) == 20


def test_a_header_of_one_known_name_is_no_title_above_an_unquoted_comma():
    like = [Attribute("review", "string"), Attribute("mood", "nominal", ("good", "bad"))]
    assert "needs double quotes" in refusal(read, "review\nGreat coffee, I love it\n", like)
