"""The vectors of a column's texts or pictures: from the cache, or else from the network."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from time import monotonic

import numpy as np

from mlrun.data.pictures import content_digests
from mlrun.filters.networks.cache import VectorCache
from mlrun.filters.networks.encoders import Encoder, picture_encoder, text_encoder
from mlrun.filters.networks.network import Network, NetworkFiles, gist, require_runtime
from mlrun.support.errors import MlrunError, located
from mlrun.support.memory import require_memory
from mlrun.support.progress import in_front, tracked
from mlrun.support.threads import thread_map, using_whole_budget

_METHOD = 1
"""Part of each key. Raise it when the encoders change what they give."""
_BATCH_SIZES = {"text": 32, "pictures": 4}
_SECONDS_BETWEEN_SAVES = 2


def vectors_of(items: Sequence[str], network: Network, size: int | None) -> np.ndarray:
    """A row of length 1 for each text, or each picture's path."""
    files = network.files()
    if network.input == "pictures":
        contents = content_digests(items)
    else:
        contents = [text.encode(errors="replace") for text in items]
    method = f"{_METHOD} {network.digest} {network.input} {size} ".encode()
    keys = [hashlib.sha256(method + content).digest() for content in contents]
    cache = VectorCache()
    known = cache.get(keys)
    if new := {key: item for key, item in zip(keys, items, strict=True) if key not in known}:
        unsaved, saved_at = {}, monotonic()
        with using_whole_budget(), in_front():
            for key, vector in zip(new, _encoded(list(new.values()), files, size), strict=True):
                known[key] = unsaved[key] = vector
                # Saving as it goes lets an interrupted run go on where it stopped.
                if monotonic() > saved_at + _SECONDS_BETWEEN_SAVES:
                    cache.put(unsaved)
                    unsaved, saved_at = {}, monotonic()
        cache.put(unsaved)
    return np.frombuffer(b"".join(map(known.__getitem__, keys)), "<f4").reshape(len(keys), -1)


def _encoded(items: list[str], files: NetworkFiles, size: int | None) -> Iterator[bytes]:
    input, encoder = files.network.input, _encoder(files, size)

    def encode(batch: list[str]) -> list[bytes]:
        with _faults_reported(files.network):
            vectors = np.array([encoder(item) for item in batch], "<f4")
            if not np.isfinite(vectors).all():
                raise ValueError("it gives numbers that are not finite")
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
        return [vector.tobytes() for vector in vectors]

    step = _BATCH_SIZES[input]
    first = encode(items[:1])
    require_memory(4 * len(first[0]) * len(items), f"embedding {len(items):,} rows")
    batches = (items[start : start + step] for start in range(1, len(items), step))
    vectors = chain(first, chain.from_iterable(thread_map(encode, batches)))
    return tracked(vectors, len(items), f"embedding {input}")


@lru_cache(maxsize=2)
def _encoder(files: NetworkFiles, size: int | None) -> Encoder:
    network = files.network
    with _faults_reported(network):
        require_runtime(files.weights)
        return text_encoder(files) if network.input == "text" else picture_encoder(files, size)


@contextmanager
def _faults_reported(network: Network) -> Iterator[None]:
    """The libraries refuse a damaged or unsuitable network with errors of many types."""
    with located(network.name):
        try:
            yield
        except (MlrunError, MemoryError):
            raise
        except Exception as error:
            raise MlrunError(
                f"this network cannot embed {network.input} ({gist(error)}).",
                "Its files may be damaged, or it needs code of its own, which is never run.",
            ) from error
