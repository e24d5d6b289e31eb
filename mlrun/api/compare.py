"""`mlrun.compare`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mlrun.api.compare_models import model_warnings, scored_models, setup_with
from mlrun.api.outputs import Outputs
from mlrun.api.plan import Plan, costs_for
from mlrun.api.settings import ALREADY_TRAINED, Settings
from mlrun.data.roles import Roles
from mlrun.experiments.comparison import baseline_of, compare_stored
from mlrun.experiments.entrants import entrants_of, named_learners
from mlrun.experiments.jobs import JobData
from mlrun.experiments.layout import Entrant, Layout, Source
from mlrun.experiments.measures import chosen_measures, find_measure
from mlrun.experiments.options import REPEATS, Analysis, Execution, check_fold_file
from mlrun.experiments.records import FoldRecord
from mlrun.experiments.runner import run_missing
from mlrun.experiments.sources import as_list, data_entries, normalised, source_of
from mlrun.experiments.store import open_store
from mlrun.reports.comparison import ComparisonReport
from mlrun.spec.component import caveats, configure, settings_of
from mlrun.spec.options import options_of
from mlrun.spec.placed import place_of
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PathLike, as_path, check_data_exists
from mlrun.support.threads import using_jobs
from mlrun.support.version import VERSION
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.run_options import RunOptions
from mlrun.validation.scheme import Scheme
from mlrun.validation.schemes import SCHEME_OPTIONS, CrossValidation, Holdout
from mlrun.validation.shorthands import WRAPPERS
from mlrun.validation.splits import unit_count


def compare(
    data: Any,
    learners: Any = (),
    *,
    per_fold: PathLike | None = None,
    html: PathLike | None = None,
    **settings: Any,
) -> ComparisonReport:
    """Run learners on the same splits of one or more data sets, and test their differences.

    A data set is a path, a pattern, a Dataset, a DataFrame, or a mapping with that as its `file`
    and settings of its own. The settings are the command's options, such as `metric="kappa"`,
    `folds=5` or `store="runs.sqlite"`. `html` is a file for the report as a page.
    `models` are saved models, which are scored on the data, or beside learners on `test`.
    """
    outputs = Outputs(html=html, others=[per_fold])
    report = run_comparison(data, learners, per_fold, outputs, settings)
    typed = {"learners": as_list(learners), **settings, "per_fold": per_fold}
    outputs.write_page(report, "compare", as_list(data), typed)
    return report


def run_comparison(
    data: Any,
    learners: Any,
    per_fold: PathLike | None,
    outputs: Outputs,
    settings: Mapping[str, Any],
) -> ComparisonReport:
    """The caller writes the page, with its own command."""
    given = Settings(settings)
    store_path = str(given.take_value("store") or "none")
    kept = None if store_path.lower() == "none" else store_path
    execution, run, analysis = given.take(Execution), given.take(RunOptions), take_analysis(given)
    filters = given.take_list("filters")
    models, shorthands = given.take_list("models"), given.take_named(*WRAPPERS)
    if models and not as_list(learners):
        Settings({"filters": filters, **shorthands}).refuse_rest(ALREADY_TRAINED)
        named = []
    else:
        named = named_learners(learners, filters, **shorthands)
    built = [each.learner for each in named]
    shared = normalised(given.take_rest()) | {"seed": run.seed}
    entries = data_entries(data)
    for entry in entries:
        with located(place_of(entry, "file")):
            check_data_exists(entry["file"])
    if models and len(entries) > 1:
        raise MlrunError("saved models are compared on one data set.", "Name one file.")
    # A store that exists is checked as it opens, and may be read-only.
    if kept and not as_path(kept).is_file():
        outputs.paths.append(kept)
    outputs.protect(shared, entries, learners, filters, models, kept)
    check_fold_file(per_fold)

    with using_jobs(run.jobs):
        prepared = [_prepared(entry, shared, built, models) for entry in entries]
        sources, job_data, _ = zip(*prepared, strict=True)
        saved = prepared[0][2]
        entrants = [*(entrant for entrant, _ in saved), *entrants_of(named)]
        layout = Layout(sources, entrants, VERSION).with_distinct_names()
        chosen_measures(analysis.metric, sources)
        if analysis.baseline is not None:
            baseline = layout.entrants[baseline_of(layout, analysis)]
            analysis = replace(analysis, baseline=baseline.name)
        with open_store(kept) as store:
            tested = [each.task if each.test is None else each.test for each in job_data]
            store.begin(layout, tested, analysis)
            for cell, (_, record) in zip(layout.cells_of(layout.sources[0]), saved, strict=False):
                store.enter([cell])
                store.add(cell, [(0, 0)], [record])
            store.commit()
            to_fit = replace(layout, entrants=layout.entrants[len(saved) :])
            ran = len(saved) + run_missing(to_fit, job_data, built, store, execution)
            comparison = compare_stored(layout, store, analysis)
            report = ComparisonReport(comparison, kept, ran, caveats(built))
    if per_fold is not None:
        report.save_folds(per_fold)
    return report


def take_analysis(given: Settings, defaults: Analysis | None = None) -> Analysis:
    named = given.take_named("metric", "metrics", "baseline", "alpha")
    if "metrics" in named:
        named.setdefault("metric", named.pop("metrics"))
    analysis = configure(Analysis, settings_of(defaults or Analysis()) | named)
    return replace(analysis, metric=tuple(find_measure(name).name for name in analysis.metric))


def _prepared(
    entry: Mapping[str, Any], shared: Mapping[str, Any], judged: list[Learner], models: list[Any]
) -> tuple[Source, JobData, list[tuple[Entrant, FoldRecord]]]:
    """The data set, and the result of each saved model on it."""
    if "test" in entry:
        shared = {k: v for k, v in shared.items() if k not in ("validation", *SCHEME_OPTIONS)}
    settings = {**shared, **entry}
    file, name = settings.pop("file"), settings.pop("name", None)
    with located(place_of(entry, "file")):
        if "ignore" in entry and "ignore" in shared:
            columns = options_of(Roles)["ignore"].checked
            settings["ignore"] = (*columns(shared["ignore"]), *columns(entry["ignore"]))
        own = Settings(settings)
        plan = Plan(own)
        for key in own.take_rest():
            raise MlrunError(
                f"there is no setting '{key}' in a comparison.",
                "A learner's options go with its name, as in 'knn -k 3'.",
            )
        scored = scored_models(models, file, plan, bool(judged)) if models else []
        of_learners = plan.setup(file) if judged else None
        setup = setup_with(scored, of_learners, plan.costs)
        setup = replace(setup, scheme=_as_in_the_experimenter(setup, settings))
        if setup.costs is None:
            with suppress(MlrunError):  # costs for other labels fail their own learner alone
                setup = replace(setup, costs=costs_for(None, judged, setup.tested))
    posing = settings_of(plan.roles) | settings_of(plan.reading)
    posing = {key: value for key, value in posing.items() if value not in (None, [])}
    source = source_of(setup, None if name is None else str(name), posing)
    if scored:
        warnings = [*(of_learners.warnings if of_learners else ()), *model_warnings(scored)]
        source = replace(source, warnings=list(dict.fromkeys(warnings)))
    once = replace(setup.scheme, repeats=1) if source.repeats > 1 else setup.scheme  # type: ignore[call-arg]
    test = setup.test.task if setup.test else None
    saved = [(each.entrant(), each.record(setup)) for each in scored]
    return source, JobData(setup.problem.task, test, once, setup.seed), saved


def _as_in_the_experimenter(setup: Setup, settings: Mapping[str, Any]) -> Scheme:
    """Repeated, and stratified where it can be, unless the user has said otherwise."""
    scheme, spec = setup.scheme, settings.get("validation")
    if isinstance(spec, Scheme) or not isinstance(scheme, CrossValidation | Holdout):
        return scheme

    def is_open(option: str) -> bool:
        return option not in settings and option not in str(spec)

    if isinstance(scheme, Holdout):
        if not scheme.shuffles():
            return scheme
        if is_open("order") and setup.problem.task.groups is None:
            scheme = replace(scheme, order="stratified")
    if not is_open("repeats"):
        return scheme
    # A split that comes again is no new evidence, but the test of significance would count it.
    units = unit_count(setup.problem.task)
    if isinstance(scheme, Holdout):
        return replace(scheme, repeats=min(REPEATS, units))
    return replace(scheme, repeats=1 if scheme.folds == units else REPEATS)
