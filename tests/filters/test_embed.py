import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlrun
from mlrun.experiments.entrants import entrants_of, named_learners
from mlrun.filters.networks import cache, network, vectors
from mlrun.support.errors import MlrunError
from tests.filters.tasks import filtered, names, task_of
from tests.networks import WORDS, text_network, word_vectors

TEXTS = ["corn rose", "the oil price fell", "wheat"]


@pytest.fixture
def embed(tmp_path):
    return f"embed --model {text_network(tmp_path / 'net')}"


@pytest.fixture
def news(tmp_path):
    rng = np.random.default_rng(1)
    topics = {"grain": ["corn", "wheat"], "energy": ["oil", "price"]}
    lines = [
        f"{' '.join(rng.choice(words, 4))} number{at},{topic}"
        for at in range(20)
        for topic, words in topics.items()
    ]
    (file := tmp_path / "news.csv").write_text("\n".join(["text,topic", *lines]))
    return file


@pytest.fixture
def encoded(monkeypatch):
    """The items that have passed through a network in this process."""
    items, encode = [], vectors._encoded

    def spy(new, *rest):
        items.extend(new)
        return encode(new, *rest)

    monkeypatch.setattr(vectors, "_encoded", spy)
    return items


def by_hand(text, pooled=slice(None)):
    rows = word_vectors()[[WORDS.index(word) for word in text.split()]]
    mean = (rows - rows.max())[pooled].mean(axis=0)
    return mean / np.linalg.norm(mean)


def test_a_vector_is_the_mean_of_its_own_tokens_with_length_one(embed):
    table = filtered(embed, task_of({"text": [*TEXTS, None], "x": [1, 2, 3, 4]}))
    assert names(table) == [*(f"text:{at}" for at in range(1, 7)), "x"]
    assert_allclose(table.values[:3, :6], list(map(by_hand, TEXTS)), atol=1e-6)
    assert np.isnan(table.values[3, :6]).all()


def test_the_networks_own_pooling_and_length_are_kept(embed, tmp_path):
    task = task_of({"text": TEXTS[1:2]})
    (tmp_path / "net/sentence_bert_config.json").write_text('{"max_seq_length": 2}')
    assert_allclose(filtered(embed, task).values[0], by_hand("the oil"), atol=1e-6)
    (tmp_path / "net/1_Pooling").mkdir()
    (tmp_path / "net/1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert_allclose(filtered(embed, task).values[0], by_hand("the oil", slice(1)), atol=1e-6)


def test_each_text_is_embedded_once_for_all_folds_learners_and_runs(embed, news, encoded):
    first = mlrun.evaluate(news, "knn", filters=["shuffle", embed], jobs=2)
    mlrun.evaluate(news, "logistic", filters=[embed])
    assert first.summary["accuracy"] == 1
    assert len(encoded) == len(set(encoded)) == 40


def test_an_experiment_embeds_before_its_workers_start(embed, news, encoded, cli):
    cli(
        "compare", news, "--learner", "knn", "--learner", "zeror", "--filter", embed, "--repeats", 1
    )
    assert len(encoded) == 40


def test_an_experiment_runs_again_with_another_network_in_the_folder(embed, tmp_path):
    def key():
        return entrants_of(named_learners(["knn"], [embed]))[0].key

    first = key()
    assert key() == first
    text_network(tmp_path / "net", seed=1)
    assert key() != first


def test_the_cache_drops_its_oldest_vectors(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 300_000)
    kept, keys = cache.VectorCache(), [b"%d" % at for at in range(1000)]
    for start in range(0, 1000, 20):
        kept.put(dict.fromkeys(keys[start : start + 20], bytes(1500)))
    assert kept.file.stat().st_size < 400_000
    assert set(keys[-100:]) <= set(kept.get(keys)) <= set(keys[-300:])


def test_a_vector_that_is_used_again_is_renewed():
    kept = cache.VectorCache()
    kept.put({b"a": b"1", b"b": b"2"})
    with closing(sqlite3.connect(kept.file, isolation_level=None)) as database:
        database.execute("UPDATE vectors SET used = 0")
        kept.get([b"a"])
        assert database.execute("SELECT key FROM vectors WHERE used = 0").fetchall() == [(b"b",)]


def test_a_damaged_cache_is_reported_and_changes_nothing(embed, caplog):
    expected = filtered(embed, task_of({"text": TEXTS})).values
    cache.VectorCache().file.write_bytes(b"no database" * 100)
    assert_array_equal(filtered(embed, task_of({"text": TEXTS})).values, expected)
    assert caplog.text.count("Vectors are not kept") == 1


def test_a_saved_model_refuses_another_network(embed, news, cli, tmp_path):
    cli("train", news, "--learner", "logistic", "--filter", embed, "-o", "news.model")
    assert cli("predict", "news.model", news).stdout.count("grain,grain") == 20
    text_network(tmp_path / "net", seed=1)
    assert "holds another" in cli("predict", "news.model", news, status=2).stderr


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda net: (net / "model.onnx").rename(net / "pytorch_model.bin"), "Pickled weights"),
        (lambda net: (net / "model.onnx").write_bytes(b"cut"), "cannot embed text"),
        (lambda net: (net / "tokenizer.json").unlink(), "no network for text"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_an_unsuitable_network_is_refused(embed, tmp_path, spoil, message):
    spoil(tmp_path / "net")
    with pytest.raises(MlrunError, match=message):
        filtered(embed, task_of({"text": TEXTS}))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Hugging Face's client, serving one network from a folder."""
    served = text_network(tmp_path / "served")
    (served / "pytorch_model.bin").write_bytes(b"pickle")
    snapshot, fetched = tmp_path / "snapshots" / ("c0ffee" * 6 + "0123"), []

    def download(name, file, revision, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=4_000_000, will_download=True)
        fetched.append(file)
        snapshot.mkdir(parents=True, exist_ok=True)
        return str(shutil.copy(served / file, snapshot))

    siblings = [SimpleNamespace(rfilename=file.name) for file in served.iterdir()]
    for name, stand_in in {
        "hf_hub_download": download,
        "model_info": lambda *_, **__: SimpleNamespace(siblings=siblings),
        "try_to_load_from_cache": lambda _, file, revision: (
            str(snapshot / file) if (snapshot / file).exists() else None
        ),
    }.items():
        monkeypatch.setattr(huggingface_hub, name, stand_in)
    network._snapshot.cache_clear()
    yield fetched
    network._snapshot.cache_clear()


def test_a_download_is_announced_and_its_revision_is_saved(hub, news, cli):
    cli("evaluate", news, "--learner", "knn", "--filter", "bag-of-words")
    assert not hub
    said = cli("train", news, "--learner", "knn", "--filter", "embed", "-o", "m.model").stderr
    assert "Downloading the network Xenova/all-MiniLM-L6-v2 (8.0 MB) from" in said
    assert huggingface_hub.constants.HF_HUB_CACHE in said
    assert "revision c0ffee" in cli("show", "m.model").stdout
    network._snapshot.cache_clear()  # as in another process
    assert "Downloading" not in cli("predict", "m.model", news).stderr
    assert hub == ["tokenizer.json", "model.onnx"]


def test_offline_the_error_says_how_to_name_a_folder(hub, news, cli, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "model_info", refuse)
    said = cli("evaluate", news, "--learner", "knn", "--filter", "embed", status=2).stderr
    assert "cannot be downloaded (no route)" in said
    assert "--filter 'embed --model FOLDER'" in said
    text_network(news.parent / "Xenova/all-MiniLM-L6-v2")
    cli("evaluate", news, "--learner", "knn", "--filter", "embed")


def test_neighbours_measure_plain_distances_between_vectors(embed, news, cli):
    def predictions(learner):
        cli("evaluate", news, "--learner", learner, "--filter", embed, "--predictions", "p.csv")
        return news.with_name("p.csv").read_text()

    assert predictions("knn -k 9 --votes inverse") == predictions(
        "knn -k 9 --votes inverse --no-normalise"
    )
