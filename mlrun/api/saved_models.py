"""What the functions that take a trained model share."""

from typing import Any

from mlrun.api.plan import costs_for
from mlrun.api.settings import ALREADY_TRAINED, Settings
from mlrun.data.checks.groups import check_groups_apart
from mlrun.data.columns import folded, pick_columns
from mlrun.data.problem import pose_by_schema
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.reports.model import ModelReport
from mlrun.saving.model_file import load_model
from mlrun.saving.trained import TrainedModel
from mlrun.spec.component import configure
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.threads import using_jobs
from mlrun.validation.chronology import follows
from mlrun.validation.evaluation import Evaluation, Setup
from mlrun.validation.resampling import score_model
from mlrun.validation.run_options import RunOptions
from mlrun.validation.schemes import SuppliedTest, Training

ModelSource = PathLike | ModelReport
"""A model file, or what `mlrun.train` or `mlrun.load_model` returned."""


def trained_model(source: ModelSource) -> TrainedModel:
    return source.trained if isinstance(source, ModelReport) else load_model(source)


def check_rest_for(trained: TrainedModel, given: Settings) -> None:
    """Once all other settings are taken: `--class` may be repeated, but not changed."""
    if (named := given.take_value("class")) not in (None, trained.schema.target.name):
        raise MlrunError(f"the model predicts '{trained.schema.target.name}', not '{named}'.")
    given.refuse_rest(ALREADY_TRAINED)


def evaluate_trained(source: ModelSource, data: Any, given: Settings) -> Evaluation:
    reading, run, costs = given.take(ReadOptions), given.take(RunOptions), given.take_value("costs")
    trained = trained_model(source)
    ignored = configure(Roles, given.take_named("ignore")).ignore if trained.group else ()
    check_rest_for(trained, given)
    with using_jobs(run.jobs):
        problem = pose_by_schema(data, trained.schema, reading)
        result = score_model(trained, problem.task, trained.baseline)
    seen = trained.has_learned(problem.task)
    columns = problem.dataset.attributes
    named = (columns[at].name for at in pick_columns(columns, ignored))
    if any(folded(name) != folded(trained.group) for name in named):
        raise MlrunError(f"with this model, --ignore takes only its groups, '{trained.group}'.")
    if trained.group and follows(problem.task, trained.latest_time):
        problem = problem._replace(group=trained.group)  # the report says that they may be known
    elif trained.group and not (seen or ignored):
        way_out = f"add --ignore '{trained.group}'"
        check_groups_apart(trained.group_hashes, problem.dataset, trained.group, way_out)
    scheme = Training() if seen else SuppliedTest(test=problem.dataset.origin)
    costs = costs_for(costs, [trained.learner], problem)
    setup = Setup(problem, scheme, trained.seed, costs=costs, trained_until=trained.latest_time)
    return setup.scored(
        trained.learner, [result._replace(training_seconds=trained.training_seconds)]
    )
