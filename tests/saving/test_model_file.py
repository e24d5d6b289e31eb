import json
import random
import sys
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import mlrun
from mlrun import MlrunError
from mlrun.saving import model_file
from tests.tasks import example_learner


def entries_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, entries):
    with ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)


@pytest.fixture
def saved(tmp_path):
    mlrun.train("iris.arff", "naive-bayes", tmp_path / "model")
    return tmp_path / "model"


def edited(path, old, new):
    entries = entries_of(path)
    assert old in entries["model.json"]
    rewrite(path, entries | {"model.json": entries["model.json"].replace(old, new)})
    return path


def test_a_newer_format_asks_for_an_upgrade(saved):
    with pytest.raises(MlrunError, match=r"format 3, from a newer mlrun"):
        mlrun.show(edited(saved, b'"mlrun_model_format": 2', b'"mlrun_model_format": 3'))


def test_a_file_cannot_name_what_to_import(saved):
    with pytest.raises(MlrunError, match=r"it holds a 'this\.s', which no learner here has"):
        mlrun.show(edited(saved, b'"schema", "fields"', b'"this.s", "fields"'))
    assert "this" not in sys.modules


def test_a_cut_or_foreign_file_is_named_as_such(saved):
    saved.write_bytes(saved.read_bytes()[:-40])
    with pytest.raises(MlrunError, match="this model file is damaged"):
        mlrun.show(saved)
    saved.write_bytes(b"\xac\xed\x00\x05")
    with pytest.raises(MlrunError, match="this is not an mlrun model file"):
        mlrun.show(saved)


def test_the_size_limit_holds_for_loading_and_saving(saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(model_file, "MOST_UNPACKED_BYTES", 100)
    with pytest.raises(MlrunError, match="a model unpacks to at most"):
        mlrun.show(saved)
    with pytest.raises(MlrunError, match="a model unpacks to at most"):
        mlrun.train("iris.arff", "knn", saved)
    assert saved.read_bytes() == before


def test_a_model_keeps_no_text_of_its_training_rows(tmp_path):
    texts = [f"a private remark on the {topic} of visit {n}" for n, topic in enumerate("ab" * 9)]
    frame = pd.DataFrame({"text": texts, "y": ["x", "y"] * 9})
    mlrun.train(frame, "naive-bayes", tmp_path / "m", filters=["bag-of-words"], id="none")
    assert b"private remark" not in b"".join(entries_of(tmp_path / "m").values())


def doctored(entries, rng):
    """One block with wild numbers in it, or one wild value in the index."""
    name = rng.choice([name for name, content in entries.items() if content])
    if name != "model.json" and rng.random() < 0.6:
        block = bytearray(entries[name])
        at = rng.randrange(len(block)) // 4 * 4
        wild = np.array([rng.choice([-2, -1, 0, 1, 3, 50, 2**31 - 1, -(2**31)])], "<i4").tobytes()
        block[at : at + 4] = wild[: len(block) - at]
        return entries | {name: bytes(block)}
    index = json.loads(entries["model.json"])
    holder = index["objects"]
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or rng.random() < 0.05:
            break
        holder = holder[key]
    holder[key] = rng.choice([-1, 0, 1, 2, 7, 10**9, 0.5, "", "f8", None, True, [], [1]])
    return entries | {"model.json": json.dumps(index)}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "name",
    [
        "c45",
        "random-forest",
        "knn",
        "naive-bayes",
        "bayes-net",
        "ripper",
        "oner",
        "mlp",
        "gradient-boosting",
    ],
)
def test_a_doctored_model_predicts_or_is_refused(tmp_path, name):
    path, labor = tmp_path / "model", mlrun.load("labor.arff")
    mlrun.train(labor, example_learner(name), path)
    entries, rng, refused = entries_of(path), random.Random(1), 0
    for _ in range(80):
        rewrite(path, doctored(entries, rng))
        try:
            str(mlrun.evaluate(labor, model=path))
        except MlrunError as error:
            # With the kernels' bounds checks on, this is how a stray read would show.
            assert "Out of bounds on buffer access" not in str(error)
            refused += 1
    assert 0 < refused < 80
