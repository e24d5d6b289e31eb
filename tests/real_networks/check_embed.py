"""`embed` with the default networks, which are downloaded. `.ci/networks` runs this file."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw

import mlrun
from tests.filters.tasks import filtered, task_of

# A class's texts share hardly a word, so that only their meaning joins them.
TOPICS = {
    "weather": [
        "Heavy rain is expected tonight",
        "A cold front brings snow and sleet",
        "Sunny skies with a light breeze",
        "Thunderstorms may flood the coast",
        "Fog will clear by noon",
    ],
    "cooking": [
        "Simmer the onions in butter",
        "Bake this dough until golden",
        "Whisk two eggs with sugar",
        "Season your soup using fresh thyme",
        "Grill chicken and serve over rice",
    ],
    "banking": [
        "My credit card payment was declined",
        "How do I transfer money abroad",
        "The cash machine charged a fee",
        "Please close our savings account",
        "What is the interest on this loan",
    ],
}
TEXTS = [text for texts in TOPICS.values() for text in texts]


def shapes(folder, count, sides):
    """Discs and crosses in any colour, size and place, which pixels cannot tell apart."""
    rng = np.random.default_rng(0)
    for name in ("disc", "cross"):
        (folder / name).mkdir(parents=True)
        for at in range(count):
            side = sides[at % len(sides)]
            ground, ink = (tuple(rng.integers(low, low + 100, 3).tolist()) for low in (155, 0))
            picture, across = Image.new("RGB", (side, side), ground), side // rng.uniform(2, 3)
            left, top = rng.uniform(0.1 * side, 0.9 * side - across, 2)
            right, bottom, draw = left + across, top + across, ImageDraw.Draw(picture)
            if name == "disc":
                draw.ellipse((left, top, right, bottom), ink)
            else:
                draw.line((left, top, right, bottom), ink, side // 12)
                draw.line((left, bottom, right, top), ink, side // 12)
            picture.save(folder / name / f"{at}.png")
    return folder


def test_texts_are_classified_by_their_meaning():
    frame = pd.DataFrame({"text": TEXTS, "topic": np.repeat(list(TOPICS), 5)})
    embedded, words = (
        mlrun.evaluate(frame, "logistic", filters=[each], folds=5).summary["accuracy"]
        for each in ("embed", "bag-of-words")
    )
    assert words < 0.7 < 0.9 < embedded


def test_a_texts_vector_does_not_depend_on_the_others(tmp_path, monkeypatch):
    together = filtered("embed", task_of({"text": [*TEXTS, "long " * 5000]})).values
    monkeypatch.setenv("MLRUN_CACHE", str(tmp_path / "empty"))
    assert_array_equal(filtered("embed", task_of({"text": TEXTS[7:8]})).values[0], together[7])


def test_the_8_bit_network_agrees_with_the_original_under_torch():
    task = task_of({"text": TEXTS})
    original = filtered("embed --model sentence-transformers/all-MiniLM-L6-v2", task).values
    assert_allclose((filtered("embed", task).values * original).sum(axis=1), 1, atol=0.03)


def test_text_needs_no_torch(process, tmp_path):
    pd.DataFrame({"text": TEXTS, "topic": np.repeat(list(TOPICS), 5)}).to_csv(tmp_path / "t.csv")
    arguments = ("evaluate", "t.csv", "--filter", "embed", "--learner", "knn", "--folds", 3)
    report, imports = process(*arguments, python=("-X", "importtime")).communicate()
    assert "Correctly Classified" in report
    assert " onnxruntime\n" in imports
    assert " torch\n" not in imports


@pytest.mark.parametrize("sides", [(64,), (64, 300)], ids=["small", "mixed"])
def test_pictures_are_classified_by_their_shape(tmp_path, sides):
    folder = shapes(tmp_path / "shapes", 15, sides)
    embedded, pixels = (
        mlrun.evaluate(folder, "logistic", filters=[each], folds=5).summary["accuracy"]
        for each in ("embed", "pixels")
    )
    assert pixels < 0.8 < 0.95 < embedded


def test_a_saved_model_names_its_revision_and_predicts_a_folder(tmp_path, cli):
    folder = shapes(tmp_path / "shapes", 5, (64,))
    cli("train", folder, "--filter", "embed", "--learner", "knn", "-o", "m.model")
    assert "facebook/dinov2-small (revision " in cli("show", "m.model").stdout
    assert set(mlrun.predict("m.model", folder / "disc")["predicted"]) == {"disc"}
