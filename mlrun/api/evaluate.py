"""`mlrun.evaluate`."""

from typing import TYPE_CHECKING, Any

from mlrun.api.pages import check_page, save_page
from mlrun.api.plan import Plan
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.reports.evaluation import EvaluationReport
from mlrun.reports.previous import read_previous
from mlrun.spec.registry import Spec
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_csv_name, check_outputs
from mlrun.support.threads import using_jobs
from mlrun.validation.costs import with_costs
from mlrun.validation.unseen_values import measure_unseen_values

if TYPE_CHECKING:
    from mlrun.api.saved_models import ModelSource


def evaluate(
    data: Any,
    learner: Spec | None = None,
    *,
    model: "ModelSource | None" = None,
    predictions: PathLike | None = None,
    html: PathLike | None = None,
    previous: PathLike | None = None,
    show_model: bool = True,
    **settings: Any,
) -> EvaluationReport:
    """Validate a learner on a path, a Dataset or a DataFrame.

    The settings are the command's options, such as `class_="play"`, `validation="holdout"` or
    `filters=["impute"]`, and the learner's own, such as `k=3`. With `model` in place of
    a learner, a trained model is scored on the data. `html` is a file for the report as a page,
    and `previous` an earlier run's JSON report to show beside it.
    """
    inputs = [data, learner, model, previous, settings.get("test"), settings.get("costs")]
    check_outputs([predictions, html], inputs)
    check_page(html)
    check_csv_name(predictions)
    earlier = None if previous is None else read_previous(previous)
    given = Settings(settings)
    learner = learner_unless_model(learner, model)
    if model is None:
        plan = Plan(given)
        own = given.take_rest()
        built = with_costs(Settings(own).take_learner(learner), plan.costs)
        typed = {"learner": built} | {k: v for k, v in settings.items() if k not in own}
        with using_jobs(plan.run.jobs):
            evaluation = plan.setup(data, [built]).evaluate(built)
            unseen = measure_unseen_values(evaluation)
    else:
        from mlrun.api.saved_models import evaluate_trained

        evaluation, unseen = evaluate_trained(model, data, given), None
        typed = {"model": model, **settings}
    if predictions is not None:
        from mlrun.reports.prediction_table import save_held_out

        save_held_out(predictions, evaluation)
    report = EvaluationReport(evaluation, show_model, unseen, earlier)
    typed |= {"predictions": predictions, "previous": previous, "show_model": show_model}
    save_page(html, report, "evaluate", [data], typed)
    return report
