"""A pretrained network's files: in a folder, in Hugging Face's cache, or downloaded to it."""

import hashlib
import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from mlrun.filters.networks.cache import cache_folder
from mlrun.support.errors import MlrunError, located
from mlrun.support.extras import require_extra
from mlrun.support.files import as_path, file_errors
from mlrun.support.progress import announce
from mlrun.support.stored import stored
from mlrun.support.text import listed

Input = Literal["text", "pictures"]

SAFETENSORS = "model.safetensors"
_ONNX = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_WEIGHTS = {"text": (*_ONNX, SAFETENSORS), "pictures": (SAFETENSORS,)}
"""In order of preference. Neither format can hold code, as a pickle can."""
_PREPROCESSOR = {"text": "tokenizer.json", "pictures": "preprocessor_config.json"}
_SETTINGS = ("tokenizer_config.json", "sentence_bert_config.json", "1_Pooling/config.json")

_lock = threading.Lock()


@stored("pretrained-network")
@dataclass(frozen=True)
class Network:
    """What a model records of a network."""

    name: str
    """Its name on Hugging Face, or the full path of its folder."""
    input: Input
    revision: str
    """The commit on Hugging Face; empty for a folder."""
    digest: str
    """The SHA-256 of the files that are used."""

    def __str__(self) -> str:
        version = f"revision {self.revision}" if self.revision else f"SHA-256 {self.digest[:16]}"
        return f"{self.name} ({version})"

    def files(self) -> "NetworkFiles":
        found = find_network(self.name, self.input, self.revision or None)
        if found.network.digest != self.digest:
            raise MlrunError(
                f"the model was trained with the network {self}, and {found.folder} holds another.",
                "Put that network's files back, or train the model again.",
            )
        return found


class NetworkFiles(NamedTuple):
    network: Network
    folder: Path
    weights: str

    def settings(self, name: str) -> dict[str, Any]:
        """One of its JSON files; empty if it has no such file."""
        file = self.folder / name
        return json.loads(file.read_bytes()) if file.is_file() else {}


def find_network(name: str, input: Input, revision: str | None) -> NetworkFiles:
    """A folder of that name comes first. Hugging Face is asked only on first use."""
    folder, commit = as_path(name), ""
    with _lock, located(name):
        if folder.is_dir():
            folder = folder.resolve()
            name = str(folder)
        elif re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
            folder = _snapshot(name, input, revision)
            commit = folder.name
        else:
            raise MlrunError(
                "there is no such folder.",
                "Name a network's folder, or one on Hugging Face, as in facebook/dinov2-small.",
            )
        names = _needed_files(input, lambda each: (folder / each).is_file())
        digest = _digest_of(folder, names)
    return NetworkFiles(Network(name, input, commit, digest), folder, names[-1])


def folder_digest(folder: Path) -> str:
    """Of every file there that a network for either input could use."""
    names = (*_PREPROCESSOR.values(), "config.json", *_SETTINGS, *_WEIGHTS["text"])
    return _digest_of(folder, [each for each in names if (folder / each).is_file()])


def require_runtime(weights: str) -> None:
    if weights == SAFETENSORS:
        extra, modules = "pictures", ("torch", "transformers")
    else:
        extra, modules = "text", ("onnxruntime", "tokenizers")
    for module in modules:
        require_extra(extra, module, f"running {weights}")


def _needed_files(input: Input, exists: Callable[[str], bool]) -> list[str]:
    """The weights come last, so that a download which has them is complete."""
    if not exists(_PREPROCESSOR[input]):
        raise MlrunError(
            f"this is no network for {input}: it has no {_PREPROCESSOR[input]}.",
            "Name another with --model, or the columns that it is for with --columns.",
        )
    if not (weights := next(filter(exists, _WEIGHTS[input]), None)):
        raise MlrunError(
            f"this network has none of the files {listed(_WEIGHTS[input])}.",
            "Choose one that has. Pickled weights (.bin, .pt) can run code, so they are not read.",
        )
    others = ("config.json", _PREPROCESSOR[input], *_SETTINGS, f"{weights}_data")
    return [*filter(exists, others), weights]


def _digest_of(folder: Path, names: list[str]) -> str:
    with file_errors(folder, "read"):
        files = (folder / each for each in names)
        return _digest(tuple((file, file.stat().st_mtime_ns) for file in files))


@lru_cache(maxsize=16)
def _digest(files_and_times: tuple[tuple[Path, int], ...]) -> str:
    whole = hashlib.sha256()
    for file, _ in files_and_times:
        with file.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()


@cache
def _snapshot(name: str, input: Input, revision: str | None) -> Path:
    """Other programs leave parts of networks in Hugging Face's cache, so a receipt in our own says
    that all the files are there."""
    with suppress(OSError, ValueError):
        folder, *names = json.loads(_receipt(name, input, revision).read_bytes())
        if all(Path(folder, each).is_file() for each in names):
            return Path(folder)
    require_extra(input, "huggingface_hub", f"embedding {input}")
    from huggingface_hub import try_to_load_from_cache

    try:
        folder, names = _download(name, input, revision)
    except MlrunError:
        raise
    except Exception as error:  # each layer of the client has errors of its own
        for weights in _WEIGHTS[input]:
            if isinstance(file := try_to_load_from_cache(name, weights, revision=revision), str):
                return Path(file.removesuffix(weights))
        raise _unavailable(name, revision, error) from None
    with suppress(OSError):  # without a receipt, the next run only asks again
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        for each in (revision, folder.name):
            _receipt(name, input, each).write_text(json.dumps([str(folder), *names]))
    return folder


def _receipt(name: str, input: Input, revision: str | None) -> Path:
    key = hashlib.sha256(ascii((name, input, revision)).encode()).hexdigest()
    return cache_folder() / f"network-{key[:16]}.json"


def _download(name: str, input: Input, revision: str | None) -> tuple[Path, list[str]]:
    from huggingface_hub import constants, hf_hub_download, model_info

    found = model_info(name, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    names = _needed_files(input, {each.rfilename for each in found.siblings or ()}.__contains__)
    planned = [hf_hub_download(name, each, revision=revision, dry_run=True) for each in names]
    if size := sum(each.file_size or 0 for each in planned if each.will_download):
        require_runtime(names[-1])
        announce(
            f"Downloading the network {name} ({size / 1e6:,.1f} MB) from {constants.ENDPOINT} to "
            f"{constants.HF_HUB_CACHE}."
        )
    files = [hf_hub_download(name, each, revision=revision) for each in names]
    return Path(files[-1].removesuffix(names[-1])), names


def _unavailable(name: str, revision: str | None, error: Exception) -> MlrunError:
    if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
        fault = "there is no such folder, and Hugging Face does not offer this network or revision."
    else:
        fault = f"this network is not on this computer, and cannot be downloaded ({gist(error)})."
    pinned = f" --revision {revision}" if revision else ""
    return MlrunError(
        fault,
        f"To work offline, fetch it elsewhere with: hf download {name}{pinned} --local-dir {name}\n"
        "  Copy that folder here under the same name, or name it: --filter 'embed --model FOLDER'",
    )


def gist(error: Exception) -> str:
    """The start of a library's message."""
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__
