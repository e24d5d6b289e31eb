"""Files that could be misread without a word: each is read rightly, or refused with the cause."""

import bz2
import zipfile
from pathlib import Path

import pytest

import mlrun
from mlrun.data.load import load
from tests.data.reading.texts import read


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(*lines, name="d.csv"):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def column(cells, name="d.csv"):
    return saved("x,y", *(f"{cell},{'ab'[at % 2]}" for at, cell in enumerate(cells)), name=name)


def values(name):
    return mlrun.load(name).to_pandas().x


@pytest.mark.parametrize(
    "cells",
    [
        ["459403", "892664", "2.0m"],
        ["31", "45", "6m"],
        ["981", "1.5 kg", "2 kg", "1.2 kg"],
        ["$556146", "$2.0m"],
    ],
)
def test_a_unit_on_some_cells_may_be_another_scale(cells):
    with pytest.raises(mlrun.MlrunError, match=r"that others there|is not in"):
        mlrun.load(column(cells))


def test_a_currency_may_be_left_off_and_another_unit_if_the_column_is_stated():
    assert values(column(["$5", "7", "6", "0"])).tolist() == [5, 7, 6, 0]
    file = column(["5 kg", "7", "6 kg", "0"])
    with pytest.raises(mlrun.MlrunError, match="--numeric-columns x takes it as kg"):
        mlrun.load(file)
    assert mlrun.load(file, numeric_columns="x").table.column(0).tolist() == [5, 7, 6, 0]


@pytest.mark.parametrize(
    "years",
    [
        range(1940, 2005, 4),
        range(1975, 2031, 5),
        [1968, 1969, 1970],
        [2020, 2021, 2049],
        [1972, 1975, 2026],
    ],
)
def test_years_of_two_digits_stay_together(years):
    dates = values(column(f"3/15/{year % 100:02}" for year in years))
    assert dates.dt.strftime("%Y-%m-%d").tolist() == [f"{year}-03-15" for year in years]


def test_years_of_four_digits_are_never_moved():
    for spelling in ("3/15/{}", "15.03.{}", "15MAR{}", "15.Mar.{}", "{}-03-15"):
        dates = values(column(spelling.format(year) for year in (1970, 1971, 2065)))
        assert dates.dt.year.tolist() == [1970, 1971, 2065]


def test_new_rows_take_the_century_of_the_training_data():
    births = [f"{year}-03-15,{'old' if year < 1970 else 'young'}" for year in range(1940, 2005)]
    model = mlrun.train(saved("born,age", *births), "c45")
    new = saved("born,age", "3/15/50,", "3/15/10,", name="new.csv")
    assert mlrun.predict(model, new).predicted.tolist() == ["old", "young"]


def test_dates_far_ahead_of_the_training_data_stay_there():
    model = mlrun.train(column(f"{year}-03-15" for year in range(1990, 2016)), "zeror")
    new = read(Path(column(["3/15/55", "3/15/56"])).read_text(), model.trained.schema)
    assert new.to_pandas().x.dt.year.tolist() == [2055, 2056]


def test_new_rows_may_leave_out_the_trained_unit():
    model = mlrun.train(column(["70 kg", "90 kg"]), "knn")
    assert mlrun.predict(model, column(["70 kg", "72", "88"])).predicted.tolist() == ["a", "a", "b"]


def test_a_comma_in_new_rows_makes_no_thousands_of_small_numbers():
    new = column(['"1,234"'] * 3, "new.csv")
    with pytest.raises(mlrun.MlrunError, match="--decimal"):
        mlrun.predict(mlrun.train(column([0.5, 2.5, 1.5]), "knn"), new)
    model = mlrun.train(column([0.5, 950.5, 1.5]), "knn")
    with pytest.warns(UserWarning, match="outside their range"):
        assert mlrun.predict(model, new).predicted.tolist() == ["b"] * 3


@pytest.mark.parametrize("label", ["Average", "Total"])
@pytest.mark.parametrize("empty_class", ["", ","])
def test_a_last_row_with_a_trained_label_gets_its_prediction(label, empty_class):
    rows = [f"{grade},{at},{at * at}" for at, grade in enumerate(["Good", label, "Poor"] * 4)]
    model = mlrun.train(saved("grade,x,z,y", *(f"{row},{row[0]}" for row in rows)), "knn")
    new = ["Good,1,30", "Poor,2,40", "Good,-1,20", "Good,-1,20", f"{label},0.3,55"]
    header = "grade,x,z" + ",y" * len(empty_class)
    file = saved(header, *(row + empty_class for row in new), name="new.csv")
    assert len(mlrun.predict(model, file)) == 5


def test_two_exports_of_labels_joined_keep_their_header():
    part = ["a,b,c", *(",".join("yn"[at >> bit & 1] for bit in range(3)) for at in range(24))]
    data = mlrun.load(saved(*part, *part))
    assert ([each.name for each in data.attributes], len(data)) == (["a", "b", "c"], 48)


def test_a_table_from_the_mysql_client():
    rule, rows = "+----+-----+", [f"| {at:2} | {'ab'[at % 2]}   |" for at in range(12)]
    file = saved(rule, "| x  | y   |", rule, *rows, rule, "12 rows in set (0.00 sec)")
    assert mlrun.load(file).to_pandas().equals(mlrun.load(column(range(12))).to_pandas())


@pytest.mark.parametrize("text", ['{"a":1,"b":"x"}\n{"a":2,"b":"y"}', '[\n  {\n "a": 1}]'])
def test_json_is_named(text):
    with pytest.raises(mlrun.MlrunError, match="this is JSON"):
        mlrun.load(saved(text))


def test_an_archive_and_a_model_are_named():
    with zipfile.ZipFile("d.csv.zip", "w") as archive:
        archive.write(column(range(300)))
    Path("d.csv.bz2").write_bytes(bz2.compress(Path("d.csv").read_bytes()))
    mlrun.train("d.csv", "zeror", "d.model")
    for name, kind in (("d.csv.zip", "archive"), ("d.csv.bz2", "archive"), ("d.model", "a model")):
        with pytest.raises(mlrun.MlrunError, match=kind):
            mlrun.load(name)


@pytest.mark.parametrize(
    "cells",
    [
        ["12,50", "15,-", "1.200,--", "-3,-"],
        ["CHF 12.50", "CHF 15.-", "CHF 1'200.–", "CHF -3.—"],
        ["12,50 €", "15,- €", "1.200,– €", "(3,- €)"],
    ],
)
def test_a_dash_for_no_cents_is_no_sign(cells):
    assert values(column(f'"{cell}"' for cell in cells)).tolist() == [12.5, 15, 1200, -3]


def test_one_currency_may_be_named_twice():
    assert values(column(["$1 USD", "$4"])).tolist() == [1, 4]


def test_durations_and_marks_are_numbers_in_new_rows_too():
    minutes = range(20, 80, 5)
    for spell, expected in (
        (lambda m: f"{m}:30" if m < 60 else f"1:{m - 60:02}:30", lambda m: 60 * m + 30),
        (lambda m: f"{m}:07.250", lambda m: 60 * m + 7.25),
        (lambda m: f"{m} / 80", lambda m: m),
    ):
        assert values(column(map(spell, minutes))).tolist() == list(map(expected, minutes))
        model = mlrun.train("d.csv", "knn")
        new = column([spell(20)] * 2, "new.csv")
        assert list(mlrun.predict(model, new).predicted) == ["a", "a"]


@pytest.mark.parametrize("spelling", ["{}.5±0.1", '"=""{}.5"""'])
def test_quantities_that_stay_labels_get_a_warning(spelling):
    (warning,) = load(column(map(spelling.format, range(30)))).warnings
    assert "30 unordered labels" in warning


@pytest.mark.parametrize(
    "cell",
    ["05Apr2023 13:34:51", "Wed Apr  5 13:34:51 2023", "Wed Apr 05 15:34:51 +0200 2023"],
)
def test_timestamps_of_stata_and_the_shell(cell):
    assert values(column([cell] * 2))[0].isoformat().startswith("2023-04-05T13:34:51")


def test_questions_above_answers_that_are_all_labels():
    above = ["Q1,Q2", "I like it,It is cheap", '"{""ImportId"":""1""}","{""ImportId"":""2""}"']
    rows = [f"{'ADN'[at % 3]},{'AD'[at % 2]}" for at in range(30)]
    assert len(load(saved(*above, *rows))) == 30
    (warning,) = load(saved(*above[:2], *rows)).warnings
    assert warning.endswith("add --header-rows 2.")
    assert len(mlrun.load("d.csv", header_rows=2)) == 30


def test_a_loggers_title_may_be_wider_than_its_table():
    above = "TOA5,Stn,CR1000,1234,Hourly", "TIME,AirT,RH", "TS,Deg C,%", ",Avg,Smp"
    data = load(saved(*above, *(f"2024-01-01 0{at}:00:00,7.{at},4{at}" for at in range(9))))
    assert ([each.name for each in data.attributes], len(data)) == (["TIME", "AirT", "RH"], 9)


@pytest.mark.parametrize(
    "cells",
    [["yes", "no", "nan"], ["TRUE", "FALSE", "null"], ["Yes", "No", "."], ["1.5", "2", ".a"]],
)
def test_further_marks_for_missing(cells):
    assert values(column(cells)).isna().tolist() == [False, False, True]


def test_na_among_abbreviations_is_missing_if_it_alone_has_no_quotes():
    rows = ['"x","y"', '"AD",1', '"CN",2']
    assert values(saved(*rows, "NA,3")).isna().tolist() == [False, False, True]
    assert values(saved(*rows, '"NA",3')).tolist() == ["AD", "CN", "NA"]
    assert "Read NA as a label in 'x'" in load("d.csv").notes[0]


@pytest.mark.parametrize(
    "labels",
    [
        ("yes", "Yes", "YES", "yes."),
        ("No", "no"),
        ("New York", "new york"),
        ("iPhone 7 Plus", "Iphone 7 plus"),
    ],
)
def test_a_word_is_one_label_however_it_is_typed(labels):
    file = column([*labels[::-1], labels[0], "other"])
    assert set(values(file)) == {labels[0], "other"}
    assert set(mlrun.load(file, nominal_columns="x").attributes[0].labels) == {*labels, "other"}


@pytest.mark.parametrize("codes", [("Aa", "AA"), ("m", "M"), ("AaBb", "AABB"), ("x7q", "X7Q")])
def test_short_codes_stay_apart_with_a_warning(codes):
    dataset = load(column(codes))
    assert dataset.attributes[0].labels == codes
    assert " and ".join(codes) in dataset.warnings[0]


def test_a_default_class_that_is_mostly_missing_gets_a_warning():
    file = saved(
        "x,y,remark", *(f"{at * at},{'ab'[at % 2]},{'pq'[at % 2] * (at < 8)}" for at in range(20))
    )
    assert "is missing in 12 of the 20 rows" in mlrun.evaluate(file, "zeror", folds=2).warnings[0]


def test_new_rows_take_the_century_that_the_same_dates_had_in_training():
    years = range(1928, 2024)
    rows = [f"25/03/{year % 100:02},{'old' if year < 1950 else 'young'}" for year in years]
    file = saved("born,y", *rows[:-30], *rows[-30::12])
    model = mlrun.train(file, "knn")
    assert list(mlrun.predict(model, file).predicted[:22]) == ["old"] * 22


def test_a_few_large_values_allow_thousands_in_new_rows():
    cells = ['"2,345.5"' if at == 1 else f"{at % 7}.5" for at in range(1000)]
    model = mlrun.train(column(cells), "knn")
    assert list(mlrun.predict(model, column(['"2,178"'], "new.csv")).predicted) == ["b"]


HOURS = [f"{hours}:30" for hours in range(18, 40)]


def test_the_seconds_that_excel_adds_from_24_hours_change_nothing():
    resaved = [cell + ":00" * (cell >= "24") for cell in HOURS]
    assert values(column(resaved)).tolist() == [60 * hours + 30 for hours in range(18, 40)]


@pytest.mark.parametrize("cells", [["20:30:00", "37:30:00"], ["20.5", "37.5"], ["0.85"]])
def test_durations_of_another_form_are_refused_in_new_rows(cells):
    model = mlrun.train(column(HOURS), "knn")
    with pytest.raises(mlrun.MlrunError, match="but in h:mm in the training data"):
        mlrun.predict(model, column(cells, "new.csv"))
    with pytest.warns(UserWarning, match="mostly empty here"):
        assert len(mlrun.predict(model, column(["?"], "new.csv"))) == 1


def test_a_stray_word_among_durations_is_named():
    with pytest.raises(mlrun.MlrunError, match="'DNF' in the column 'x' is not a duration"):
        load(column([*HOURS, "DNF"]))


def test_short_dates_that_start_with_their_year_need_a_pattern():
    days = [f"23-{1 + day % 12:02}-{day:02}" for day in range(1, 31) if day != 25]
    with pytest.raises(mlrun.MlrunError, match="--date-format yy-MM-dd"):
        load(column(days))
    assert mlrun.load("d.csv", date_format="yy-MM-dd").to_pandas().x.dt.year.eq(2023).all()
    model = mlrun.train(column(f"20{day}" for day in days), "knn")
    with pytest.raises(mlrun.MlrunError, match="seems to start with its year"):
        mlrun.predict(model, column(["23-03-04"], "new.csv"))
    assert len(mlrun.predict(model, "new.csv", date_format="day-first")) == 1


@pytest.mark.parametrize(
    ("trained", "new", "year"),
    [
        ([f"25/06/{year}" for year in range(1920, 2024)], "15/06/24", 2024),
        ([f"25/06/{year}" for year in range(12, 21)], "15/06/24", 2024),
        ([f"25-06-{year}" for year in range(2012, 2021)], "15-06-24", 2024),
    ],
)
def test_a_date_soon_after_the_training_data_is_read_as_it_stands(trained, new, year):
    rows = (f"{day},{int(day[6:]) + 2000 * (len(day) == 8)}.5" for day in trained)
    model = mlrun.train(saved("x,y", *rows), "linear")
    (predicted,) = mlrun.predict(model, saved("x", new, name="new.csv")).predicted
    assert predicted == pytest.approx(year + 0.5, abs=0.1)


def test_a_new_row_alone_may_have_excels_seconds():
    model = mlrun.train(saved("x,y", *(f"{cell},{cell[:2]}.5" for cell in HOURS)), "linear")
    new = saved("x", "36:30:00", name="new.csv")
    assert list(mlrun.predict(model, new).predicted) == pytest.approx([36.5])


def test_a_quoted_na_far_down_a_long_file_is_a_label():
    rows = ['"APAC",NA', *['"EU",123456789'] * 80_000, '"NA",1']
    assert load(saved('"x","y"', *rows)).attributes[0].labels == ("APAC", "EU", "NA")


def test_a_very_wide_table_keeps_the_zeros_of_its_class():
    rows = (",".join([str(at * at % 7)] * 1100) + f",0{1 + at % 2}" for at in range(9))
    file = saved(",".join(f"g{at}" for at in range(1101)), *rows)
    assert set(mlrun.predict(mlrun.train(file, "zeror"), file).predicted) == {"01"}
