"""`mlrun.results`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlrun.api.compare import take_analysis
from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.experiments.comparison import compare_stored, position_of
from mlrun.experiments.history import chosen_layout
from mlrun.experiments.layout import Layout
from mlrun.experiments.measures import find_measure
from mlrun.experiments.options import Analysis, check_fold_file
from mlrun.experiments.sources import as_list
from mlrun.experiments.store import open_store
from mlrun.reports.comparison import ComparisonReport
from mlrun.support.errors import located
from mlrun.support.files import PathLike


def results(
    store: PathLike,
    *,
    data: Any = None,
    learners: Any = None,
    experiment: int | None = None,
    per_fold: PathLike | None = None,
    html: PathLike | None = None,
    **settings: Any,
) -> ComparisonReport:
    """Analyse what a store holds, without running anything.

    `data` and `learners` pick some by name or number. The settings are `metric`, `baseline` and
    `alpha`; by default those that the experiment was run with.
    """
    outputs = Outputs(store, html=html, others=[per_fold])
    check_fold_file(per_fold)
    with located(str(store)), open_store(store, create=False) as opened:
        stored = opened.experiments()
        outputs.protect([(s.file, s.paths) for each in stored for s in each.layout.sources])
        (_, layout, usual), notes = chosen_layout(stored, experiment)
        layout = replace(
            layout,
            sources=_picked(layout.sources, data, "data set"),
            entrants=_picked(layout.entrants, learners, "learner"),
        )
        given = Settings(settings)
        analysis = take_analysis(given, _still_fitting(usual, layout))
        given.refuse_rest()
        comparison = compare_stored(layout, opened, analysis)
    report = ComparisonReport(comparison, str(store), notes=notes)
    if per_fold is not None:
        report.save_folds(per_fold)
    typed = {"data": data, "learners": learners, "experiment": experiment, "per_fold": per_fold}
    outputs.write_page(report, "results", [store], typed | settings)
    return report


def _still_fitting(usual: Analysis, layout: Layout) -> Analysis:
    """The baseline, or the data that a metric is for, may not be among those picked."""
    measures = map(find_measure, usual.metric)
    names = [entrant.name for entrant in layout.entrants]
    return replace(
        usual,
        metric=tuple(each.name for each in measures if any(map(each.applies_to, layout.sources))),
        baseline=usual.baseline if usual.baseline in names else None,
    )


def _picked(items: Sequence[Any], wanted: Any, noun: str) -> Sequence[Any]:
    names = [item.name for item in items]
    positions = dict.fromkeys(position_of(str(each), names, noun) for each in as_list(wanted))
    return [items[position] for position in positions] or items
