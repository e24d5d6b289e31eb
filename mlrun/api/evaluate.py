"""`mlrun.evaluate`."""

from typing import TYPE_CHECKING, Any

from mlrun.api.outputs import Outputs
from mlrun.api.plan import Plan
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.reports.evaluation import EvaluationReport
from mlrun.reports.previous import read_previous
from mlrun.spec.registry import Spec
from mlrun.support.files import PathLike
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
    outputs = Outputs(data, learner, model, previous, settings, rows=predictions, html=html)
    earlier = None if previous is None else read_previous(previous)
    given = Settings(settings)
    learner = learner_unless_model(learner, model)
    if model is None:
        plan = Plan(given)
        outputs.protect(plan.test)
        own = given.take_rest()
        built = with_costs(Settings(own).take_learner(learner), plan.costs)
        typed = {"learner": built} | {k: v for k, v in settings.items() if k not in own}
        with using_jobs(plan.run.jobs):
            setup = plan.setup(data, [built])
            if earlier:
                earlier.check_class(setup.problem.task)
            evaluation = setup.evaluate(built)
            unseen = measure_unseen_values(evaluation)
    else:
        from mlrun.api.saved_models import evaluate_trained

        evaluation, unseen = evaluate_trained(model, data, given), None
        typed = {"model": model, **settings}
        if earlier:
            earlier.check_class(evaluation.setup.problem.task)
    report = EvaluationReport(evaluation, show_model, unseen, earlier)
    outputs.write(report)
    typed |= {"predictions": predictions, "previous": previous, "show_model": show_model}
    outputs.write_page(report, "evaluate", [data], typed)
    return report
