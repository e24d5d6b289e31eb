import gzip
import io
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlrun.data import source
from mlrun.data.load import load
from mlrun.data.writers.save import save
from mlrun.data.writers.write_options import WriteOptions
from mlrun.support.errors import MlrunError
from tests.data.reading.texts import in_chunks

ARFF = "% Note\n@relation r\n@attribute x real\n@attribute c {tea,café}\n@data\n1,tea\n2,café\n"
CSV = "x,c\n1,tea\n2,café\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", 101)


def rows_of(*datasets):
    return [
        (number, dataset.attributes[1].labels[int(code)])
        for dataset in datasets
        for number, code in dataset.table.values.tolist()
    ]


def error_of(name):
    with pytest.raises(MlrunError) as caught:
        load(name)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("contact-lenses.arff", (24, 5)),
        ("cpu.arff", (209, 7)),
        ("diabetes.arff", (768, 9)),
        ("glass.arff", (214, 10)),
        ("iris.arff", (150, 5)),
        ("iris.csv", (150, 5)),
        ("labor.arff", (57, 17)),
        ("vote.arff", (435, 17)),
        ("weather.nominal.arff", (14, 5)),
        ("weather.numeric.arff", (14, 5)),
    ],
)
def test_a_bare_name_means_the_sample(name, shape):
    dataset = load(name)
    assert dataset.table.values.shape == shape
    assert dataset.origin == name
    assert dataset.notes[0] == f"{name} is the sample that comes with mlrun."


def test_the_users_file_comes_before_the_sample(tmp_path):
    (tmp_path / "iris.arff").write_bytes(ARFF.encode())
    assert (len(load("iris.arff")), load("iris.arff").notes) == (2, ())


def test_both_irises_have_the_same_cells():
    assert_array_equal(load("iris.csv").table.values, load("iris.arff").table.values)


@pytest.mark.parametrize("text", [ARFF, CSV], ids=["arff", "csv"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["DATA.TXT", "-"])
def test_content_decides_the_format(tmp_path, monkeypatch, text, encoding, pack, name):
    content = pack(text.encode(encoding))
    (tmp_path / "DATA.TXT").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert rows_of(load(name)) == [(1, "tea"), (2, "café")]


@pytest.mark.parametrize("name", ["iris.parquet", "iris.parquet.gz", "iris.bin"])
def test_parquet_under_any_name(name):
    save(load("iris.arff"), name, WriteOptions(to="parquet"))
    assert_array_equal(load(name).table.values, load("iris.arff").table.values)
    assert sum(map(len, in_chunks(name))) == 150


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_chunks_with_a_late_accent(tmp_path, encoding, line_end):
    text = "@relation r\n@attribute x real\n@attribute s string\n@data\n"
    text += "".join(f"{row},tea\n" for row in range(200)) + "200,café\n"
    (tmp_path / "f.arff").write_bytes(text.replace("\n", line_end).encode(encoding))
    chunks = list(in_chunks("f.arff"))
    assert max(map(len, chunks)) < 40
    assert rows_of(*chunks) == [*((row, "tea") for row in range(200)), (200, "café")]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_late_error_has_its_true_line(tmp_path, line_end):
    text = ARFF + "3,tea\n" * 300 + "4,milk\n"
    (tmp_path / "f.arff").write_bytes(text.replace("\n", line_end).encode())
    with pytest.raises(MlrunError, match=r"f\.arff:308: 'milk'"):
        list(in_chunks("f.arff"))


@pytest.mark.usefixtures("small_blocks")
def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "LONGEST_LINE", 500)
    monkeypatch.setattr(source, "LARGEST_UNPACKED", 2000)
    (tmp_path / "long.arff").write_text("%" * 1000)
    (tmp_path / "big.arff.gz").write_bytes(gzip.compress(ARFF.encode() + b"\n" * 3000))
    assert error_of("long.arff").startswith("long.arff: a line is longer than the limit")
    assert error_of("big.arff.gz").startswith("big.arff.gz: this unpacks to more than the limit")


def test_a_gzip_file_that_only_starts_out_too_dense_is_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "LARGEST_UNPACKED", 6_000_000)
    numbers = np.random.default_rng(0).random(100_000)
    text = "x,y\n" + "1,a\n" * 600_000 + "".join(f"{number},b\n" for number in numbers)
    (tmp_path / "f.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
    assert load("f.csv.gz").table.column(0)[599_999:].tolist() == [1, *numbers]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "there is no data: it is empty."),
        (gzip.compress(ARFF.encode())[:-12], "this gzip file is damaged or cut short."),
        (ARFF.encode("utf-16")[:-1], "this is not text in utf-16, or it is damaged: see "),
        (np.random.default_rng(1).bytes(2000), "this is not "),
    ],
    ids=["empty", "gzip", "utf-16", "binary"],
)
def test_unreadable_content(tmp_path, content, message):
    (tmp_path / "f.arff").write_bytes(content)
    assert error_of("f.arff").startswith(f"f.arff: {message}")


def test_a_missing_file():
    assert error_of("iris.arf") == "iris.arf: no such file. Did you mean 'iris.arff'?"


def test_arff_needs_no_heavy_library():
    script = "import sys, mlrun.data.load as m; m.load('iris.arff'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "mlrun.data.arff.reader" in modules
    assert not {"pandas", "scipy", "concurrent.futures"} & set(modules)


def test_a_folder_of_texts(tmp_path):
    texts = {"spam/2.txt": "Win!", "spam/old/1": "Buy", "ham/1.txt": "Un café, merci.\n"}
    texts |= {"ham/2.txt": "", "ham/.DS_Store": "x", "README": "x", ".git/config": "x"}
    for name, text in texts.items():
        (tmp_path / "mail" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mail" / name).write_bytes(text.encode("cp1252"))
    dataset = load("mail")
    assert [(each.name, each.type, each.labels) for each in dataset.attributes] == [
        ("text", "string", ("Un café, merci.\n", "", "Win!", "Buy")),
        ("class", "nominal", ("ham", "spam")),
    ]
    assert dataset.table.values.tolist() == [[0, 0], [1, 0], [2, 1], [3, 1]]
    assert dataset.notes[-1] == "Left out what is in no class folder: README."


def test_a_folder_of_texts_in_train_and_test_folders_is_doubted(tmp_path):
    for name in ("train/spam", "train/ham", "test/ham"):
        (tmp_path / "mail" / name).mkdir(parents=True)
        (tmp_path / "mail" / name / "1.txt").write_text(name)
    assert load("mail").warnings[0].startswith("The classes are test, train, though")
    assert not load("mail/train").warnings


def test_links_that_lead_round_in_a_circle_are_not_followed(tmp_path):
    (spam := tmp_path / "mail/spam").mkdir(parents=True)
    (spam / "1.txt").write_text("Win!")
    (spam / "up").symlink_to(spam.parent)
    (spam / "itself").symlink_to(spam / "itself")
    assert load("mail").row_names["file"].tolist() == ["spam/1.txt"]


def test_a_folder_without_classes():
    assert error_of(".").startswith(".: this folder has no folders with text files or pictures")
