import pytest

from mlrun import MlrunError
from mlrun.support.files import decode, find_file
from mlrun.support.outputs import atomic_write, check_outputs, write_text


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    (tmp_path / "out").write_text("old")
    with pytest.raises((KeyboardInterrupt, MlrunError)), atomic_write(tmp_path / "out") as stream:
        stream.write(b"half")
        raise failure
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    write_text(tmp_path / "link", ["new"])
    assert (tmp_path / "private").read_text() == "new"
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["link.csv"], "this is an input too"),
        (["a.csv", "./a.csv"], "two outputs have this name"),
        (["nowhere/a.csv"], "the folder 'nowhere' does not exist"),
        (["."], "this is a folder"),
    ],
)
def test_a_harmful_output_is_refused(tmp_path, monkeypatch, outputs, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").touch()
    (tmp_path / "link.csv").symlink_to("data.csv")
    with pytest.raises(MlrunError, match=message):
        check_outputs(outputs, ["data.csv", "knn " * 100, None])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "café", "€,£,¥", "°C", "Müller’s"])
def test_one_accent_anywhere_is_decoded_rightly(encoding, word):
    plain = find_file("iris.csv", "datasets").read_text()
    for at in range(0, len(plain), 211):
        text = plain[:at] + word + plain[at:]
        assert decode(text.encode(encoding), "file") == text


def test_the_users_file_goes_before_a_sample_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_file("iris.arff", "datasets").parent.name == "datasets"
    with pytest.raises(MlrunError, match=r"no such file\. Did you mean 'iris\.arff'"):
        find_file("irs.arff", "datasets")
    (tmp_path / "iris.arff").touch()
    assert find_file("iris.arff", "datasets").resolve().parent == tmp_path
