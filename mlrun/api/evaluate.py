"""`mlrun.evaluate`."""

from typing import TYPE_CHECKING, Any

from mlrun.api.settings import Plan, Settings
from mlrun.reports.evaluation import EvaluationReport
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike, check_outputs, write_text
from mlrun.support.threads import using_jobs

if TYPE_CHECKING:
    from mlrun.api.saved_models import ModelSource


def evaluate(
    data: Any,
    learner: Spec | None = None,
    *,
    model: "ModelSource | None" = None,
    predictions: PathLike | None = None,
    show_model: bool = True,
    **settings: Any,
) -> EvaluationReport:
    """Validate a learner on a path, a Dataset or a DataFrame.

    The settings are the command's options, such as `class_="play"`, `validation="holdout"` or
    `filters=["impute"]`, and the learner's own, such as `k=3`. With `model` in place of
    a learner, a trained model is scored on the data.
    """
    inputs = [data, learner, model, settings.get("test"), settings.get("costs")]
    check_outputs([predictions], inputs)
    given = Settings(settings)
    if learner is not None and model is None:
        plan = Plan(given)
        built = given.take_learner(learner)
        with using_jobs(plan.run.jobs):
            evaluation = plan.setup(data, [built]).evaluate(built)
    elif model is not None and learner is None:
        from mlrun.api.saved_models import evaluate_trained

        evaluation = evaluate_trained(model, data, given)
    else:
        raise MlrunError("give either a learner or a model.", "For example: --learner knn")
    if predictions is not None:
        from mlrun.data.writers.csv import csv_pieces
        from mlrun.reports.prediction_table import held_out_columns

        write_text(predictions, csv_pieces(held_out_columns(evaluation)))
    return EvaluationReport(evaluation, show_model)
