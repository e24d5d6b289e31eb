"""Telling whether test data has groups, such as patients, that the training data has too."""

import math
from hashlib import blake2b

import numpy as np

from mlrun.data.columns import folded
from mlrun.data.dataset import Dataset
from mlrun.data.retyping import as_texts, distinct, number_in
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed


def group_hashes(dataset: Dataset, name: str) -> dict[str, int]:
    """Each value in the column of that name, with a hash that a model can keep in its place."""
    if (position := dataset.position_of(name)) is None:
        return {}
    texts = as_texts(dataset.attributes[position], distinct(dataset.table.column(position)))
    return {text: _hash(text) for text in texts}


def stored_hashes(dataset: Dataset, name: str) -> np.ndarray:
    return np.fromiter(group_hashes(dataset, name).values(), np.uint64)


def check_groups_apart(trained: np.ndarray, test: Dataset, name: str, way_out: str) -> None:
    known = set(trained.tolist())
    if shared := sorted(text for text, key in group_hashes(test, name).items() if key in known):
        raise MlrunError(
            f"the training data has some of the same groups of '{name}': {listed(shared, 5)}.",
            f"Take them out of one file, or {way_out} to allow it.",
            test.origin,
        )


def _hash(text: str) -> int:
    """7, 7.0 and 007 are one group, as are P7 and p7. Model files depend on this function."""
    number = number_in(text)
    key = folded(text) if math.isnan(number) or abs(number) >= 2**53 else repr(number)
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest())
