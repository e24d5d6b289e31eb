import csv
import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PIL import ExifTags, Image

import mlrun
from mlrun.data import pictures
from mlrun.data.pictures import open_picture
from mlrun.support.errors import MlrunError
from tests.networks import save_picture, stripes

RAMP = np.arange(24).reshape(4, 6) * 10
KNN = ("--filter", "pixels", "--learner", "knn")


@pytest.fixture
def photos(tmp_path):
    return stripes(tmp_path / "photos")


@pytest.fixture
def table(photos):
    """Its paths start at its own folder, which is not the working one."""
    lines = [f"{file.relative_to(photos)},{file.parent.name}" for file in photos.glob("*/*")]
    (file := photos / "list.csv").write_text("\n".join(["path,kind", *lines, ",down"]))
    return file


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def opened(path):
    return np.asarray(open_picture(str(path), 32))


@pytest.mark.parametrize(
    ("name", "pixels", "options"),
    [
        ("grey.png", RAMP, {}),
        ("deep.png", (RAMP * 257).astype(np.uint16), {}),
        ("colour.webp", np.dstack([RAMP] * 3), {"lossless": True}),
        ("opaque.png", np.dstack([RAMP, RAMP * 0 + 255]), {}),
        ("ink.png", np.dstack([RAMP * 0] * 3 + [255 - RAMP]), {}),
        ("photo.JPG", RAMP, {"quality": 100}),
    ],
)
def test_every_kind_of_picture_gives_the_same_pixels(tmp_path, name, pixels, options):
    picture = opened(save_picture(tmp_path / name, pixels, **options))
    assert_allclose(picture, np.dstack([RAMP] * 3), atol=1)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_a_picture_is_turned_as_its_exif_says(tmp_path, suffix):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    file = tmp_path / f"turned.{suffix}"
    save_picture(file, np.rot90(RAMP), exif=exif, quality=100, lossless=True)
    assert_allclose(opened(file)[..., 0], RAMP, atol=2)


def test_a_transparent_palette_entry_is_white(tmp_path):
    Image.fromarray(RAMP.astype(np.uint8)).convert("P").save(tmp_path / "p.png", transparency=0)
    assert opened(tmp_path / "p.png")[0, :2, 0].tolist() == [255, 10]


def test_a_broken_or_enormous_picture_is_named(photos, cli, monkeypatch):
    file = photos / "down/03.png"
    whole = file.read_bytes()
    for content in (whole[: len(whole) // 2], b"", b"<html>"):
        file.write_bytes(content)
        said = cli("evaluate", photos, *KNN, status=2).stderr
        assert f"{file}: this picture is damaged" in said
    monkeypatch.setattr(pictures, "MOST_PIXELS", 100)
    save_picture(file, np.zeros((11, 10)))
    assert f"{file}: this picture has more than" in cli("evaluate", photos, *KNN, status=2).stderr


def test_a_folder_gives_classes_and_notes_its_strays(photos):
    for stray in ("LICENSE", ".DS_Store", "down/._00.png", "docs/notes.txt"):
        (photos / stray).parent.mkdir(exist_ok=True)
        (photos / stray).write_text("x")
    dataset = mlrun.load(photos)
    assert [each.type for each in dataset.attributes] == ["picture", "nominal"]
    assert (len(dataset), dataset.attributes[1].labels) == (24, ("across", "down"))
    assert ".DS_Store, LICENSE, docs/notes.txt, down/._00.png" in dataset.notes[1]


def test_folders_of_folders_get_a_warning(tmp_path):
    for part in ("train", "test"):
        stripes(tmp_path / "all" / part, 2)
    assert "give one outer folder" in mlrun.load(tmp_path / "all").warnings[0]


def test_pixels_are_brightnesses_row_by_row(tmp_path):
    save_picture(tmp_path / "grey/a/1.png", [[0, 51], [102, 255]])
    mlrun.convert(tmp_path / "grey", tmp_path / "grey.csv", filters=["pixels"])
    assert pd.read_csv(tmp_path / "grey.csv").iloc[0].tolist()[-5:] == [0, 0.2, 0.4, 1, "a"]
    save_picture(tmp_path / "red/a/1.png", np.full((40, 50, 3), (255, 0, 51)))
    mlrun.convert(tmp_path / "red", tmp_path / "red.csv", filters=["pixels"])
    numbers = pd.read_csv(tmp_path / "red.csv").filter(like="picture:").iloc[0]
    assert numbers.tolist() == [1, 0, 0.2] * 32**2


def test_a_table_names_pictures_by_their_paths(table, cli, cli_json):
    report = cli_json("evaluate", table, *KNN, "--validation", "loo")
    assert report["summary"]["correct"] >= 24
    (table.parent / "plan.yaml").write_text(
        plan := cli("describe", table, "--format", "yaml").stdout
    )
    assert "type: picture" in plan
    assert (
        mlrun.load(table, reading=str(table.parent / "plan.yaml")).attributes[0].type == "picture"
    )
    assert mlrun.load(table, string_columns=["path"]).attributes[0].type == "string"


def test_names_of_files_that_are_not_there_are_no_pictures(table, tmp_path):
    moved = shutil.move(table, tmp_path / "moved.csv")
    assert mlrun.load(moved).attributes[0].type == "nominal"
    with pytest.raises(MlrunError, match=r"png: there is no such picture"):
        mlrun.evaluate(moved, "knn", filters=["pixels"], picture_columns=["path"])


@pytest.mark.parametrize("arguments", [["knn"], ["logistic", "--filter", "bag-of-words"]])
def test_no_learner_sees_the_paths_which_spell_the_class(photos, cli, arguments):
    said = cli("evaluate", photos, "--learner", *arguments, status=2).stderr
    assert "--filter embed or --filter pixels" in said or "no text column" in said


def test_copies_of_a_picture_stay_on_one_side(tmp_path):
    rng = np.random.default_rng(0)
    for at in range(60):
        noise = rng.integers(256, size=(6, 6))
        for copy in "abc":
            save_picture(tmp_path / f"noise/{at % 2}/{at}{copy}.png", noise)
    together = mlrun.evaluate(tmp_path / "noise", "knn", filters=["pixels"])
    apart = mlrun.evaluate(tmp_path / "noise", "knn", filters=["pixels"], copies="apart")
    assert together.summary["accuracy"] < 0.7 < 0.9 < apart.summary["accuracy"]
    assert re.search(r"Duplicates: +120", str(mlrun.describe(tmp_path / "noise")))


def test_a_model_predicts_a_folder_a_table_or_one_picture(table, photos, cli, tmp_path):
    cli("train", table, *KNN, "-o", "m.model")
    new = stripes(tmp_path / "new", 2, side=16, seed=1)
    rows = rows_of(cli("predict", "m.model", new))
    assert [row["file"] for row in rows][1:3] == ["across/01.png", "down/00.png"]
    assert all(row["actual"] == row["predicted"] for row in rows)
    assert [row["predicted"] for row in rows_of(cli("predict", "m.model", new / "down"))] == [
        "down"
    ] * 2
    assert rows_of(cli("predict", "m.model", new / "across/00.png"))[0]["predicted"] == "across"
    assert len(rows_of(cli("predict", "m.model", table))) == 25
    assert "path" in [
        row["reason_1"] for row in rows_of(cli("predict", "m.model", new, "--reasons", 1))
    ]
    one = mlrun.load_model("m.model").predict({"path": "new/down/00.png"})
    assert one["predicted"].tolist() == ["down"]


def test_converted_paths_lead_to_the_pictures_from_anywhere(photos, cli, tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("out/all.csv", "out/all.parquet"):
        cli("convert", photos, name)
        report = mlrun.evaluate(tmp_path / name, "knn", filters=["pixels"])
        assert report.summary["accuracy"] == 1
    assert "ARFF has no type" in cli("convert", photos, "all.arff", status=2).stderr


def test_an_experiment_notices_a_changed_picture(photos, cli_json):
    def compared():
        arguments = ("--learner", "zeror", "--repeats", 1, "--folds", 2, "--store", "s.db")
        return cli_json("compare", photos, *KNN, *arguments)

    first = compared()
    for file in (photos / "down").iterdir():
        save_picture(file, np.asarray(Image.open(photos / "across" / file.name)) // 2 * 2)
    assert compared()["results"] != first["results"]


def test_the_default_learner_takes_pictures(photos):
    assert mlrun.evaluate(photos, "auto --effort low", folds=2).summary["accuracy"] == 1


def test_the_page_shows_the_worst_mistakes(photos, cli, tmp_path):
    (photos / "down/00.png").rename(photos / "across/<odd>.png")
    cli("evaluate", photos, *KNN, "-k", 5, "--repeats", 2, "--html", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count('<img src="data:image/jpeg;base64,') == 1
    assert "<b>across</b>, taken for down" in page
    assert "&lt;odd&gt;.png" in page


def test_the_class_is_the_last_column_that_holds_no_pictures(table):
    frame = pd.read_csv(table)[["kind", "path"]]
    frame.to_csv(table, index=False)
    assert mlrun.evaluate(table, "zeror").evaluation.predictions.target.name == "kind"
