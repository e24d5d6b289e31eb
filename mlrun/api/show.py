"""`mlrun.show`."""

from mlrun.api.saved_models import ModelSource, trained_model
from mlrun.reports.model import ModelReport


def show(model: ModelSource, *, show_model: bool = True) -> ModelReport:
    """A saved model with its spec, schema, size and training time."""
    file = model.file if isinstance(model, ModelReport) else model
    return ModelReport(trained_model(model), file, show_model)
