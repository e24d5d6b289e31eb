from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlrun.api.recommend import recommend
from mlrun.support.errors import MlrunError

ROWS = [(1, 1, 2), (1, 3, 3), (1, 4, 2), (1, 6, 1), (2, 1, 1), (2, 2, 5), (2, 3, 4), (2, 6, 2)]
ARFF = "@relation r\n@attribute u numeric\n@attribute i numeric\n@attribute r {1,2,3,4,5}\n@data\n"


def text(line, header="", rows=ROWS):
    return header + "".join(line.format(*row) + "\n" for row in rows)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content, name="data"):
        if not isinstance(content, str):
            return content
        Path(name).write_text(content)
        return name

    return write


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (text("{},{},{}"), {}),
        (text("{}\t{}\t{}\t881250949"), {}),
        (text("{}::{}::{}::978300760"), {}),
        (text("{} {} {}"), {}),
        (text("{};{};{},0", "who;what;marks\n"), {}),
        (text("{2},9,{1},x,{0}", "Book-Rating,age,movieId,note,User ID\n"), {}),
        (text("{2},{1},{0}", "a,b,c\n"), {"user_column": "c", "rating_column": 1}),
        (text("{},{},{}", ARFF), {}),
        (pd.DataFrame(ROWS, columns=["a", "b", "c"]).to_csv(), {}),
        (pd.DataFrame(ROWS), {}),
        (
            text(
                "{},2020-01-0{},{},{}", "who,date,what,marks\n", [(u, r, i, r) for u, i, r in ROWS]
            ),
            {},
        ),
        (text("{},9,{},{},ok", "user_id,age,recipe_id,rating,review\n"), {}),
        (pd.DataFrame(ROWS, columns=["student", "course", "rating"]).to_csv(index_label="id"), {}),
        (text("{},{},{},1/2/2010", "user,item,rating,date\n"), {}),
        (text("{1},{0},{2}"), {"user_column": 2}),
        (text("{},{},{}", "Ratings, 2024\n\nuser,item,rating\n") + "\nSource: our shop\n", {}),
        (text("{},{},{}", "user,item,rating\n") + "Total,,20\nAverage,,2.5\n", {}),
        (text("{},{},{}", "user,item,rating\n") + "Итого,Все,20\n", {}),
        (
            text(
                "{},{},{}", "user,item,rating\n", [(u if i == 1 else "", i, r) for u, i, r in ROWS]
            ),
            {},
        ),
    ],
)
def test_the_columns_are_found(file, content, settings):
    (top,) = recommend(file(content), user=1, **settings).users
    assert top.items == [("2", pytest.approx(4), 1)]


@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize(
    "items", [["1.1", "1.10", "1.100"], ["7", "007", "8"], [*map(str, range(40)), "85123A"]]
)
def test_identifiers_are_taken_as_written(file, items, as_frame):
    rows = [(user, item, 3) for user in ("1e3", "1000") for item in items]
    frame = pd.DataFrame(rows, columns=["user", "item", "rating"])
    data = recommend(frame if as_frame else file(frame.to_csv(index=False)), folds=2).to_dict()
    assert (data["data"]["users"], data["data"]["items"]) == (2, len(items))


def test_items_that_may_stand_first_are_warned_of(file):
    netflix = file(text("{},{},{}", rows=[(at % 2, at // 2, at % 5) for at in range(40)]))
    assert recommend(netflix).warnings[0].endswith("add --user-column 'column2'.")
    assert not recommend(netflix, user_column=1, user=1).warnings


def test_a_repeated_pair_cannot_leak_between_folds():
    rng = np.random.default_rng(1)
    once = pd.DataFrame({"user": np.arange(200) // 2, "item": np.arange(200) % 7})
    once["rating"] = rng.integers(1, 6, 200)
    summary = recommend(pd.concat([once] * 3)).summary
    assert summary["instances"] == 200
    assert summary["mae"] > summary["baseline_mae"]  # the ratings are noise


@pytest.mark.parametrize(("repeated", "mean"), [("last", 3), ("mean", 2.5)])
def test_which_of_repeated_ratings_counts(file, repeated, mean):
    report = recommend(file(text("{},{},{}", rows=[*ROWS, (1, 6, 5)])), user=1, repeated=repeated)
    assert (report.users[0].ratings, report.users[0].mean) == (4, mean)
    assert "Rated more than once: 1 pair of user and item." in report.text()


def test_test_pairs_are_left_out_of_training(file):
    train = file(text("{},{},{}", "user,item,rating\n", [(1, 2, 1), *ROWS]))
    report = recommend(train, test=file("rating,item,user\n1,2,1\n", "test"))
    assert report.summary["mae"] == pytest.approx(3)
    assert report.warnings == [
        "Left out of training, since the test data rates the same pair: 1 rating."
    ]


def test_rows_without_a_rating_are_predicted_and_not_scored(file):
    report = recommend(file(text("{},{},{}")), test=file("1,2,\n2,4,3\n,4,3\n", "test"))
    assert report.summary["instances"] == 1
    assert report.predictions["predicted"][0] == pytest.approx(4)


def test_unknown_users_are_counted_and_warned_of(file):
    report = recommend(file(text("{},{},{}")), test=file("7,1,2\n8,9,3\n1,2,4\n", "test"))
    assert (report.summary["unknown_users"], report.summary["unknown_items"]) == (2, 1)
    assert report.warnings[0].startswith("Most test rows have a user that training lacks")


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (text("{},{}"), {}, "ratings need a user, an item and a rating"),
        ("user,item,rating\n", {}, "there are no rows of data"),
        ("user,item,rating\n1,1,\n1,2,\n", {}, "no row has a user, an item and a rating"),
        ("user,item,rating\n1,1,good\n1,2,bad\n", {}, "in the column 'rating' is not a number"),
        ("user,up,jaws\nann,1,2\nbo,3,4\ncy,5,1\n", {}, "no user in 'user' has a second row"),
        (text("{},{},{},1,1", "user,a,b,c,d\n"), {}, "no name tells which column is the item"),
        (text("{},{},88125094{},1"), {}, "'column3' seems to hold times, not ratings"),
        (text("{0},5,{1}"), {}, "'column2' seems not to hold items"),
        (text("{},{},{}", "user,item,timestamp\n"), {}, "no name tells which column is the rating"),
        (text("{},{},{}"), {"user_column": 1, "item_column": 1}, "need a column each"),
        (text("{},{},{}") + "1,3,5\n", {"repeated": "refuse"}, "'1' rates '3' in rows 2 and 9"),
        (text("{},{},{}"), {"test": "data"}, "every training pair is in the test data too"),
        (text("{},{},{}"), {"user": 3}, "there is no rating by the user '3'"),
        (text("{},{},{}"), {"user": 1, "folds": 3}, "--folds does not apply with --user"),
        (text("{},{},{}"), {"top": 3}, "--top applies to a user's top items"),
        (text("{},{},{}"), {"validation": "bootstrap"}, "bootstrap validation cannot be used"),
    ],
)
def test_what_is_unclear_or_wrong_is_refused(file, content, settings, message):
    with pytest.raises(MlrunError, match=message):
        recommend(file(content), **settings)


def test_predictions_do_not_replace_a_test_file_named_in_the_scheme(file):
    file("1,2,4\n", "later.csv")
    with pytest.raises(MlrunError, match=r"later\.csv"):
        recommend(
            file(text("{},{},{}")), validation="test --test later.csv", predictions="later.csv"
        )
    assert Path("later.csv").read_text() == "1,2,4\n"


def test_ratings_are_plotted(file):
    recommend(file(text("{},{},{}")), folds=2, plot="ratings.svg")
    assert "Predicted against actual" in Path("ratings.svg").read_text()


def test_a_trait_of_the_items_is_not_taken_for_the_rating():
    rows = [(f"u{at // 4}", f"f{at % 4}", 1990 + at % 4, 1 + at % 5) for at in range(24)]
    frame = pd.DataFrame(rows, columns=["user", "film", "year", "liking"])
    with pytest.raises(MlrunError, match="'year' is the same whoever rates an item"):
        recommend(frame)
    assert recommend(frame.rename(columns={"liking": "my_score"}), folds=2).summary["mae"] > 0.5
