"""A command-line experiment runner in the Weka style. Each command is a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlrun.support.errors import MlrunError
from mlrun.support.version import VERSION as __version__

if TYPE_CHECKING:
    from mlrun.api.associate import associate
    from mlrun.api.cluster import cluster
    from mlrun.api.compare import compare
    from mlrun.api.convert import convert
    from mlrun.api.curve import curve
    from mlrun.api.describe import describe
    from mlrun.api.evaluate import evaluate
    from mlrun.api.experiment import experiment
    from mlrun.api.explain import explain
    from mlrun.api.load import load
    from mlrun.api.load_model import load_model
    from mlrun.api.outliers import outliers
    from mlrun.api.predict import predict
    from mlrun.api.project import project
    from mlrun.api.rank import rank
    from mlrun.api.recommend import recommend
    from mlrun.api.results import results
    from mlrun.api.show import show
    from mlrun.api.train import train
    from mlrun.data.dataset import Dataset

__all__ = [
    "Dataset",
    "MlrunError",
    "__version__",
    "associate",
    "cluster",
    "compare",
    "convert",
    "curve",
    "describe",
    "evaluate",
    "experiment",
    "explain",
    "load",
    "load_model",
    "outliers",
    "predict",
    "project",
    "rank",
    "recommend",
    "results",
    "show",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line pays only for what runs."""
    if name == "sklearn":  # not in __all__, as it needs an extra
        return import_module("mlrun.sklearn")
    if name not in __all__:
        raise AttributeError(f"module 'mlrun' has no attribute '{name}'")
    module = "mlrun.data.dataset" if name == "Dataset" else f"mlrun.api.{name}"
    return getattr(import_module(module), name)


def __dir__() -> list[str]:
    return __all__
