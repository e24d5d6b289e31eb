import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlrun.data.arff import header
from mlrun.data.arff.reader import read_arff
from mlrun.data.dataset import Dataset
from mlrun.data.source import Text
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs

NAN = np.nan
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b,'c d'}\n@data\n"


def relations(pieces, **settings):
    text = Text(lambda: map(str.encode, pieces), "f.arff", **settings)
    return [Dataset(*parts) for parts in read_arff(text)]


def read(*pieces):
    (dataset,) = relations(pieces)
    return dataset


def column_of(kind, cells):
    return read(f"@relation r\n@attribute v {kind}\n@data\n" + "\n".join(cells))


def error_of(*pieces):
    with pytest.raises(MlrunError) as caught:
        read(*pieces)
    return str(caught.value)


@pytest.mark.parametrize(
    "rows",
    [
        "5,b\n6,a\n",
        "5,b\n6,a",
        ",5,,b,\n\n 6\ta\x1a",
        "5,b\r\n6,a\r\n",
        "5,b\r6,a\r",
        "% note\n5,b% it's\n'6'\"a\"\n%",
        "5,'b\n6,'\\141'",
        "{0 5, 1 b}\n{0,6}",
        "{0 5 1 b} {1}\n6,a,{1}",
    ],
)
def test_spellings_of_the_same_rows(rows):
    dataset = read(HEADER + rows)
    assert dataset.table.values.tolist() == [[5, 1], [6, 0]]
    assert dataset.weights.tolist() == [1, 1]


def test_a_loose_header():
    dataset = read(
        "% about\n@RELATION 'my data'\n@Attribute\t'a b'\tINTEGER [0,5]\n"
        "@attribute c{ A, a ,'', '?'} {1} % remark\n@attribute s STRING\n@attribute e {}\n"
        "@DATA\n7.5,a,x,?\n?,'?',?,?\nNaN,'','?',?\n"
    )
    assert dataset.name == "my data"
    assert [(each.name, each.type, each.labels) for each in dataset.attributes] == [
        ("a b", "numeric", ()),
        ("c", "nominal", ("A", "a", "", "?")),
        ("s", "string", ("x", "?")),
        ("e", "nominal", ()),
    ]
    expected = [[7.5, 1, 0, NAN], [NAN, 3, NAN, NAN], [NAN, 2, 1, NAN]]
    assert_array_equal(dataset.table.values, expected)


def test_escapes_count_only_in_quotes():
    cells = [r"'a\tb\n'", r"'\101\u\477'", r"a\tb", r'"it\'s \"x\" \\"', "'one\\\ntwo'", "naïve"]
    labels = column_of("string", cells).attributes[0].labels
    assert labels == ("a\tb\n", "Au'7", r"a\tb", 'it\'s "x" \\', "one\ntwo", "naïve")


def test_a_value_may_run_on_into_the_next_piece():
    dataset = read("@relation r\n@attribute s string\n", "@data\n'one\\\n", "two'\nthree\n")
    assert dataset.attributes[0].labels == ("one\ntwo", "three")


def test_numbers_in_javas_spellings():
    dataset = column_of("real", ["+.5e1", "1d", "2F", "0x1p3", "-3.", "1e-400", "' 4 '", "1E+2"])
    assert dataset.table.column(0).tolist() == [5, 1, 2, 8, -3, 0, 4, 100]


def test_numbers_are_rounded_correctly():
    draw = random.Random(1)
    cells = ["9007199254740993", "9007199254740992.5", "1e23", "8.5e-324", "9999999999999999999"]
    for _ in range(3000):
        value = draw.uniform(-1, 1) * 10 ** draw.randint(-60, 60)
        halfway = (2 * draw.randrange(2**52, 2**53) + 1) * 5 ** (places := draw.randint(0, 4))
        cells += [repr(value), f"{value:.18e}", f"{value:.{draw.randint(0, 25)}f}"]
        cells += [f"{halfway + nudge}e-{places}" for nudge in (-1, 0, 1)]
    assert column_of("real", cells).table.column(0).tolist() == [float(cell) for cell in cells]


@pytest.mark.parametrize("cell", ["inf", "nan", "1_0", "1e", "-", ".", "1.2.3", "'?'", "''", "٣"])
def test_what_java_does_not_read_is_no_number(cell):
    assert "is not a number, which 'x' needs" in error_of(f"{HEADER}{cell},a")


def test_many_labels_that_columns_share():
    labels = [f"v{number}" for number in range(2000)]
    text = f"@relation r\n@attribute a {{{','.join(labels)}}}\n"
    text += f"@attribute b {{{','.join(labels[::-1])}}}\n@data\n"
    dataset = read(text + "".join(f"{label},{label}\n" for label in labels))
    assert dataset.table.values.tolist() == [[code, 1999 - code] for code in range(2000)]


def test_row_weights():
    dataset = read(HEADER + "1,a,{2.5}\n{0 1} {0}\n1,a\n1,a {+3}\n")
    assert dataset.weights.tolist() == [2.5, 0, 1, 3]


def test_an_omitted_cell_is_zero_or_the_first_label():
    text = "@relation r\n@attribute x real\n@attribute s string\n@attribute t string\n@data\n"
    dataset = read(text + "{}\n{0 ?, 1 first}\n{1 second}\n")
    assert_array_equal(dataset.table.values, [[0, 0, 0], [NAN, 0, 0], [0, 1, 0]])
    assert [each.labels for each in dataset.attributes] == [(), ("first", "second"), ("",)]


def test_a_large_sparse_file_stays_sparse():
    declared = "".join(f"@attribute w{column} real\n" for column in range(1500))
    rows = "".join(f"{{{row} {row + 1}, 1499 0}}\n" for row in range(1000))
    dataset = read(f"@relation r\n{declared}@data\n", rows, "0," * 1499 + "7\n")
    expected = np.zeros((1001, 1500))
    expected[range(1000), range(1000)] = range(1, 1001)
    expected[-1, -1] = 7
    assert dataset.table.is_sparse
    assert dataset.table.cells.nnz == 1001
    assert_array_equal(dataset.table.values, expected)


@pytest.mark.parametrize("jobs", [1, 3])
def test_pieces_join_in_order_whatever_the_jobs(jobs):
    text = "@relation r\n@attribute x real\n@attribute s string\n@data\n"
    with using_jobs(jobs):
        dataset = read(text, *(f"{row},t{row % 7}\n% gap\n" for row in range(40)))
    assert dataset.table.values.tolist() == [[row, row % 7] for row in range(40)]
    assert dataset.table.values.flags.f_contiguous


def test_chunks_keep_only_their_own_texts_and_the_first():
    pieces = ["@relation r\n@attribute s string\n@data\n", "a\nb\n", "c\n{}\n"]
    chunks = relations(pieces, is_streamed=True)
    assert [chunk.attributes[0].labels for chunk in chunks] == [("a", "b"), ("a", "c")]
    assert chunks[1].table.column(0).tolist() == [1, 0]


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_header_alone_has_no_rows(in_chunks):
    (dataset,) = relations([HEADER], is_streamed=in_chunks)
    assert dataset.table.values.shape == (0, 2)


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ("", "2021-05-03T08:30:09", (2021, 5, 3, 8, 30, 9)),
        ("'yyyy-MM-dd HH:mm'", "'1949-1-2 3:04'", (1949, 1, 2, 3, 4)),
        ("yyyyMMddHHmm", "202102281159", (2021, 2, 28, 11, 59)),
        ("'d MMM yy h:mm a'", "'7 SEPTEMBER 99 12:05 am'", (1999, 9, 7, 0, 5)),
        ("'dd/MM/yy hh a'", "'01/02/24 12 PM'", (2024, 2, 1, 12)),
        ("'EEE MMM dd HH:mm z yyyy'", "'Mon May 03 08:30 EST 2021'", (2021, 5, 3, 13, 30)),
        ("yyyy-MM-dd-HHXXX", "2021-05-03-08-03:30", (2021, 5, 3, 11, 30)),
        ("yyyy.DDD", "2020.366", (2020, 12, 31)),
        ("\"H 'o''clock' s.SSS\"", '"5 o\'clock 1.250"', (1970, 1, 1, 5, 0, 1, 250_000)),
    ],
)
def test_dates_are_in_utc(pattern, cell, expected):
    milliseconds = 1000 * datetime(*expected, tzinfo=UTC).timestamp()
    assert column_of(f"date {pattern}", [cell]).table.column(0).tolist() == [milliseconds]


@pytest.mark.parametrize("cell", ["2021-02-30", "2021-13-01", "2021-02", "2021-02-03T10:00"])
def test_a_wrong_date(cell):
    with pytest.raises(MlrunError) as caught:
        column_of("date yyyy-MM-dd", [cell])
    assert str(caught.value) == (
        f"f.arff:4: '{cell}' is not a date of the form that 'v' needs.\n"
        "  Line 2 declares the pattern yyyy-MM-dd."
    )


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("HH:mm", "24:00"),
        ("'hh a'", "'13 pm'"),
        ("'HH a'", "'13 am'"),
        ("yyyy.DDD", "2021.366"),
        ("HHZ", "10+2400"),
        ("MMM", "Jen"),
        ("yyyyMMdd", "2021"),
    ],
)
def test_a_field_of_a_date_that_is_out_of_range(pattern, cell):
    with pytest.raises(MlrunError, match="is not a date"):
        column_of(f"date {pattern}", [cell])


def test_an_error_names_line_column_value_and_declaration():
    assert error_of(HEADER + "1,a\r\n\r\n", "% note\n2,'c  d'\nx,a\n") == (
        "f.arff:8: 'c  d' is not a value of 'c'. Did you mean 'c d'?\n  Line 3 declares: a, b, c d."
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,A", "'A' is not a value of 'c'. Did you mean 'a'?"),
        (",a", "this row has 1 value for 2 attributes, and ends at 'a' with nothing for 'c'."),
        ("1,a,2", "this row has more values than the 2 attributes: '2' comes after the last, 'c'."),
        ("1e999,a", "'1e999' in 'x' is infinite or too large to compute with."),
        ("-Infinity,a", "'-Infinity' in 'x' is infinite or too large to compute with."),
        ("1,a,{-1}", "'-1' cannot be the weight of a row."),
        ("1,a,{?}", "'?' cannot be the weight of a row."),
        ("1,a,{1} 2", "this row ends in something that is not a weight."),
        ("{1 a, 0 1}", "the index 0 comes after 1."),
        ("{2 a}", "the index '2' is past the last attribute, 1."),
        ("{99999999999999999999 a}", "the index '99999999999999999999' is past the last"),
        ("{-1 a}", "'-1' is not the index of an attribute."),
        ("{0}", "the index 0 ('x') has no value."),
        ("{0 1", "this sparse row has no closing brace."),
    ],
)
def test_a_wrong_row(row, message):
    assert error_of(f"{HEADER}1,a\n{row}\n").startswith(f"f.arff:6: {message}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("@attribute x real", "'x' is declared on line 2 already."),
        ("@attribute y {a,a}", "'y' declares the value 'a' twice."),
        ("@attribute y {a,b", "the values of 'y' have no closing brace."),
        ("@attribute y numric", "'numric', after 'y', is not a type. Did you mean 'numeric'?"),
        ("@attribute y", "@attribute needs a name and a type."),
        ("@attribute y relational", "'y' is a relational attribute, which mlrun does not read."),
        ("@attribute y real {2}", "'y' has the weight '2', and mlrun does not weight attributes."),
        ("@attribute y real [0,5] {2}", "'y' has the weight '2'"),
        ("@attribute y {a} {0.5}", "'y' has the weight '0.5'"),
        ("@attribute y date {2}", "'y' has the weight '2'"),
        ("@attribute y date yyyy HH", "'HH' follows the type of 'y'."),
        ("@attribute y date YYYY", "mlrun does not read 'Y' in the date pattern 'YYYY'."),
        ("@atribute y real", "expected @attribute or @data, not '@atribute'. Did you mean"),
    ],
)
def test_a_wrong_declaration(line, message):
    text = f"@relation r\n@attribute x real\n{line}\n@data\n"
    assert error_of(text).startswith(f"f.arff:3: {message}")


def test_a_header_that_is_cut_short():
    assert error_of("a,b\n").startswith("f.arff:1: an ARFF file starts with @relation, not 'a'.")
    assert error_of("@relation r\n@attribute x real").startswith("f.arff: there is no @data line.")
    assert error_of("@relation r\n@data") == "f.arff:2: no attribute is declared before @data."


@pytest.mark.parametrize(
    ("limit", "counted"),
    [
        ("MOST_ATTRIBUTES", "attributes"),
        ("MOST_LABELS", "nominal values"),
        ("MOST_HEADER_LINES", "header lines"),
    ],
)
def test_limits_of_the_header(monkeypatch, limit, counted):
    monkeypatch.setattr(header, limit, 1)
    assert error_of(HEADER).endswith(f": there are more {counted} than the limit of 1.")


def mutants(seed, count):
    draw = random.Random(seed)
    head = (
        "@relation r\n@attribute x real\n@attribute c {a,'b\\'c',é}\n@attribute s string\n"
        "@attribute d date 'yy-MMM-d hhZ'\n@data\n"
    )
    rows = "-1.5e3,a,'t\\n',?,{2}\n{0 1, 1 é, 3 '21-May-3 11+0100'}\n?,'b\\'c',\"u\",? % n\n"
    insertions = [*"{}'\"\\%,?\n\r\0 .-e09é", "9" * 25, "@data", "\\\n", "''" * 9, "a'\n"]
    for _ in range(count):
        text = list(head + rows)
        lowest = draw.choice([0, len(head), len(head)])
        for _ in range(draw.randint(1, 4)):
            at = draw.randint(min(lowest, len(text)), len(text))
            text[at : at + draw.choice([0, 0, 1, 3, 200])] = draw.choice(["", *insertions])
        yield "".join(text)


def test_damaged_text_gives_a_sound_table_or_a_placed_error():
    loaded = 0
    for text in mutants(seed=1, count=1500):
        try:
            dataset = read(text)
        except MlrunError as error:
            assert error.where.startswith("f.arff"), text
            continue
        loaded += 1
        assert (dataset.weights >= 0).all(), text
        for cells, attribute in zip(dataset.table.values.T, dataset.attributes, strict=True):
            known = cells[~np.isnan(cells)]
            assert np.isfinite(known).all(), text
            assert attribute.is_numeric or set(known) <= set(range(len(attribute.labels))), text
    assert 50 < loaded < 1400


def test_labels_with_escapes():
    labels = [r"'\'(-inf-5.5]\''", r"'a\\n'", r"'a\n'", "an", r"'5\%'", "'" + r"\'" * 200 + "'"]
    dataset = column_of("{" + ",".join(labels) + "}", [*labels, r"a\n"])
    assert dataset.attributes[0].labels[:5] == ("'(-inf-5.5]'", "a\\n", "a\n", "an", "5%")
    assert dataset.table.column(0).tolist() == [0, 1, 2, 3, 4, 5, 1]


def test_padded_and_unpadded_dates_agree():
    draw = random.Random(1)
    seconds = [draw.randrange(-(10**10), 10**10) for _ in range(200)]
    moments = [datetime(1970, 1, 1) + timedelta(seconds=each) for each in seconds]
    padded = [f"'{each:%d/%m/%Y %H:%M:%S}'" for each in moments]
    cells = padded + [cell.replace("/0", "/") for cell in padded]
    dataset = column_of("date 'dd/MM/yyyy HH:mm:ss'", cells)
    assert dataset.table.column(0).tolist() == [1000 * each for each in seconds] * 2


@pytest.mark.parametrize("file_size", [0, 100, 700, 10**6])
def test_a_wrong_guess_of_the_size_changes_nothing(file_size):
    pieces = [HEADER, *(f"{row},b\n" for row in range(90)), "{0 90, 1 b}\n", "91,b\n"]
    (dataset,) = relations(pieces, size=file_size)
    assert dataset.table.values.tolist() == [[row, 1] for row in range(92)]


@pytest.mark.parametrize("form", ["%+.25f", "%.30e", "%.6e", "%r", "%.0f"])
def test_long_and_extreme_numbers_are_pythons(form):
    rng = np.random.default_rng(1)
    values = rng.normal(size=16_000) * 10.0 ** rng.integers(-310, 300, 16_000)
    texts = [form % value for value in values.tolist()]
    texts += ["9007199254740993.00000000000000000001", "9007199254740993.00000000000000000000"]
    assert column_of("numeric", texts).table.column(0).tolist() == list(map(float, texts))


def test_labels_are_found_however_they_are_escaped():
    labels = r"{'it\'s','50\%','a\\b','a\b',abcdefg,bacdefg,abcdefgh,''}"
    cells = [r"'it\'s'", '"it\'s"', r"'50\%'", "'50%'", r"'a\\b'", r"a\b", r"'a\b'", r"'\141\10'"]
    cells += ["abcdefg", "bacdefg", "abcdefgh", "''"]
    codes = column_of(labels, cells).table.column(0)
    assert codes.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7]


def test_a_text_is_the_same_however_it_is_written():
    dataset = column_of("string", ["é", r"'\351'", r"a\n", r"'a\\n'", r"'a\n'", "''", '"é"'])
    assert dataset.attributes[0].labels == ("é", "a\\n", "a\n", "")
    assert dataset.table.column(0).tolist() == [0, 0, 1, 1, 2, 3, 0]


def test_a_limit_is_met_before_the_header_is_read(monkeypatch):
    monkeypatch.setattr(header, "MOST_ATTRIBUTES", 2)
    with pytest.raises(MlrunError, match="more attributes") as caught:
        read("@relation r\n@attribute a nonsense\n", "@attribute b real\n\n@attribute c real\n")
    assert caught.value.where == "f.arff:5"
