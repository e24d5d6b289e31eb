"""Loading LightGBM, and reading the trees out of its text format."""

import builtins
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

import numpy as np

from mlrun.learners.boosting.boosted_trees import BoostedTrees
from mlrun.support.errors import MlrunError

_COPY = "mlrun_lightgbm"
_UNWANTED = ("sklearn", "pandas")
_IMPORTING = threading.Lock()
_OPENMP_REMEDIES = {
    "darwin": "run `brew install libomp`",
    "win32": "install Microsoft's Visual C++ Redistributable",
}

# The bits of a test's `decision_type`.
_MISSING_GOES_LEFT, _SAW_MISSING = 2, 8


def lightgbm() -> Any:
    """The module with LightGBM's `Dataset` and `Booster`.

    `import lightgbm` spends over a second on scikit-learn and pandas, and hiding those from it
    would cripple it for the rest of the process. So we load a copy under another name, and hide
    them from that copy alone.
    """
    with _IMPORTING, _explaining_missing_openmp():
        if _COPY not in sys.modules and "lightgbm" not in sys.modules:
            package = sys.modules[_COPY] = ModuleType(_COPY)
            package.__path__ = _spec("lightgbm").submodule_search_locations
            spec = _spec(f"{_COPY}.compat")
            compat = sys.modules[spec.name] = module_from_spec(spec)
            vars(compat)["__builtins__"] = vars(builtins) | {"__import__": _import_unless_unwanted}
            spec.loader.exec_module(compat)
        return import_module(f"{_COPY}.basic" if _COPY in sys.modules else "lightgbm")


@contextmanager
def _explaining_missing_openmp() -> Iterator[None]:
    """LightGBM's wheels leave OpenMP to the system, and macOS comes without it."""
    try:
        yield
    except OSError as error:
        remedy = _OPENMP_REMEDIES.get(sys.platform, "install libgomp (on Debian, libgomp1)")
        raise MlrunError(
            f"LightGBM cannot be loaded: {error}",
            f"It needs the OpenMP library, so {remedy}. Or name a --learner such as random-forest.",
        ) from None


def _spec(name: str) -> Any:
    if (spec := find_spec(name)) is None:
        raise ModuleNotFoundError(f"No module named '{name}'")
    return spec


def _import_unless_unwanted(name: str, *arguments: Any) -> ModuleType:
    if name.partition(".")[0] in _UNWANTED:
        raise ImportError(name)
    return builtins.__import__(name, *arguments)


def read_trees(text: str, scores: int, is_nominal: np.ndarray) -> BoostedTrees:
    """The trees of `Booster.model_to_string`. There a tree numbers its tests from 0 and its leaves
    from -1 down; here its leaves follow its tests."""

    def numbers(key: str, dtype: type = np.int32) -> np.ndarray:
        return np.fromstring(" ".join(re.findall(rf"\n{key}=(.+)", text)), dtype, sep=" ")

    leaf_counts = numbers("num_leaves")
    test_counts, sizes = leaf_counts - 1, 2 * leaf_counts - 1
    roots, count = sizes.cumsum() - sizes, sizes.sum()
    is_test = np.arange(count) < (roots + test_counts).repeat(sizes)

    def by_node(of_tests: np.ndarray, of_leaves: Any) -> np.ndarray:
        merged = np.empty((count, *of_tests.shape[1:]), of_tests.dtype)
        merged[is_test], merged[~is_test] = of_tests, of_leaves
        return merged

    def nodes(children: np.ndarray) -> np.ndarray:
        within = np.where(children < 0, test_counts.repeat(test_counts) + ~children, children)
        return roots.repeat(test_counts) + within

    columns, thresholds = numbers("split_feature"), numbers("threshold", np.float64)
    left, right = nodes(numbers("left_child")), nodes(numbers("right_child"))
    covers = by_node(numbers("internal_count"), numbers("leaf_count"))
    kinds, tests_labels = numbers("decision_type"), is_nominal[columns]
    # Where training had no gap, LightGBM would read one as 0. The larger branch is a better guess.
    goes_left = np.where(
        kinds & _SAW_MISSING, kinds & _MISSING_GOES_LEFT, covers[left] >= covers[right]
    )
    missing = np.where((goes_left > 0) & ~tests_labels, left, right)
    set_counts = numbers("num_cat")
    thresholds += tests_labels * (set_counts.cumsum() - set_counts).repeat(test_counts)
    # Each tree's boundaries start again at 0, and no set is empty.
    set_sizes = np.diff(numbers("cat_boundaries"))
    return BoostedTrees(
        roots.reshape(-1, scores).astype(np.int32),
        by_node(columns, -1),
        by_node(thresholds, numbers("leaf_value", np.float64)),
        by_node(np.column_stack([left, right, missing]).astype(np.int32), 0),
        covers,
        is_nominal,
        np.append(0, set_sizes[set_sizes > 0].cumsum()).astype(np.int32),
        numbers("cat_threshold", np.uint32),
    )
