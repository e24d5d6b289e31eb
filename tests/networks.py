"""A tiny text network and small pictures, made on the spot."""

import numpy as np
from PIL import Image

WORDS = ["[UNK]", "the", "corn", "wheat", "oil", "price", "rose", "fell"]


def word_vectors(seed=0):
    return np.random.default_rng(seed).normal(size=(len(WORDS), 6)).astype(np.float32)


def text_network(folder, seed=0):
    """Each token's state is its row of `word_vectors` less the largest number in the whole batch,
    so that, as in an 8-bit network, texts that are run together would change each other."""
    from onnx import TensorProto, helper, numpy_helper, save
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["vectors", "input_ids"], ["rows"]),
            helper.make_node("ReduceMax", ["rows"], ["largest"]),
            helper.make_node("Sub", ["rows", "largest"], ["states"]),
        ],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "tokens", 6])],
        [numpy_helper.from_array(word_vectors(seed), "vectors")],
    )
    opsets = [helper.make_opsetid("", 13)]
    save(helper.make_model(graph, opset_imports=opsets, ir_version=8), folder / "model.onnx")
    return folder


def save_picture(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.asarray(pixels)
    Image.fromarray(pixels if pixels.dtype == np.uint16 else pixels.astype(np.uint8)).save(
        path, **options
    )
    return path


def stripes(folder, count=12, side=8, seed=0):
    """Noisy stripes, in the class folders `across` and `down`."""
    rng = np.random.default_rng(seed)
    down = np.tile(np.arange(side) * 8 // side % 2 * 150, (side, 1))
    for name, pattern in (("across", down.T), ("down", down)):
        for at in range(count):
            save_picture(folder / name / f"{at:02}.png", pattern + rng.integers(0, 100, down.shape))
    return folder
