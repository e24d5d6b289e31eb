"""A plan is printed, taken back and obeyed; doubts stop only what they concern."""

from pathlib import Path

import pytest
import yaml

import mlrun

SIZES = "Big", "big", "small"
MESSY = "Cellar\n\nbatch;day;price;size;ripe\n" + "".join(
    f"{n:03};{n + 1:02}/02/2024;1.{200 + n * n % 17},50 €;{SIZES[n % 3]};{n % 2}\n"
    for n in range(20)
)
DOUBTFUL = "family,gears,power,use\n" + "".join(
    f"{'136A' if n == 9 else 100 + n // 3},{'rotary' if n == 5 else 4 + n % 3},"
    f"{'about 55' if n == 7 else 'NA' if n == 8 else 30 + n * n % 31},{'ab'[n % 2]}\n"
    for n in range(60)
)


def write(name, text):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize(
    "roles", [(), ("--time", "day", "--ignore", "day"), ("--group", "size", "--time", "none")]
)
def test_a_plan_gives_the_report_that_it_came_from(cli, cli_json, roles):
    write("plan.yaml", cli("describe", write("d.csv", MESSY), *roles, "--format", "yaml").stdout)
    guessed = cli_json("evaluate", "d.csv", "--learner", "knn", *roles)
    pinned = cli_json("evaluate", "d.csv", "--learner", "knn", "--reading", "plan.yaml")
    for part in ("summary", "validation", "task"):
        assert pinned[part] == guessed[part]
    assert pinned["data"]["attributes"] == guessed["data"]["attributes"]


def test_a_plan_settles_what_the_next_file_does_not_show(cli):
    plan = cli("describe", write("d.csv", MESSY), "--format", "yaml").stdout
    assert yaml.safe_load(plan)["columns"][1] == {
        "name": "day",
        "role": "time",
        "type": "date",
        "date-order": "day-first",
    }
    write("plan.yaml", plan)
    write("next.csv", "Cellar\n\nbatch;day;price;size;ripe\n1;01/02/2024;1.200;big;0\n")
    frame = mlrun.load("next.csv", reading="plan.yaml").to_pandas()
    assert (str(frame.day[0].date()), frame.price[0]) == ("2024-02-01", 1200)
    write("next.csv", "Cellar\n\nbatch;day;price;size;ripe\n1;01/02/2024;cheap;big;0\n")
    with pytest.raises(mlrun.MlrunError, match="'cheap' in the column 'price' is not a number"):
        mlrun.load("next.csv", reading="plan.yaml")


def test_a_pinned_line_is_left_out_only_while_it_has_its_text(cli):
    write("plan.yaml", "leave-out: {3: Draft}")
    assert len(mlrun.load(write("d.csv", "k,x\na,1\nDraft,2\nc,7\n"), reading="plan.yaml")) == 2
    assert len(mlrun.load(write("d.csv", "k,x\na,1\nb,2\nc,7\n"), reading="plan.yaml")) == 3


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("- a", "this is not a plan"),
        ("seperator: tab", "Did you mean 'separator'"),
        ("columns: [{name: day, type: numbr}]", "'type' takes numeric"),
        ("columns: [{name: dy}]", "has columns that are not here: 'dy'"),
        ("columns: day", "'columns' takes a list"),
        ("leave-out: [3]", "'leave-out' takes lines"),
        ("encoding: latin-77", "there is no encoding 'latin-77'"),
        ("columns: [{name: day, role: class}, {name: ripe, role: class}]", "two columns the role"),
    ],
)
def test_a_mistake_in_a_plan_is_named(cli, plan, message):
    command = "describe", write("d.csv", MESSY), "--reading", write("plan.yaml", plan)
    assert message in cli(*command, status=2).stderr


def test_all_doubts_are_named_with_options_that_settle_them(cli, cli_json):
    command = "evaluate", write("d.csv", DOUBTFUL), "--group", "family", "--learner", "zeror"
    message = cli(*command, status=2).stderr
    assert "Line 7: 'rotary' in the column 'gears'" in message
    assert "Line 9: 'about 55' in the column 'power'" in message
    assert "136A" not in message
    for option, value in (
        ("--missing", "rotary,NA,about 55"),
        ("--nominal-columns", "gears,power"),
        ("--ignore", "gears,power"),
    ):
        assert f"{option} {value}" in message.replace("'", "")
        assert cli_json(*command, option, value)["summary"]["instances"] == 60


def test_describe_shows_doubts_about_columns_and_rows(cli, cli_json):
    file = write("d.csv", DOUBTFUL + "1,2\n")
    assert [each["line"] for each in cli_json("describe", file)["doubts"]] == [62, 11, 7, 9]
    assert "'rotary'" in cli("describe", file).stdout.partition("=== Doubts ===")[2]
    cli("describe", file, "--require", "doubts<=0", status=1)


def test_numbers_with_a_slip_are_no_identifier(cli):
    rows = "".join(f"{'oops' if n == 3 else n * 1.37},{n % 7},{'ab'[n % 2]}\n" for n in range(40))
    assert (
        "'oops'"
        in cli("evaluate", write("d.csv", f"x,z,y\n{rows}"), "--learner", "zeror", status=2).stderr
    )


def test_labels_keep_their_text_unless_they_are_whole_numbers(cli):
    for cells, labels in ((["2.1", "2.10"], ["2.1", "2.10"]), (["1.0", "1", "0"], ["0", "1"])):
        rows = "".join(f"{n * n % 7},{cells[n % len(cells)]}\n" for n in range(12))
        report = mlrun.evaluate(write("d.csv", f"x,y\n{rows}"), "zeror", task="classification")
        assert [each["label"] for each in report.to_dict()["classes"]] == labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y\n7%,p\n9%,q\n", "the column 'a' is in %, and the plan of --reading gives no unit"),
        ("a,leak,y\n7,1,p\n9,2,q\n", "the plan of --reading lacks the column 'leak'"),
    ],
)
def test_a_plan_refuses_a_new_unit_or_column(cli, text, message):
    first = write("d.csv", "a,y\n7,p\n9,q\n7,q\n")
    write("plan.yaml", cli("describe", first, "--format", "yaml").stdout)
    with pytest.raises(mlrun.MlrunError, match=message):
        mlrun.load(write("next.csv", text), reading="plan.yaml")


def test_one_slip_does_not_turn_the_dates_of_new_rows_round(cli):
    model = mlrun.train(
        write("d.csv", "day,y\n25/01/2024,p\n03/02/2024,q\n04/01/2024,q\n"), "zeror"
    )
    with pytest.raises(mlrun.MlrunError, match=r"'01/26/2024' .* not a date with the day first"):
        mlrun.predict(model, write("new.csv", "day\n01/06/2024\n01/26/2024\n"))


def sales(unit="", town="Bern"):
    return "".join(
        f"{[town, 'Chur'][n % 2]},{10 + n * n % 7}{unit},{'ab'[n % 3 > 0]}\n" for n in range(20)
    )


NAMES = "town,share,y\n"


@pytest.mark.parametrize(
    ("first", "options", "message", "remedy"),
    [
        (f"{NAMES},per mille,\n{sales()}", "--header-rows 2", "could be data", "--header-rows 1"),
        (f"{NAMES}{sales()}Basel,3,a\n", "--skip-footer 1", "could be data", "--skip-footer 0"),
        (NAMES + sales("%"), "", "lacks the % that the plan gives", ""),
    ],
    ids=["header", "footer", "percent"],
)
def test_a_plan_does_not_misread_a_file_of_another_layout(cli, first, options, message, remedy):
    plan = cli("describe", write("first.csv", first), *options.split(), "--format", "yaml").stdout
    assert len(mlrun.load("first.csv", reading=write("plan.yaml", plan))) == 20
    command = "convert", write("next.csv", NAMES + sales()), "out.csv", "--reading", "plan.yaml"
    refusal = cli(*command, status=2).stderr
    assert message in refusal
    if remedy:
        assert remedy in refusal
        cli(*command, *remedy.split())
        assert Path("out.csv").read_text() == NAMES + sales()


def test_a_test_file_does_not_lose_a_row_to_the_training_header(cli, cli_json):
    write("train.csv", f"{NAMES},per mille,\n{sales()}")
    command = "evaluate", "train.csv", "--header-rows", 2, "--learner", "zeror", "--test"
    assert cli_json(*command, "train.csv")["summary"]["instances"] == 20
    refusal = cli(*command, write("test.csv", NAMES + sales()), status=2).stderr
    assert "--test-options '--header-rows 1'" in refusal


def test_an_inherited_option_is_named_as_a_possible_cause(cli):
    write("train.csv", (NAMES + sales()).replace(",", ";"))
    command = "evaluate", "train.csv", "--separator", ";", "--learner", "zeror"
    refusal = cli(*command, "--test", write("test.csv", NAMES + sales()), status=2).stderr
    assert "It was read with the training file's --separator" in refusal


def test_a_plan_of_windows_1252_does_not_garble_utf_8(cli):
    text = NAMES + sales(town="Zürich")
    Path("old.csv").write_bytes(text.encode("cp1252"))
    Path("new.csv").write_bytes(text.encode())
    assert "Windows-1252; --encoding" in mlrun.load("old.csv").notes[0]
    write("plan.yaml", cli("describe", "old.csv", "--format", "yaml").stdout)
    for file in ("old.csv", "new.csv"):
        assert mlrun.load(file, reading="plan.yaml").attributes[0].labels[0] == "Zürich"
