"""`mlrun.show`."""

from mlrun.reports.model import ModelReport
from mlrun.saving.model_file import load_model
from mlrun.support.files import PathLike


def show(model: PathLike, *, show_model: bool = True) -> ModelReport:
    """A saved model with its spec, schema, size and training time."""
    return ModelReport(load_model(model), model, show_model)
