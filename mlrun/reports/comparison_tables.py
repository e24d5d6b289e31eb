"""A comparison as tables of words, which the terminal, Markdown and LaTeX each lay out."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from mlrun.experiments.comparison import (
    BETTER,
    TIE,
    WORSE,
    Comparison,
    Result,
    Row,
    Table,
    copies_among,
)
from mlrun.experiments.measures import Measure
from mlrun.support.text import counted, listed

_MARKS = {BETTER: "v", WORSE: "*"}
_FEW_DATA_SETS = 5


class Entry(NamedTuple):
    text: str
    mark: str = ""


class Block(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Entry]]
    """The first entry of each is its name."""
    notes: list[str]
    learners_across: bool = False


def comparison_blocks(comparison: Comparison) -> list[Block]:
    blocks = []
    for table in comparison.tables:
        layout = _by_learner if len(table.rows) == 1 else _by_data_set
        blocks += [layout(comparison, table), *_ranks(comparison, table)]
    return blocks


def problems(comparison: Comparison) -> Iterator[str]:
    """Why cells have no figure. Learners that failed alike on a data set share a line."""
    failed: dict[tuple[str, str], list[str]] = {}
    for scores in comparison.scores:
        cell = scores.cell
        if scores.status == "failed":
            failed.setdefault((cell.source.name, scores.failure), []).append(cell.entrant.name)
        elif scores.status == "unfinished":
            yield (
                f"{cell.entrant.name} has {scores.finished:,} of {cell.fit_count:,} folds on "
                f"{cell.source.name}; run the experiment again to finish it."
            )
    for (data, reason), names in failed.items():
        yield f"{listed(names, len(names))} failed on {data}: {reason}"


def _by_data_set(comparison: Comparison, table: Table) -> Block:
    names = [entrant.name for entrant in comparison.layout.entrants]
    rows = [[Entry(row.source.name), *_entries(row, table.measure)] for row in table.rows]
    records = [table.record_of(at) for at in range(len(names))]
    if any(records):
        counts = ["/".join(map(str, record or ())) for record in records]
        rows.append([Entry(text) for text in ("Wins/ties/losses", *counts)])
    return Block(_title(table.measure), ["Data set", *names], rows, _notes(comparison, table), True)


def _by_learner(comparison: Comparison, table: Table) -> Block:
    """One data set leaves room for the test's figures."""
    (row,) = table.rows
    figures = {
        "t": [_rounded(result.test.t) for result in row.results],
        "p": [_p_value(result.test.p) for result in row.results],
    }
    figures = {name: texts for name, texts in figures.items() if any(texts)}
    rows = [
        [Entry(result.scores.cell.entrant.name), entry, *map(Entry, texts)]
        for result, entry, *texts in zip(
            row.results, _entries(row, table.measure), *figures.values(), strict=True
        )
    ]
    header = ["Learner", row.source.name, *figures]
    notes = _notes(comparison, table)
    if "t" in figures:
        baseline = comparison.layout.entrants[comparison.baseline].name
        notes.insert(1, f"t is positive where {baseline} has the higher figure.")
    return Block(_title(table.measure), header, rows, notes)


def _title(measure: Measure) -> str:
    direction = {1: ", higher is better", -1: ", lower is better", 0: ""}[measure.better]
    return f"{measure.title}{' (%)' if measure.is_percentage else ''}{direction}"


def _entries(row: Row, measure: Measure) -> list[Entry]:
    scale = 100 if measure.is_percentage else 1
    largest = max((abs(r.mean) * scale for r in row.results if r.count), default=0)
    if largest >= 1e9 or 0 < largest < 1e-5:
        form = ".3e"
    elif measure.is_percentage or largest >= 10 or measure.name == "size":
        form = ".2f"
    else:
        form = ".6f" if 0 < largest < 0.01 else ".4f"

    def entry(result: Result) -> Entry:
        if not result.count:
            return Entry("?" if result.scores.figures else result.scores.status)
        spread = "" if math.isnan(result.std) else f" ± {result.std * scale:{form}}"
        return Entry(f"{result.mean * scale:z{form}}{spread}", _MARKS.get(result.verdict or "", ""))

    return list(map(entry, row.results))


def _notes(comparison: Comparison, table: Table) -> list[str]:
    entrants = comparison.layout.entrants
    notes = []
    tested = [row for row in table.rows if any(result.verdict for result in row.results)]
    if tests := dict.fromkeys(row.test_name for row in tested):
        notes.append(
            f"v better, * worse than {entrants[comparison.baseline].name}: "
            f"{listed(tests)}, p <= {comparison.alpha:g}."
        )
    for why in dict.fromkeys(row.why_no_test for row in table.rows if row.why_no_test):
        where = listed(row.source.name for row in table.rows if row.why_no_test == why)
        notes.append(f"No test on {where}: {why}." if tests else f"No test: {why}.")
    return (notes if len(entrants) > 1 else []) + list(_splits_left_out(table))


def _splits_left_out(table: Table) -> Iterator[str]:
    partial = []
    for row in table.rows:
        total = max(len(each.scores.figures.get(table.measure.name, ())) for each in row.results)
        if undefined := total - max(each.count for each in row.results):
            partial.append(f"{row.source.name} ({undefined} of {total})")
    if partial:
        yield (
            "Splits where it is undefined, as without a rare class, are left out for every "
            f"learner: {listed(partial, 6)}."
        )
    if pooled := [row.source.name for row in table.rows if row.is_pooled]:
        yield f"The figures are of all splits' predictions together on: {listed(pooled, 6)}."


def _ranks(comparison: Comparison, table: Table) -> list[Block]:
    ranking, entrants = table.ranking, comparison.layout.entrants
    if ranking is None:
        return []
    ranked = [(rank, at) for at, rank in enumerate(ranking.mean_ranks) if not math.isnan(rank)]
    rows = [
        [
            Entry(entrants[at].name),
            Entry(f"{rank:.2f}", _MARKS.get(ranking.verdicts[at] or TIE, "")),
            Entry(_p_value(ranking.holm_p[at])),
        ]
        for rank, at in sorted(ranked)
    ]
    used = len(ranking.data_sets)
    finding = "the ranks differ" if ranking.p <= comparison.alpha else "no difference is shown"
    notes = [
        f"Friedman test on {counted(used, 'data set')}: chi-squared {ranking.chi_squared:.4f}, "
        f"p {_p_value(ranking.p)}; {finding}.",
        f"Holm p is against {entrants[comparison.baseline].name}. "
        f"Nemenyi's critical difference between any two is {ranking.critical_difference:.2f}.",
    ]
    if used < _FEW_DATA_SETS and len(ranked) > 2:
        notes.append("With so few data sets, these tests are rough.")
    sources = [row.source for row in table.rows]
    copies = [source.name for source in copies_among(sources)]
    if copies:
        notes.append(f"Left out, since an earlier data set has the same rows: {listed(copies)}.")
    accounted_for = {*ranking.data_sets, *copies}
    if left_out := [source.name for source in sources if source.name not in accounted_for]:
        notes.append(f"Left out, since a learner has no figure there: {listed(left_out)}.")
    title = f"Mean ranks: {table.measure.title}"
    return [Block(title, ["Learner", "Mean rank", "Holm p"], rows, notes)]


def _rounded(value: float) -> str:
    return "" if math.isnan(value) else f"{value:z.4f}"


def _p_value(p: float) -> str:
    return "<0.0001" if p < 0.0001 else _rounded(p)
