import re
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun.data.attribute import Attribute
from mlrun.data.load import load
from tests.data.reading.texts import columns, read, refusal

HEADER = "size,weight,kind\n"
BODY = "1.5,10,a\n2.25,20,b\n3,35,a\n4.5,40,b\n5,55,a\n"
PLAIN = HEADER + BODY
EXPECTED = {
    "size": [1.5, 2.25, 3, 4.5, 5],
    "weight": [10, 20, 35, 40, 55],
    "kind": ["a", "b", "a", "b", "a"],
}


def one_column(*cells, separator=",", **options):
    rows = "".join(f'"{cell}"{separator}k\n' for cell in cells)
    return columns(read(f"x{separator}kind\n{rows}", **options))["x"]


SAME_TABLE = {
    "semicolons": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t"),
    "pipes": PLAIN.replace(",", "|"),
    "aligned": "  " + PLAIN.replace(",", "   ").replace("\n", " \n  "),
    "stated separator": "sep=:\n" + PLAIN.replace(",", ":"),
    "quoted decimal commas": PLAIN.replace("1.5", '"1,5"')
    .replace("2.25", '"2,25"')
    .replace("4.5", '"4,5"'),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "doubled cr": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "spaces": PLAIN.replace(",", " , "),
    "title": "Survey of 2024\n\n" + PLAIN,
    "padded title": "Survey,,\n,,\n" + PLAIN,
    "numeric title": "2024,,\n" + PLAIN,
    "title with commas": "Survey, north, spring\n\n" + PLAIN,
    "commas in the title of semicolons": "Survey, north\n" + PLAIN.replace(",", ";"),
    "details": "Exported:,2024-01-05,\nBy:,Ann,\n\n" + PLAIN,
    "comments": "# one, two\n# three\n" + HEADER + "# four\n" + BODY,
    "group names": "Measures,,Verdict\n" + PLAIN,
    "units": HEADER + "cm,kg,\n" + BODY,
    "questions": HEADER + "How big?,How heavy?,Which kind?\n" + BODY,
    "questions and keys": HEADER + "Size,Weight,Kind\n{id:1},{id:2},{id:3}\n" + BODY,
    "commented header": "# " + PLAIN.replace(",", " "),
    "tabs that align": PLAIN.replace(",", "\t").replace("3\t35", "3\t\t35"),
    "spaces and a tab": re.sub(r",(.*),", r"   \1\t", PLAIN),
    "single quotes": PLAIN.replace("size", "'size'").replace(",a", ",'a'"),
    "total without figures": PLAIN + "Total,,\n",
    "one unit": HEADER + "$,-,\n" + BODY,
    "dashes for units": HEADER + "-,-,\n" + BODY,
    "empty rows": PLAIN.replace("a\n", "a\n,,\n \n"),
    "empty columns": "," + PLAIN.replace(",", ",,").replace("\n", ",\n,"),
    "trailing commas": HEADER + BODY.replace("\n", ",\n"),
    "remark beside": PLAIN.replace("\n", ",\n").replace("35,a,", "35,a,check"),
    "total": PLAIN + "Total,160,\n",
    "total and mean": PLAIN + "\nSum,160,\nAverage,32,\n",
    "total labelled last": PLAIN + "16.25,160,Total\n",
    "bare sums": PLAIN + "16.25,160,\n",
    "subtotal": PLAIN.replace("3,35", "Subtotal,30,\n3,35"),
    "footnote": PLAIN + "Source: our own survey, 2024\n",
    "padded footnote": PLAIN + ",,\nProvisional,,\n",
    "row count": PLAIN + "(5 rows)\n",
    "code fence": "```csv\n" + PLAIN + "```\n",
    "repeated header": PLAIN.replace("3,35", HEADER + "3,35"),
    "nul padding": PLAIN.replace("a\n", "a\0\0\n") + "\x1a",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert columns(read(text)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (path := tmp_path / "t.csv").write_bytes("größe;ort\n1,5;Köln\n2;Besançon\n".encode(encoding))
    assert columns(load(path)) == {"größe": [1.5, 2], "ort": ["Köln", "Besançon"]}


@pytest.mark.parametrize(
    ("text", "names", "row_count"),
    [
        (BODY, ["column1", "column2", "column3"], 5),
        ("1,2\n3,4\n5,6\n", ["column1", "column2"], 3),
        ("?,7,c\n" + BODY, ["column1", "column2", "column3"], 6),
        ("x,s,e\nx,y,p\nb,s,e\n", ["column1", "column2", "column3"], 3),
        ("sky,wind\nsunny,no\nrainy,yes\nsunny,yes\n", ["sky", "wind"], 3),
        ("0,1,2\n.5,.2,1\n.7,.1,0\n", ["0", "1", "2"], 2),
        ("town,2021,2022,2023\nA,5,6,2\nB,7,8,1\n", ["town", "2021", "2022", "2023"], 2),
        ("town,2021,2022\nA,5,6\nB,7,8\n", ["town", "2021", "2022"], 2),
        ("400.5,401.5,class\n1,2,a\n3,4,a\n", ["400.5", "401.5", "class"], 2),
        ("town,1990,2000\nA,5,6\nB,7000,8000\n", ["town", "1990", "2000"], 2),
        ("town,2023,2022,2021\nA,5,6,2\nB,7,8,1\n", ["town", "2023", "2022", "2021"], 2),
        ("400,402,404\n.1,.5,.2\n.7,.2,.4\n.3,.9,.1\n", ["400", "402", "404"], 3),
        ("who,1,2,3\ns1,1,3,2\ns2,5,1,4\ns3,2,4,1\n", ["who", "1", "2", "3"], 3),
        ("item,2024-01,2024-02\nA,5,6\nB,7,8\n", ["item", "2024-01", "2024-02"], 2),
        ("1,2,3\n4,5,6\n7,8,9\n10,11,12\n", ["column1", "column2", "column3"], 4),
        ("Ann,1950,1960\nBo,1931,2001\nCy,1940,1999\n", ["column1", "column2", "column3"], 3),
        ("Rome,900,950\nBari,3,2\nPisa,1,1\nAsti,2,4\n", ["column1", "column2", "column3"], 4),
        ("No,Uses,\n,Bus,Car\n" + "7,Bus,\n8,,Car\n" * 4, ["No", "Uses", "Car"], 8),
        ("No,hue,kind\n,red,a\n" + "7,red,b\n8,tan,a\n" * 4, ["No", "hue", "kind"], 9),
        (",x,x\n,mean,max\nshop,,\na,1,2\nb,3,5\n", ["shop", "x mean", "x max"], 2),
        ("a,a,,a_2\n1,2,3,4\n", ["a", "a_3", "column3", "a_2"], 1),
        (",x\n0,5\n1,7\n", ["row", "x"], 2),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["row", "x", "y"], 2),
        ("x\n1\n2\n", ["x"], 2),
        ("x\n1,5\n2\n3,25\n", ["x"], 3),
        ("Report, 2024\n\nkind,hue\na,r\nb,g\na,g\n", ["kind", "hue"], 3),
        ("kind,hue\n\na,r\nb,g\na,g\nb,r\n", ["kind", "hue"], 4),
        ("1,,a\n2,,a\n", ["column1", "column2", "column3"], 2),
        ("x,y\n", ["x", "y"], 0),
        ("5more,a\n" + "2,b\n3,a\n4,b\n5more,b\n" * 2, ["column1", "column2"], 9),
        ("".join(f"{'ab'[n % 2]}\tmessage {n}\n" for n in range(12)), ["column1", "column2"], 12),
        ("Q1,Q2\nSex?,Age?\n" + "f,30\nm,41\n" * 5, ["Q1", "Q2"], 10),
        ("Q1,Q2\nSex?,Happy?\n" + "f,yes\nm,no\n" * 5, ["Q1", "Q2"], 10),
        ("No,Uses,,Age\n,Bus,Car,Years\n" + "7,,Car,41\n" * 4, ["No", "Uses", "Car", "Age"], 4),
    ],
)
def test_the_header_is_found_or_made(text, names, row_count):
    dataset = read(text)
    assert ([each.name for each in dataset.attributes], len(dataset)) == (names, row_count)


@pytest.mark.parametrize(
    "text",
    [
        "rating,x,kind\ngood,1,a\ngood,2,b\npoor,3,a\naverage,4,b\n",
        "part,x,y\ntotal,1,2\nsome,2,5\nsome,3,4\ntotal,4,1\n",
        "text,kind\nit is fine,a\nnot so good,b\nquite good too,a\nno label yet,\n",
        "sex,x,y\nTotal,1,\nMale,2,5\nTotal,3,4\nMale,4,1\n",
        "part,x,y\na,1,2\nb,2,5\nSubtotal,3,7\na,3,4\nb,4,1\n",
        "x,y,kind\n1,2,a\n3,4,b\n5,6,a\n7,8,\n",
        "name,x,kind\nAnn,1,a\nBo,2,b\nCy,3,a\nDi,,\n",
        "name,x,kind\nAnn,1,0\nBo,5,1\nCy,3,0\nMax,2,1\n",
    ],
)
def test_a_last_row_of_data_is_not_a_footer(text):
    assert len(read(text)) == 4


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,234", "12,345,678"], [1234.5, 1234, 12345678]),
        (["1.234,5", "1.234", "0,5"], [1234.5, 1234, 0.5]),
        (["1 234,5", "1\u00a0234", "7"], [1234.5, 1234, 7]),
        (["1'234.5", "1,23,456", "1.234"], [1234.5, 123456, 1.234]),
        (["7.1%", "100 %", "-3%"], [0.071, 1, -0.03]),
        (["$1,200.50", "-$3", "($4.25)", "$-1"], [1200.5, -3, -4.25, -1]),
        (["$5.00", " $-   ", "$ -"], [5, 0, 0]),
        (["1,50 €", "2 €"], [1.5, 2]),
        (["12.5 kg", "3kg"], [12.5, 3]),
        (["−1", "2-", "(3)", "+4", "1E3", ".5"], [-1, -2, -3, 4, 1000, 0.5]),
        (["1", "?", "NA", "#DIV/0!", "", "None", "-"], [1, *[None] * 6]),
        (["01", "12"], [1, 12]),
        (["007", "120"], ["007", "120"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["2", "4", "5more", "5more", "3"], ["2", "4", "5more", "5more", "3"]),
        (["10-19", "20-29", "1.2.3", "1_0"], ["10-19", "20-29", "1.2.3", "1_0"]),
        (["None", "mild", "?", "NA"], ["None", "mild", None, None]),
        (["2009-10", "2010-11", "2011-12", "2012-13"],) * 2,
        (["EU", "NA", "APAC"], ["EU", "NA", "APAC"]),
        (["+", "-", "'=1+1"], ["+", "-", "=1+1"]),
        (["Ko\u0308ln", "a\u00a0b"], ["Köln", "a b"]),
    ],
)
def test_spellings_of_numbers_and_labels(cells, values):
    assert one_column(*cells) == values


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-Jan-24"),
        *("31 January 2024", "Jan 31, 2024", "Wed, January 31st, 2024", "1/31/2024 12:00 AM"),
        *("2024-01-31T02:00:00+02:00", "30.01.2024 18:30 -05:30"),
        *("2024/01/31 1:00:00 AM GMT+1", "2024/01/30 7:00:00 PM EST", "31/01/2024 0:00 UTC"),
    ],
)
def test_spellings_of_a_date(text):
    dataset = read(f'day,x\n"{text}",1\n')
    assert dataset.attributes[0].type == "date"
    assert dataset.table.column(0)[0] == 1000 * datetime(2024, 1, 31, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M:%S.000"),
        *("%d/%m/%Y", "%m/%d/%Y %H:%M", "%m-%d-%Y", "%Y-%m-%d %H:%M:%S+00:00"),
    ],
)
def test_a_long_column_of_dates(form):
    start = datetime(1969, 1, 1, tzinfo=UTC)
    texts = [(start + timedelta(n, 4001 * n)).strftime(form) for n in range(300)]
    seconds = [datetime.strptime(text, form).replace(tzinfo=UTC).timestamp() for text in texts]
    rows = "".join(f"{text},a\n" for text in ["NA", *texts, "2 Jan 1970"])
    values = read(f"day,kind\n{rows}").table.column(0)
    np.testing.assert_array_equal(values / 1000, [np.nan, *seconds, 86_400])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("x,y\n'a, b',1\n'it\\'s',2\nc,3\n", ["a, b", "it's", "c"]),
        ("x,y\n'tis,1\nit's,2\n'twas,3\n", ["'tis", "it's", "'twas"]),
        ("x,y\n\"'a'\",1\nb,2\n", ["'a'", "b"]),
        ('"x" "y"\n"5\\" nail" 1\n"b" 2\n', ['5" nail', "b"]),
        ('x,y\n"C:\\",1\n"D:\\",2\n', ["C:\\", "D:\\"]),
        ('x\ty\n"No" he said\t1\n"Go\t2\nb\t3\nc\t4\n', ['"No" he said', '"Go', "b", "c"]),
    ],
)
def test_ways_of_quoting(text, labels):
    assert columns(read(text))["x"] == labels


def test_lines_of_a_cell_may_have_as_many_commas_as_a_row():
    assert len(read('place,kind\nRome,a\n"1 High St, Soho\nLondon, UK\nEurope",b\n')) == 2
    assert len(read('n,place,kind\n1,Rome,a\n2,"1 High St, Soho\nLondon, UK",b\n')) == 2
    assert len(read(PLAIN + '1,2,"a\n3,4,b"\n', quote="double")) == 6


def test_evidence_anywhere_in_the_file_settles_a_doubt():
    assert one_column("01/02/2024", "13/02/2024") == ["2024-02-01", "2024-02-13"]
    assert one_column("01/02/2024", "02/13/2024") == ["2024-01-02", "2024-02-13"]
    assert columns(read("a;b\n1.234;0,5\n"))["a"] == [1234]
    assert columns(read("a;b\n1.234;0.5\n"))["a"] == [1.234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a;b\n7;x\n1.234;y\n",
            "t.csv:3: '1.234' in the column 'a' could be written with a decimal point or with a "
            "decimal comma, and nothing else in the file tells which.\n"
            "  Say which with --decimal point or --decimal comma.",
        ),
        ('a,b\n"1,234",x\n', "t.csv:2: '1,234' in the column 'a' could be written with"),
        ("a,b\n01/02/2024,x\n", "--date-format day-first or --date-format month-first."),
        (
            "a;b\n1,5;x\n2.5;x\n3,5;x\n",
            "t.csv:3: '2.5' in the column 'a' is not written with a decimal comma.",
        ),
        (
            'Title\n\nx,y\n1,"a\nb"\n\n2,c\n3,c\nabout 4,c\n',
            "t.csv:9: 'about 4' in the column 'x' is not a number.",
        ),
        (
            "x,y\n2024-01-01,a\n2024-01-02,a\n2024-02-30,a\n2024-01-04,a\n",
            "t.csv:4: '2024-02-30' in the column 'x' is not a date.",
        ),
        (PLAIN + "-inf,1,a\n", "t.csv:7: '-inf' in the column 'size' is infinite."),
        (PLAIN + "1e999,1,a\n", "t.csv:7: '1e999' in the column 'size' is infinite."),
        ("x,y\n5%,a\n7,a\n", "t.csv:3: '7' in the column 'x' lacks the % that others there have."),
        ("x,y\n$5,a\n€6,a\n", "t.csv:3: '€6' in the column 'x' is not in $"),
        (
            PLAIN + "6,7\n",
            "t.csv:7: this row has 2 cells, not 3: it ends at '7', before the column 'kind'.",
        ),
        (
            HEADER + "6,5,7,a\n" + BODY,
            "t.csv:2: this row has 4 cells, not 3: 'a' stands after the last column, 'kind'.",
        ),
        (HEADER + '1,2,"a\n' + BODY, "t.csv:2: a double quote opens a cell on this line"),
        (HEADER + '1,2,"a\n3,4,"b\n' + BODY, "t.csv:2: a double quote opens a cell"),
        (
            PLAIN + '1,",a\n2,3,b\n4,",a\n',
            "t.csv:7: two double quotes make one cell of the 3 lines",
        ),
        (PLAIN + '1,2,"\n3,4,"\n', "--quote none takes quotes as part of the text"),
        ('x,y\nu,a\n",b\n",c\nv,a\n', "t.csv:3: two double quotes make one cell of the 2 lines"),
        ("+1 1:0.5 3:2\n-1 2:1 3:4\n", "t.csv: this is in the format of LIBSVM"),
        ("x,y\noops,a\n" + "1,a\n2,b\n" * 9, "t.csv:2: 'oops' in the column 'x' is not a number"),
        (" \n,,\n", "t.csv: there is no data: it is empty."),
    ],
)
def test_faults_name_line_column_and_value(text, message):
    assert message in refusal(read, text)


def test_options_override_each_guess():
    assert one_column("1.234", decimal="comma") == [1234]
    assert one_column("1,234", decimal="point") == [1234]
    assert one_column("01/02/2024", date_format="month-first") == ["2024-01-02"]
    assert one_column("20240131", date_format="yyyyMMdd") == ["2024-01-31"]
    assert one_column("1", "-999.0", "lost", missing=("-999", "lost")) == [1, None, None]
    assert one_column("a", "NA", missing=("?",)) == ["a", "NA"]
    assert one_column("1.0", "2", nominal_columns=("x",)) == ["1.0", "2"]
    assert one_column("007", numeric_columns=("1",)) == [7]
    assert columns(read("a,b\n'x',\"y\n", quote="none", header=True)) == {"a": ["'x'"], "b": ['"y']}
    assert columns(read("a:b\n1:2\n", separator=":")) == {"a": [1], "b": [2]}
    assert columns(read("5,6\n1,2\n", header=True)) == {"5": [1], "6": [2]}
    assert len(read("a,b\nc,d\n", header=False)) == 2
    assert columns(read("p,q,r\n" + PLAIN + "9,9,c\n", skip_lines=1, skip_footer=1)) == EXPECTED
    assert len(read("k,x\na,1\nb,2\nTotal,3\n", skip_footer=0)) == 3
    assert read(PLAIN, string_columns=("kind",)).attributes[2].type == "string"


def test_decisions_are_noted():
    dataset = read("Survey\nx;kind\n1,5;yes\nNA;Yes\n2;no\n3,5;Total\n")
    assert dataset.notes == (
        "Cells are separated by a semicolon; --separator says otherwise.",
        "Skipped 1 line above the table, from 'Survey'; --skip-lines says how many.",
        "Left out as totals or remarks: line 6 ('3,5'); --skip-footer says how many.",
        "Read with a decimal comma: 'x'; --decimal says otherwise.",
        "Read NA as missing in 'x'; --missing names the marks.",
        "Read Yes as yes in 'kind'; --nominal-columns keeps labels as written.",
    )


def test_sentences_are_free_text_and_names_are_not():
    rows = "".join(f"Ann B. C. Smith {n},this is the story of number {n},a\n" for n in range(6))
    types = [each.type for each in read("name,story,kind\n" + rows).attributes]
    assert types == ["nominal", "string", "nominal"]


def test_a_schema_is_followed_rather_than_guessed_anew():
    like = [
        Attribute("code", "nominal", ("x", "7")),
        Attribute("day", "date", date_format="dd/MM/yyyy"),
        Attribute("n"),
    ]
    dataset = read("n,extra,Day,code\n?,inf,01/02/2024,7\n", like)
    assert columns(dataset) == {"n": [None], "extra": ["inf"], "day": ["2024-02-01"], "code": ["7"]}
    assert list(columns(read("x,13/01/2024,5\n", like))) == ["code", "day", "n"]
    assert "t.csv:2: 'low' in the column 'n' is not a number" in refusal(read, "n\nlow\n", like)


def test_the_sample_is_the_same_as_csv_and_as_arff():
    from_csv, from_arff = load("iris.csv"), load("iris.arff")
    assert from_csv.attributes == from_arff.attributes
    assert np.array_equal(from_csv.table.values, from_arff.table.values)


def test_labels_under_the_unnamed_index_of_pandas_keep_their_header(tmp_path):
    pd.DataFrame({"a": [True, False] * 3, "b": list("xxyyzz")}).to_csv(tmp_path / "frame.csv")
    dataset = mlrun.load(tmp_path / "frame.csv")
    assert ([each.name for each in dataset.attributes[1:]], len(dataset)) == (["a", "b"], 6)
