"""`mlrun.evaluate`."""

from typing import Any

from mlrun.api.settings import Plan, Settings
from mlrun.reports.evaluation import EvaluationReport
from mlrun.spec.registry import Spec
from mlrun.support.files import PathLike, check_outputs, write_text
from mlrun.support.threads import using_jobs


def evaluate(
    data: Any,
    learner: Spec,
    *,
    predictions: PathLike | None = None,
    show_model: bool = True,
    **settings: Any,
) -> EvaluationReport:
    """Validate a learner on a path, a Dataset or a DataFrame.

    The settings are the command's options, such as `class_="play"`, `validation="holdout"` or
    `filters=["impute"]`, and the learner's own, such as `k=3`.
    """
    given = Settings(settings)
    plan = Plan(given)
    built = given.take_learner(learner)
    check_outputs([predictions], [data, learner, *plan.inputs])
    with using_jobs(plan.run.jobs):
        evaluation = plan.setup(data, [built]).evaluate(built)
    if predictions is not None:
        from mlrun.data.writers.csv import csv_pieces
        from mlrun.reports.prediction_table import held_out_columns

        write_text(predictions, csv_pieces(held_out_columns(evaluation)))
    return EvaluationReport(evaluation, show_model)
