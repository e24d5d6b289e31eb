"""`mlrun.explain`."""

from dataclasses import replace
from typing import Any

from mlrun.analysis.importance import check_width, permutation_importance
from mlrun.analysis.options import ExplainOptions, require_plain
from mlrun.analysis.rows import (
    DescribedModel,
    find_row,
    model_without_row,
    tree_within,
    worst_mistakes,
)
from mlrun.api.outputs import Outputs
from mlrun.api.plan import Plan
from mlrun.api.saved_models import ModelSource, check_rest_for, evaluate_trained, trained_model
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.data.load import read_as
from mlrun.data.matching import MatchedRows, match_rows
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.stated import stated_by
from mlrun.data.task import Task
from mlrun.reports.explanation import Explanation, saved_model_remark
from mlrun.reports.model import ModelReport
from mlrun.reports.row_explanation import RowExplanation
from mlrun.saving.trained import damage_reported
from mlrun.spec.component import configure
from mlrun.spec.options import options_of
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_not_a_table, write_text
from mlrun.support.progress import tracked
from mlrun.support.threads import using_jobs
from mlrun.validation.costs import with_costs
from mlrun.validation.evaluation import Evaluation
from mlrun.validation.learner import Learner, Model, fit_model
from mlrun.validation.metrics import check_judges, judging_metric
from mlrun.validation.resampling import resample
from mlrun.validation.run_options import RunOptions

_OF_IMPORTANCE = ("metric", "shuffles", "sample", "plot")


def explain(
    data: Any,
    learner: Spec | None = None,
    *,
    model: ModelSource | None = None,
    plot: PathLike | None = None,
    dot: PathLike | None = None,
    **settings: Any,
) -> Explanation | RowExplanation:
    """Which attributes a learner relies on and where it errs; or, with `row=`, why one row gets
    its prediction. `dot` is a file for the tree of all rows, in Graphviz's language.

    The settings are the command's options and the learner's own. With `model` in place of a
    learner, a trained model is explained.
    """
    check_not_a_table(dot)
    outputs = Outputs(data, learner, model, settings, plot=plot, others=[dot])
    given = Settings(settings)
    options = _take_options(given, plot)
    learner = learner_unless_model(learner, model)
    if model is None:
        plan = Plan(given)
        require_plain(plan.scheme, "an explanation")
        outputs.protect(plan.test)
        report, tree = _of_learner(data, learner, plan, given, options, dot is not None)
    else:
        report, tree = _of_trained(data, model, given, options, dot is not None)
    outputs.write(report)
    if dot is not None:
        write_text(dot, [tree.rstrip("\n"), "\n"])
    return report


def _take_options(given: Settings, plot: PathLike | None) -> ExplainOptions:
    named = given.take_named(*options_of(ExplainOptions))
    options = configure(ExplainOptions, named)
    names = [*named] if plot is None else [*named, "plot"]
    if chosen := next((name for name in names if name in ("row", "row-id")), None):
        idle = [name for name in names if name not in (chosen, "top")]
    else:
        chosen = "only mistakes"
        idle = [name for name in names if name in _OF_IMPORTANCE and options.only == "mistakes"]
    if idle:
        raise MlrunError(f"--{idle[0]} does not apply with --{chosen}.", "Leave one of them out.")
    check_judges(options.metric)
    return options


def _of_learner(
    data: Any, spec: Spec, plan: Plan, given: Settings, options: ExplainOptions, wants_tree: bool
) -> tuple[Explanation | RowExplanation, str]:
    learner = with_costs(given.take_learner(spec), plan.costs)
    with using_jobs(plan.run.jobs):
        setup = plan.setup(data, [learner])
        tested, task = setup.tested, setup.tested.task
        tree = tree_within(fit_model(learner, setup.problem.task, setup.seed)) if wants_tree else ""
        if options.of_one_row:
            rows = MatchedRows(
                tested.dataset, task.features, task.target, task.outcomes, tested.ids
            )
            row = find_row(options.row, options.row_id, rows.ids, len(task))
            explained = model_without_row(learner, setup, row)
            return _of_row(learner, explained, rows, row, options), tree
        if options.only == "mistakes":
            return _of_whole(setup.evaluate(learner), [], options), tree
        check_width(task.features)
        judging_metric(options.metric, task.kind)
        fitted = resample(learner, setup.splits(), keep_models=True)
        runs = list(tracked(fitted, setup.scheme.split_count(setup.problem.task), "folds"))
        models = [run.model for run in runs if run.model]
        return _of_whole(setup.scored(learner, runs), models, options), tree


def _of_trained(
    data: Any, source: ModelSource, given: Settings, options: ExplainOptions, wants_tree: bool
) -> tuple[Explanation | RowExplanation, str]:
    trained, run = trained_model(source), given.take(RunOptions)
    with damage_reported(trained.origin):
        tree = tree_within(trained) if wants_tree else ""
    with using_jobs(run.jobs):
        if not options.of_one_row:
            evaluation = evaluate_trained(ModelReport(trained, None), data, given)
            evaluation = replace(evaluation, setup=replace(evaluation.setup, seed=run.seed))
            if options.only != "mistakes":
                check_width(evaluation.setup.tested.task.features)
            return _of_whole(evaluation, [trained], options, saved=True), tree
        reading = given.take(ReadOptions)
        check_rest_for(trained, given)
        rows = match_rows(read_as(data, stated_by(reading, trained.schema)), trained.schema)
        row = find_row(options.row, options.row_id, rows.ids, len(rows.features))
        seen = rows.outcomes is not None and trained.has_learned(
            Task(rows.features, rows.target, rows.outcomes, rows.dataset.weights)
        )
        explained = DescribedModel(trained, saved_model_remark(seen), trained.background_rows)
        with damage_reported(trained.origin):
            return _of_row(trained.learner, explained, rows, row, options), tree


def _of_whole(
    evaluation: Evaluation, models: list[Model], options: ExplainOptions, saved: bool = False
) -> Explanation:
    importance = mistakes = None
    if options.only != "mistakes":
        metric = judging_metric(options.metric, evaluation.predictions.kind)
        importance = permutation_importance(
            evaluation, models, metric, options.shuffles, options.sample
        )
    if options.only != "importance":
        mistakes = worst_mistakes(evaluation.held_out, options.top)
    return Explanation(evaluation, importance, mistakes, options.top, saved)


def _of_row(
    learner: Learner,
    explained: DescribedModel,
    rows: MatchedRows,
    position: int,
    options: ExplainOptions,
) -> RowExplanation:
    from mlrun.analysis.contributions.reasons import Reasoner

    row, model = rows.features.take([position]), explained.model
    answers, reasoner = model.answer(row), Reasoner(model, explained.background)
    reasons = reasoner.reasons(row, answers, max(reasoner.term_count, 1))
    return RowExplanation(
        learner, explained, rows, position, answers, model.explain(row), reasons, options.top
    )
