"""`mlrun.curve`."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.analysis.bias_variance import decompose
from mlrun.analysis.class_curves import class_curves, commonest_classes, rarest_class
from mlrun.analysis.curve import Curve
from mlrun.analysis.fit_curves import learning_curve, validation_curve
from mlrun.analysis.options import CURVE_KINDS, REPEAT_ADVICE, CurveOptions, require_plain
from mlrun.analysis.variation import VARY_ADVICE, Variation, read_variation
from mlrun.api.outputs import Outputs
from mlrun.api.plan import Plan
from mlrun.api.saved_models import ModelSource, evaluate_trained
from mlrun.api.settings import Settings, learner_unless_model
from mlrun.data.columns import pick_column
from mlrun.data.problem import Problem
from mlrun.data.retyping import as_numeric
from mlrun.data.task import Task
from mlrun.experiments.entrants import named_learners
from mlrun.reports.curve import CurveReport
from mlrun.spec.component import configure
from mlrun.spec.options import options_of
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.files import PathLike
from mlrun.support.text import listed
from mlrun.support.threads import using_jobs
from mlrun.validation.costs import class_code, with_costs
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.metrics import Metric, check_judges, judging_metric
from mlrun.validation.nesting import behind_shorthands
from mlrun.validation.scheme import Scheme
from mlrun.validation.shorthands import WRAPPERS

MOST_LEARNERS = 28


def curve(
    kind: str,
    data: Any,
    learner: Any = None,
    *,
    model: ModelSource | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> CurveReport:
    """A curve of a learner, or of a list of them, on a path, a Dataset or a DataFrame.

    `kind` is roc, pr, threshold, calibration, learning, validation or bias-variance. The settings
    are the command's options, such as `vary={"k": [1, 3, 5]}` or `folds=5`, and the learners' own.
    With `model` in place of a learner, the first four kinds are of a trained model.
    """
    given = Settings(settings)
    options = _take_options(kind, given)
    outputs = Outputs(data, learner, model, settings, plot=plot)
    learner = learner_unless_model(learner, model)
    if model is None:
        plan = Plan(given, "bootstrap" if kind == "bias-variance" else "cv")
        _check_scheme(kind, plan.scheme)
        outputs.protect(plan.test)
        report = _of_learners(kind, data, learner, plan, given, options)
    else:
        report = _of_trained(kind, data, model, given, options)
    outputs.write(report)
    return report


def _take_options(kind: str, given: Settings) -> CurveOptions:
    if not isinstance(kind, str):
        raise MlrunError("the kind of curve comes first.", "For example: curve('roc', data, 'J48')")
    if kind not in CURVE_KINDS:
        raise MlrunError(
            f"there is no curve '{kind}'.{did_you_mean(kind, CURVE_KINDS)}",
            f"Choose from: {listed(CURVE_KINDS)}.",
        )
    named = given.take_named(*options_of(CurveOptions))
    for name in named:
        if name not in CURVE_KINDS[kind]:
            owners = listed(other for other, own in CURVE_KINDS.items() if name in own)
            raise MlrunError(
                f"--{name} does not apply to a {kind} curve.", f"It belongs to: {owners}."
            )
    options = configure(CurveOptions, named)
    check_judges(options.metric)
    return options


def _check_scheme(kind: str, scheme: Scheme) -> None:
    if kind == "bias-variance" and getattr(scheme, "repeats", getattr(scheme, "samples", 1)) < 2:
        raise MlrunError("bias and variance need several predictions for each row.", REPEAT_ADVICE)
    if kind in ("learning", "validation"):
        require_plain(scheme, f"a {kind} curve")


def _of_learners(
    kind: str, data: Any, specs: Any, plan: Plan, given: Settings, options: CurveOptions
) -> CurveReport:
    learners = {k: with_costs(v, plan.costs) for k, v in _take_learners(specs, given).items()}
    if kind == "validation" and options.vary is None:
        raise MlrunError("a validation curve needs an option to vary.", VARY_ADVICE)
    varied = None if options.vary is None else read_variation(options.vary)
    if varied:
        for each in learners.values():
            varied.variants(each)  # a wrong option or value fails before the data is read
    if options.truth is not None:
        plan.roles = replace(plan.roles, ignore=(*plan.roles.ignore, options.truth))

    with using_jobs(plan.run.jobs):
        setup = plan.setup(data, list(learners.values()))
        scored = "metric" in CURVE_KINDS[kind]
        metric = judging_metric(options.metric, setup.problem.task.kind) if scored else None
        curves = [
            each._replace(learner=name)
            for name, built in learners.items()
            for each in _curves(kind, built, setup, options, metric, varied)
        ]
    return CurveReport(kind, setup, learners, curves, metric, varied.option if varied else "")


def _of_trained(
    kind: str, data: Any, model: ModelSource, given: Settings, options: CurveOptions
) -> CurveReport:
    if "positive" not in CURVE_KINDS[kind]:
        raise MlrunError(
            f"a {kind} curve trains many models, so it cannot use a saved one.", "Give --learner."
        )
    evaluation = evaluate_trained(model, data, given)
    name = behind_shorthands(evaluation.learner).typed_name
    codes = _class_codes(kind, evaluation.setup.tested.task, options)
    curves = [c._replace(learner=name) for c in class_curves(kind, evaluation, codes, options.bins)]
    return CurveReport(kind, evaluation.setup, {name: evaluation.learner}, curves)


def _take_learners(specs: Any, given: Settings) -> dict[str, Learner]:
    """By name. The remaining settings go to each, and show in its name."""
    named = named_learners(specs, given.take_list("filters"), **given.take_named(*WRAPPERS))
    if len(named) > MOST_LEARNERS:
        raise MlrunError(f"a chart holds at most {MOST_LEARNERS} learners.", "Give fewer.")
    rest = given.take_rest()
    if not rest:
        return dict(named)
    return {str(built): built for built in (Settings(rest).take_learner(e.learner) for e in named)}


def _curves(
    kind: str,
    learner: Learner,
    setup: Setup,
    options: CurveOptions,
    metric: Metric | None,
    varied: Variation | None,
) -> list[Curve]:
    if metric and varied:
        return [validation_curve(learner, setup, metric, varied)]
    if metric:
        return [learning_curve(learner, setup, metric, options.sizes)]
    if kind != "bias-variance":
        codes = _class_codes(kind, setup.tested.task, options)
        return class_curves(kind, setup.evaluate(learner), codes, options.bins)
    truth = None if options.truth is None else _truth(setup.problem, options.truth)
    parts = decompose(varied.variants(learner) if varied else [learner], setup, truth)
    return [Curve({"value": varied.column(), **parts} if varied else parts, {})]


def _class_codes(kind: str, task: Task, options: CurveOptions) -> list[int]:
    if task.kind != "classification":
        raise MlrunError(
            f"a {kind} curve needs a nominal class, and '{task.target.name}' is "
            f"{task.target.type}.",
            "Choose another --class or --task, or a learning, validation or bias-variance curve.",
        )
    if options.positive is not None:
        return [class_code(task.target, options.positive)]
    if kind == "threshold":
        return [rarest_class(task)]
    return commonest_classes(task, task.class_count)


def _truth(problem: Problem, choice: str) -> np.ndarray:
    dataset, task = problem.dataset, problem.task
    column = pick_column(dataset.attributes, choice)
    truth, attribute = dataset.table.column(column), dataset.attributes[column]
    need = "--truth needs a numeric class and a numeric column."
    if task.kind != "regression":
        raise MlrunError(need)
    if not attribute.is_numeric:  # an ignored column is read as text
        _, truth = as_numeric(attribute, truth, need)
    if (np.isnan(truth) & task.has_class).any():
        raise MlrunError(f"'{attribute.name}' is missing in rows that have a class.")
    return truth
