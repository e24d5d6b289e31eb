"""Comparing an experiment's learners: on each data set, and across them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlrun.experiments import significance
from mlrun.experiments.layout import Layout, Source
from mlrun.experiments.measures import Measure, chosen_measures
from mlrun.experiments.options import Analysis
from mlrun.experiments.records import Truth
from mlrun.experiments.scores import Scores, has_one_test_set, score
from mlrun.experiments.significance import UNTESTED, Test
from mlrun.experiments.store import Store
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.losses import ROW_LOSSES, Losses

BETTER, TIE, WORSE = "better", "tie", "worse"
CORRECTED_T = "corrected resampled t-test"
MCNEMAR = "McNemar's test"
ROW_T = "paired t-test on rows"

_WHY_NO_TEST = {
    "loo": "leave-one-out gives one pooled figure, from models that share almost all their rows",
    "bootstrap": "the .632+ bootstrap gives one estimate, from samples that overlap",
    "training": "figures on the training rows say nothing about new data",
    "episodes": "episodes reuse rows in a way that the t-test's correction does not cover",
    "prequential": "each prediction of a prequential run depends on the rows before it",
}


class Result(NamedTuple):
    """One learner on one data set by one measure."""

    scores: Scores
    mean: float
    std: float
    count: int  # type: ignore[assignment]
    """The splits that the mean is of, which are the same for all learners on the data set."""
    test: Test = UNTESTED
    verdict: str | None = None


class Row(NamedTuple):
    source: Source
    results: list[Result]
    test_name: str | None
    why_no_test: str
    is_pooled: bool = False
    """Whether too few splits have the figure, so that it is of all predictions together."""


class Ranking(NamedTuple):
    """The arrays have an entry for each learner, NaN for one that was not ranked."""

    data_sets: list[str]
    mean_ranks: np.ndarray
    chi_squared: float
    p: float
    holm_p: np.ndarray
    verdicts: list[str | None]
    critical_difference: float


class Table(NamedTuple):
    measure: Measure
    rows: list[Row]
    ranking: Ranking | None

    def record_of(self, learner: int) -> tuple[int, int, int] | None:
        """Wins, ties and losses against the baseline; None if it was never tested."""
        verdicts = [row.results[learner].verdict for row in self.rows]
        counts = verdicts.count(BETTER), verdicts.count(TIE), verdicts.count(WORSE)
        return counts if any(counts) else None


@dataclass(frozen=True, eq=False)
class Comparison:
    layout: Layout
    baseline: int
    alpha: float
    scores: list[Scores]
    """Data set by data set, and within each in the order of the learners."""
    tables: list[Table]
    is_baseline_named: bool
    """Whether the user chose it; otherwise it is just the first."""


def position_of(wanted: str, names: Sequence[str], noun: str) -> int:
    """Of what a user picked by its name, or by its number from 1."""
    for choices in (list(names), [str(number + 1) for number in range(len(names))]):
        if wanted in choices:
            return choices.index(wanted)
    raise MlrunError(
        f"there is no {noun} '{wanted}' in this experiment.{did_you_mean(wanted, names)}",
        f"Give a number from 1, or one of: {listed(names, 30)}.",
    )


def baseline_of(layout: Layout, analysis: Analysis) -> int:
    names = [entrant.name for entrant in layout.entrants]
    return 0 if analysis.baseline is None else position_of(analysis.baseline, names, "learner")


def compare_stored(layout: Layout, store: Store, analysis: Analysis) -> Comparison:
    measures = chosen_measures(analysis.metric, layout.sources)
    baseline, alpha = baseline_of(layout, analysis), analysis.alpha
    rows: dict[Measure, list[Row]] = {measure: [] for measure in measures}
    every_score: list[Scores] = []
    for source in layout.sources:
        truth = store.truth(source)
        own = [measure for measure, sources in measures.items() if source in sources]
        scores = [score(cell, own, truth, store) for cell in layout.cells_of(source)]
        for measure in own:
            rows[measure].append(_row(measure, scores, truth, baseline, alpha))
        every_score += scores
    tables = [Table(m, own, _ranking(m, own, baseline, alpha)) for m, own in rows.items()]
    return Comparison(layout, baseline, alpha, every_score, tables, analysis.baseline is not None)


def _row(measure: Measure, scores: list[Scores], truth: Truth, baseline: int, alpha: float) -> Row:
    source = scores[0].cell.source
    name, why_not = _fitting_test(measure, source, truth)
    usable = _defined_for_all([each.figures[measure.name] for each in scores if each.figures])
    is_rare = len(usable) > 1 and usable.sum() < max(2, source.repeats)
    if is_rare and all(measure.name in each.pooled for each in scores if each.figures):
        results = [_pooled(each, measure, len(usable)) for each in scores]
        return Row(
            source, results, None, f"{measure.name} is undefined in nearly every split", True
        )
    results = [_summarised(each, measure, usable) for each in scores]
    base = results[baseline]
    for at, result in enumerate(results):
        if name and at != baseline and result.count and base.count:
            test = _tested(name, measure, base.scores, result.scores, usable)
            lead = measure.better * (result.mean - base.mean)
            results[at] = result._replace(test=test, verdict=_verdict(test.p, lead, alpha))
    return Row(source, results, name, why_not)


def _defined_for_all(figures: Sequence[np.ndarray]) -> np.ndarray:
    """For each split, whether every learner has a figure, but for those that never have one."""
    defined = [~np.isnan(each) for each in figures]
    return np.logical_and.reduce([each for each in defined if each.any()] or defined or [[False]])


def _pooled(scores: Scores, measure: Measure, splits: int) -> Result:
    figure = scores.pooled.get(measure.name, np.nan)
    return Result(scores, figure, np.nan, 0 if np.isnan(figure) else splits)


def _summarised(scores: Scores, measure: Measure, usable: np.ndarray) -> Result:
    figures = scores.figures[measure.name][usable] if scores.figures else np.empty(0)
    known = figures[~np.isnan(figures)]
    if not len(known):
        return Result(scores, np.nan, np.nan, 0)
    # A power of two scales exactly, and keeps the squares of huge figures finite.
    scale = 2.0 ** (np.frexp(np.abs(known).max())[1].item() - 1)
    offsets = known / scale - known[0] / scale  # exactly 0 where all figures are alike
    std = float(offsets.std(ddof=1)) * scale if len(known) > 1 else np.nan
    return Result(scores, float(known[0] / scale + offsets.mean()) * scale, std, len(known))


def _fitting_test(measure: Measure, source: Source, truth: Truth) -> tuple[str | None, str]:
    """The test that is valid here, or why there is none."""
    if not measure.better:
        return None, f"neither more nor less of {measure.name} is better"
    if source.scheme.name in _WHY_NO_TEST:
        return None, _WHY_NO_TEST[source.scheme.name]
    if not has_one_test_set(source):
        return CORRECTED_T, ""
    if measure.name not in ROW_LOSSES:
        return None, f"one split gives one {measure.name}, which is no sum over test rows"
    if source.grouped:
        return None, "a test on one split needs independent rows, and these are grouped"
    if source.scheme.goes_forward():
        return None, "a test on one split needs independent rows, and these follow one another"
    if len(np.unique(truth.weights[truth.weights > 0])) > 1:
        return None, "a test on one split needs rows of equal weight"
    return MCNEMAR if ROW_LOSSES[measure.name] is Losses.zero_one else ROW_T, ""


def _tested(name: str, measure: Measure, base: Scores, other: Scores, usable: np.ndarray) -> Test:
    if name == CORRECTED_T:
        overlap = base.figures["test_rows"].sum() / base.figures["training_rows"].sum()
        figures = base.figures[measure.name][usable], other.figures[measure.name][usable]
        return significance.paired_t(*figures, overlap)
    losses = base.row_losses[measure.name], other.row_losses[measure.name]
    if name == MCNEMAR:
        return significance.sign_test(*losses)
    return significance.paired_t(*(-measure.better * each for each in losses))


def _verdict(p: float, lead: float, alpha: float) -> str | None:
    if np.isnan(p):
        return None
    return TIE if p > alpha else BETTER if lead > 0 else WORSE


def copies_among(sources: Sequence[Source]) -> list[Source]:
    """Those with the content of an earlier one, which would count as further evidence."""
    first: dict[str, Source] = {}
    return [source for source in sources if first.setdefault(source.key, source) is not source]


def _ranking(measure: Measure, rows: list[Row], baseline: int, alpha: float) -> Ranking | None:
    """Of the learners that have any figure, on the data sets where all of those have one."""
    if measure.is_of_predictions and any(row.source.scheme.name == "training" for row in rows):
        return None
    copies = copies_among([row.source for row in rows])
    rows = [row for row in rows if row.source not in copies]
    means = np.array([[result.mean for result in row.results] for row in rows])
    ranked = ~np.isnan(means).all(axis=0)
    complete = ~np.isnan(means[:, ranked]).any(axis=1)
    if not measure.better or ranked.sum() < 2 or complete.sum() < 2:
        return None
    ranks = significance.ranks_of(measure.better * means[complete][:, ranked])
    chi_squared, p = significance.friedman(ranks)
    mean_ranks, holm_p = np.full((2, len(ranked)), np.nan)
    mean_ranks[ranked] = ranks.mean(axis=0)
    if ranked[baseline]:
        holm_p[ranked] = significance.holm_against(ranks, int(ranked[:baseline].sum()))
    # A post-hoc test counts only once the Friedman test has found a difference.
    leads = mean_ranks[baseline] - mean_ranks
    verdicts = [_verdict(*each, alpha) for each in zip(np.maximum(holm_p, p), leads, strict=True)]
    names = [row.source.name for row, used in zip(rows, complete, strict=True) if used]
    difference = significance.critical_difference(len(names), int(ranked.sum()), alpha)
    return Ranking(names, mean_ranks, chi_squared, p, holm_p, verdicts, difference)
