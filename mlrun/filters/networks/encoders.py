"""Running a network on one text or picture.

Items pass through it one at a time, each on one thread. An 8-bit network scales its numbers by
the whole batch, so a vector would depend on its neighbours; and on a CPU, batches gain little.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlrun.data.pictures import open_picture, squared
from mlrun.filters.networks.network import SAFETENSORS, NetworkFiles
from mlrun.support.errors import MlrunError

Encoder = Callable[[str], np.ndarray]
"""From a text, or a picture's path, to its vector."""

_USUAL_TOKENS = 256
_MOST_CHARACTERS_PER_TOKEN = 100
_SMALL_SIDE = 112
_LEAST_DECODED_SIDE = 512


def text_encoder(files: NetworkFiles) -> Encoder:
    from tokenizers import Tokenizer

    longest = files.settings("sentence_bert_config.json").get("max_seq_length") or min(
        files.settings("tokenizer_config.json").get("model_max_length", _USUAL_TOKENS),
        _USUAL_TOKENS,
    )
    tokenizer = Tokenizer.from_file(str(files.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(longest)
    run = _torch_tokens(files) if files.weights == SAFETENSORS else _onnx_tokens(files)
    pooling, pooled = files.settings("1_Pooling/config.json"), slice(None)
    if pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls":
        pooled = slice(1)
    elif pooling.get("pooling_mode_lasttoken") or pooling.get("pooling_mode") == "lasttoken":
        pooled = slice(-1, None)

    def encode(text: str) -> np.ndarray:
        start = text[: longest * _MOST_CHARACTERS_PER_TOKEN].encode(errors="replace").decode()
        tokens = np.array([tokenizer.encode(start).ids or [0]], np.int64)
        return np.atleast_2d(run(tokens)[0])[pooled].mean(axis=0)

    return encode


def picture_encoder(files: NetworkFiles, size: int | None) -> Encoder:
    import torch
    from transformers import AutoImageProcessor

    model, has_pooler = _torch_model(files)
    model = getattr(model, "vision_model", model)  # of a network for both pictures and captions
    processor = AutoImageProcessor.from_pretrained(
        files.folder, backend="pil", trust_remote_code=False, local_files_only=True
    )
    is_dino = model.config.model_type.startswith("dinov2")

    def encode(path: str) -> np.ndarray:
        picture = open_picture(path, max(size or 0, _LEAST_DECODED_SIDE))
        # DINOv2 takes any size. Enlarging a thumbnail further would take four times as long.
        is_small = is_dino and max(picture.size) <= _SMALL_SIDE
        sizing = {}
        if size or is_small:
            picture = squared(picture, size or _SMALL_SIDE)
            sizing = {"do_resize": False, "do_center_crop": False}
        pixels = processor(picture, return_tensors="pt", **sizing)["pixel_values"]
        with torch.inference_mode():
            output = model(pixel_values=pixels, output_hidden_states=is_dino)
            parts = [output.pooler_output if has_pooler else output.last_hidden_state[:, 0]]
            if is_dino:
                # The patches of an earlier layer keep shapes and textures that the summary drops.
                earlier = output.hidden_states[2 * len(output.hidden_states) // 3]
                parts.append(model.layernorm(earlier)[:, 1:].mean(1))
            return torch.cat([part.flatten() / part.norm() for part in parts]).numpy()

    return encode


def _onnx_tokens(files: NetworkFiles) -> Callable[[np.ndarray], np.ndarray]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(
        files.folder / files.weights, options, ["CPUExecutionProvider"]
    )
    wanted, first = [each.name for each in session.get_inputs()], [session.get_outputs()[0].name]

    def run(tokens: np.ndarray) -> np.ndarray:
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        return session.run(first, {name: inputs[name] for name in wanted})[0]

    return run


def _torch_tokens(files: NetworkFiles) -> Callable[[np.ndarray], np.ndarray]:
    import torch

    model, _ = _torch_model(files)

    def run(tokens: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            return model(input_ids=torch.from_numpy(tokens)).last_hidden_state.numpy()

    return run


def _torch_model(files: NetworkFiles) -> tuple[Any, bool]:
    """With whether its pooling layer is trained. Transformers fills absent weights at random."""
    import torch
    from transformers import AutoModel
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(1)
    model, loading = AutoModel.from_pretrained(
        files.folder,
        use_safetensors=True,
        trust_remote_code=False,
        local_files_only=True,
        dtype=torch.float32,
        output_loading_info=True,
    )
    if absent := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise MlrunError(f"its {SAFETENSORS} lacks weights such as {absent[0]}.")
    return model.eval(), not loading["missing_keys"]
