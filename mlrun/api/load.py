"""`mlrun.load`."""

from typing import Any

from mlrun.api.settings import Settings
from mlrun.data import load as loading
from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions


def load(data: Any, **settings: Any) -> Dataset:
    """Read a file, a folder of texts or a DataFrame. The settings are the reading options."""
    given = Settings(settings)
    options = given.take(ReadOptions)
    given.refuse_rest()
    return loading.load(data, options)
