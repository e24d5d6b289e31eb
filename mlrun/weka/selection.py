"""An attribute evaluator on the command line, and Weka's report of a selection."""

import math
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlrun.data.task import Task
from mlrun.filters.weka import EVALUATORS, selection
from mlrun.reports.weka_layout import padded
from mlrun.support.text import decimals, one_line
from mlrun.support.threads import thread_map
from mlrun.support.weka_sort import weka_order
from mlrun.validation.splits import fold_splits
from mlrun.weka.inputs import problem_of, remarks
from mlrun.weka.invocation import Invocation, Output

PRESETS = EVALUATORS

_TITLES = {
    "info-gain": "Information Gain Ranking Filter",
    "gain-ratio": "Gain Ratio feature evaluator",
    "correlation": "Correlation Ranking Filter",
    "relieff": "ReliefF Ranking Filter",
    "cfs": "CFS Subset Evaluator",
}


def run(call: Invocation) -> Output:
    select = selection(shlex.join([call.preset.weka_class, *call.own]), call.get("-s"))
    folds, seed = call.number("-x", 10, at_least=2), call.number("-n", 1)
    problem = problem_of(call.required("-i"), call)
    yield from remarks(problem.dataset)
    task = problem.task
    yield selection_text(select, task)
    if "-x" in call:
        trains = (split.train for split in fold_splits(task, folds, seed))
        table = (_times_chosen if select.is_search else _mean_ranks)(select, task, trains)
        stratified = " (stratified)," if task.class_count else ""
        title = f"Attribute selection {folds} fold cross-validation{stratified} seed: {seed}"
        yield "\n".join(["", "", f"=== {title} ===", "", *table, ""])
    yield "\n"


def selection_text(select: Any, task: Task) -> str:
    search, result = (_searched if select.is_search else _ranked)(select, task)
    kind, target = "Subset " * select.is_search, task.target
    role = f"Class ({target.type}): {target.number} {one_line(target.name)}"
    return "\n".join(
        [
            "\n\n=== Attribute Selection on all input data ===\n\nSearch Method:",
            *(f"\t{line}" for line in search),
            f"\nAttribute {kind}Evaluator (supervised, {role}):",
            *(f"\t{line}" for line in _evaluator_lines(select)),
            "",
            *result,
            "",
        ]
    )


def _evaluator_lines(select: Any) -> Iterator[str]:
    yield _TITLES.get(select.method, str(select))
    if select.method == "relieff":
        yield f"Instances sampled: {select.samples or 'all'}"
        yield f"Number of nearest neighbours (k): {select.neighbours}"
        yield "Equal influence nearest neighbours"
    if select.method == "cfs" and select.locally_predictive:
        yield "Including locally predictive attributes"


def _ranked(select: Any, task: Task) -> tuple[list[str], list[str]]:
    columns, scores = select.ranking(task)
    search = ["Attribute ranking."]
    if select.threshold is not None:
        search.append(f"Threshold for discarding attributes: {padded(select.threshold, 8, 4)}")
    fractions = [abs(score) % 1 for score in scores if abs(score) % 1]
    places = max((int(3 - math.log10(each)) for each in fractions), default=3)
    width = places + 1 + max((len(str(int(abs(score)))) + 1 for score in scores), default=0)
    lines = (
        f"{padded(score, width, places)}{_numbered(task, column)}"
        for column, score in zip(columns, scores, strict=True)
    )
    return search, ["Ranked attributes:", *lines, "", _selected(task, columns)]


def _searched(select: Any, task: Task) -> tuple[list[str], list[str]]:
    result, is_forward = select.search(task, 1), select.direction == "forward"
    start = f"Start set: {'no' if is_forward else 'all'} attributes"
    if select.search_name == "greedy":
        search = [f"Greedy Stepwise ({select.direction}s).", start]
    else:
        numbers = "".join(f"{attribute.number}," for attribute in task.features.attributes)
        search = [
            "Best first.",
            start if is_forward else f"Start set: {numbers}",
            f"Search direction: {select.direction}",
            f"Stale search after {select.patience or 5} node expansions",
            f"Total number of subsets evaluated: {result.subsets_tried}",
        ]
    search.append(f"Merit of best subset found: {padded(result.merit, 8, 3)}")
    columns = sorted(result.chosen.columns)
    names = (" " * 21 + one_line(task.features.attributes[at].name) for at in columns)
    return search, [_selected(task, columns), *names]


def _selected(task: Task, columns: Sequence[int]) -> str:
    numbers = ",".join(str(task.features.attributes[at].number) for at in columns)
    return f"Selected attributes: {numbers} : {len(columns)}"


def _numbered(task: Task, column: int) -> str:
    attribute, width = task.features.attributes[column], len(str(len(task.features.attributes) + 1))
    return f" {attribute.number:>{width + 1}} {one_line(attribute.name)}"


def _times_chosen(select: Any, task: Task, trains: Iterator[Task]) -> Iterator[str]:
    chosen = list(thread_map(lambda train: select.search(train, 1).chosen.columns, trains))
    yield "number of folds (%)  attribute"
    for column in range(len(task.features.attributes)):
        count = sum(column in columns for columns in chosen)
        share = decimals(100 * count / len(chosen), 0)
        yield f"{count:>12}({share:>3} %) {_numbered(task, column)}"


def _mean_ranks(select: Any, task: Task, trains: Iterator[Task]) -> Iterator[str]:
    rankings = list(thread_map(replace(select, top=None, threshold=None).ranking, trains))
    merits, ranks = np.zeros((2, len(rankings), len(task.features.attributes)))
    for fold, (columns, scores) in enumerate(rankings):
        merits[fold, list(columns)], ranks[fold, list(columns)] = scores, 1 + np.arange(len(scores))
    yield "average merit      average rank  attribute"
    for at in weka_order(ranks.mean(axis=0)):
        merit = f"{padded(merits[:, at].mean(), 6, 3)} +-{padded(merits[:, at].std(), 6, 3)}"
        rank = f"{padded(ranks[:, at].mean(), 6, 1)} +-{padded(ranks[:, at].std(), 5, 2)}"
        yield f"{merit} {rank} {_numbered(task, at)}"
