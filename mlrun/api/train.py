"""`mlrun.train`."""

from dataclasses import replace
from time import perf_counter
from typing import Any

from mlrun.api.outputs import check_unused
from mlrun.api.plan import as_trained
from mlrun.api.saved_models import ModelSource, check_rest_for, trained_model
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.api.update import updated
from mlrun.data.background import background_of
from mlrun.data.load import read
from mlrun.data.problem import Problem, pose
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.data.row_hashes import checksum
from mlrun.reports.model import ModelReport
from mlrun.saving.model_file import save_model
from mlrun.saving.trained import TrainedModel
from mlrun.spec.registry import Spec
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_not_a_table
from mlrun.support.threads import using_jobs
from mlrun.validation.baseline import baseline
from mlrun.validation.chronology import latest_time
from mlrun.validation.learner import Learner, Model, fit_model
from mlrun.validation.run_options import RunOptions


def train(
    data: Any,
    learner: Spec | None = None,
    output: PathLike | None = None,
    *,
    update: ModelSource | None = None,
    show_model: bool = True,
    **settings: Any,
) -> ModelReport:
    """Fit a learner on all rows, and save the model if `output` names a file.

    `mlrun.predict` and `mlrun.evaluate(model=...)` take the result, as they take the file.
    With `update` in place of a learner, that model goes on learning from the data.
    """
    check_unused([output], data, learner, update, settings)
    check_not_a_table(output)
    given, spec = Settings(settings), learner_unless_model(learner, update)
    reading, run = given.take(ReadOptions), given.take(RunOptions)
    with using_jobs(run.jobs):
        if update is None:
            roles, built = given.take(Roles), given.take_learner(spec)
            problem = as_trained(pose(read(data, reading, roles), roles), roles)
            trained, dataset = trained_on(problem, built, run.seed), problem.dataset
        else:
            old = trained_model(update)
            check_rest_for(old, given)
            trained, dataset = updated(old, data, reading, run.seed)
    if output is not None:
        save_model(trained, output)
    return ModelReport(trained, output, show_model, dataset)


def trained_on(problem: Problem, learner: Learner, seed: int) -> TrainedModel:
    started = perf_counter()
    model = fit_model(learner, problem.task, seed)
    return packaged(model, learner, problem, seed, perf_counter() - started)


def packaged(
    model: Model, learner: Learner, problem: Problem, seed: int, seconds: float
) -> TrainedModel:
    """The model with what it takes to use it on new rows."""
    trained = TrainedModel(
        learner=learner,
        model=model,
        schema=problem.schema.with_optional(learner.error_columns),
        baseline=baseline(problem.task),
        data_name=problem.dataset.name,
        instances=len(problem.task),
        checksum=checksum(problem.task),
        seed=seed,
        training_seconds=seconds,
        weight=float(problem.task.weights[problem.task.has_class].sum()),
        latest_time=latest_time(problem.task),
        background=background_of(problem.task),
    )
    if problem.group is not None:
        from mlrun.data.checks.groups import stored_hashes

        hashes = stored_hashes(problem.dataset, problem.group)
        trained = replace(trained, group=problem.group, group_hashes=hashes)
    return trained
