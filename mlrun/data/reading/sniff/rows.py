"""Telling rows of data from totals and remarks. It takes two signs to leave a row out."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from mlrun.data.reading.plan import Diagnostics, Doubt
from mlrun.data.reading.sniff.row_signs import RowSigns, is_total, is_total_or_mean
from mlrun.data.reading.sniff.survey import Survey
from mlrun.data.reading.sniff.totals import fit_of
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.texts import shown
from mlrun.support.text import counted, listed

_FEWEST_PARTS = 3
_LAST_ROWS = 5
_UNLABELLED_ROWS_TRIED = 200
_NAMED_ONLY = "is named as a total or a statistic, but its figures do not bear that out"


class RowJudge:
    def __init__(
        self, survey: Survey, names: dict[int, str], stated: Stated, diagnostics: Diagnostics
    ) -> None:
        self._survey, self._names, self._stated, self._diagnostics = (
            survey,
            names,
            stated,
            diagnostics,
        )
        widths = range(max(names) + 1, len(survey.header.titles) + 1)
        self._ragged = {
            line: row for line, row in survey.ragged.items() if len(row.cells) not in widths
        }
        self._signs = RowSigns(survey, self._ragged, stated)
        self._tail = [row for row in survey.tail if row.line not in survey.repeated_headers]
        self._left_out: dict[int, str] = {}
        self._doubtful: dict[int, str] = {}
        """By line, the one sign that a row has."""

    def judge(self) -> dict[int, str]:
        """The lines that are not data, each with its first text."""
        skipped, pinned = self._stated.options.skip_footer, self._stated.pinned.leave_out
        is_inherited = bool(skipped) and "skip_footer" in self._stated.inherited
        self._leave_out(line for line, text in pinned.items() if text and self._first(line) == text)
        self._leave_out(line for line, row in self._ragged.items() if self._signs.is_comment(row))
        if skipped is None or is_inherited:
            self._find_unlabelled_subtotals()
            self._find_named_totals()
            self._find_sums_at_the_ends()
            self._find_footer()
        if skipped:
            self._skip_footer(self._tail[-skipped:], is_inherited)
        self._note_left_out()
        self._doubt_rows()
        self._doubt_ragged_rows()
        title = next(filter(None, self._survey.header.titles), "")
        return self._left_out | dict.fromkeys(self._survey.repeated_headers, title)

    def _find_unlabelled_subtotals(self) -> None:
        sums = self._survey.sums
        for unlabelled in self._survey.unlabelled.values():
            lines = [line for line in unlabelled if line not in self._ragged]
            # Most such rows just lack a label, which the first of them show.
            if (
                lines[1:]
                and sums.subtotals(lines[:_UNLABELLED_ROWS_TRIED], self._survey.named).any()
            ):
                parts = sums.subtotals(lines, self._survey.named)
                # In a single column, two sums may fit by chance.
                are_many = (parts >= _FEWEST_PARTS).sum() > 1 + (sums.width < 2)
                if are_many and 2 * np.count_nonzero(parts) > len(lines):
                    self._leave_out(np.compress(parts, lines).tolist())

    def _find_named_totals(self) -> None:
        named = self._survey.named
        if not (lines := sorted(named.keys() - self._ragged.keys())):
            return
        parts = self._survey.sums.subtotals(lines, self._summaries)
        holding = set(np.compress(parts, lines).tolist() if parts.max() > 1 else ())
        # A name that many rows have, like Male and Female, fits some of them by chance.
        uses, fits = Counter(map(named.get, lines)), Counter(map(named.get, holding))
        for line in lines:
            name, row = named[line], self._survey.rows[line]
            if line in holding and 2 * fits[name] >= uses[name]:
                self._leave_out([line])
            elif is_total(name) and self._signs.is_misfit(row) and not self._signs.is_label(name):
                self._doubtful[line] = _NAMED_ONLY

    def _find_sums_at_the_ends(self) -> None:
        sums, first = self._survey.sums, self._survey.sample.rows[0]
        block: list[int] = []
        for row in self._tail[1:]:
            name = self._signs.statistic(row)
            if name or row in self._tail[-_LAST_ROWS:]:
                # A mean may stand below a count, which is no part of it.
                for excluded in {(), tuple(block)}:
                    above, _ = sums.tallies([row.line], self._summaries.union(excluded))
                    self._judge_sums(row, above, is_total_or_mean(name))
            block = [*block, row.line] if name else []
        if self._survey.row_count > _FEWEST_PARTS:
            self._judge_sums(first, sums.tallies([], self._summaries | {first.line})[0], False)

    def _judge_sums(self, row: Row, tally: np.ndarray, is_named: bool) -> None:
        if row.line in self._left_out or row.line in self._ragged:
            return
        (values,), is_misfit = self._survey.sums.values([row.line]), self._signs.is_misfit(row)
        sums = fit_of(values, tally, may_be_rounded=is_named or is_misfit)
        means = fit_of(values, tally, may_be_rounded=False, as_means=True)
        # Round numbers add up by chance, as 10, 20, 30, 60 do. So evidence is counted in digits.
        are_sums = sums.holds and sums.parts >= _FEWEST_PARTS
        sum_digits = are_sums * sum(_digits(each) - 0.5 for each in set(values[sums.hits]))
        # A row whose gaps were filled in holds means too, but has no name of its own.
        precise_means = (means.share > 0.5 and self._signs.has_new_word(row)) * sum(
            each % 1 > 0 and _digits(each) > 3 for each in values[means.hits]
        )
        fits = sums.holds or means.share > 0.5
        if (is_named and fits) or (is_misfit and (sum_digits > 1 or precise_means)):
            self._leave_out([row.line])
        elif sum_digits > 3 and sums.parts > _FEWEST_PARTS:
            self._doubtful[row.line] = "holds the sums of other rows, but is not named as a total"
        elif precise_means > 1 or (are_sums and sums.share == 1 and row is self._tail[-1]):
            self._diagnostics.warn(
                f"Line {row.line} ({shown(row.filled[0])}) holds the sums or means of the rows "
                "above it. That may be chance, so it is read as data.",
                self._advice(row.line),
            )

    def _find_footer(self) -> None:
        """Remarks, and statistics that cannot be checked, below the last ordinary row."""
        tail, signs = self._tail, self._signs
        start = len(tail)
        while start > 1 and self._may_be_footer(tail[start - 1], tail[start - 2]):
            start -= 1
        if start == 1 and signs.statistic(tail[0]):
            return  # a table of statistics
        # Where every row follows a blank line, that sets none apart.
        is_spaced = start > 1 and tail[start - 1].is_apart_from(tail[start - 2])
        names = list(map(signs.statistic, tail[start:]))
        is_block = sum(map(bool, names)) > 1
        for (above, row), name in zip(pairwise(tail[start - 1 :]), names, strict=True):
            is_apart = above.line in self._left_out or (row.is_apart_from(above) and not is_spaced)
            leads_block = is_block and is_total_or_mean(name) and not is_total(name)
            if signs.is_remark(row, is_apart) or (is_apart and row.line in self._doubtful):
                self._leave_out([row.line])
            elif not name:
                if is_apart and (upper := signs.statistic(above)) and not is_total(upper):
                    self._doubtful[row.line] = "stands below the table's statistics"
            elif is_apart or leads_block or not row.filled[1:]:
                self._leave_out([row.line])
            elif (
                signs.is_misfit(row)
                or (is_total(name) and signs.is_large(row))
                or (is_block and not any(map(is_total_or_mean, names)))
            ):
                self._doubtful[row.line] = _NAMED_ONLY

    def _may_be_footer(self, row: Row, above: Row) -> bool:
        signs = self._signs
        is_odd = signs.is_sparse(row) or signs.is_remark(row, row.is_apart_from(above))
        # One statistic of an unknown name may end a block of them.
        ends_block = self._left_out and row is self._tail[-1] and signs.statistic(above)
        return bool(self._is_judged(row.line) or is_odd or signs.statistic(row) or ends_block)

    def _skip_footer(self, rows: list[Row], is_inherited: bool) -> None:
        fitting = (row.line for row in rows if not self._signs.is_misfit(row))
        sound = [line for line in fitting if not (self._is_judged(line) or line in self._ragged)]
        if is_inherited and sound:
            count = counted(len(sound), "row")
            fault = f"--skip-footer would leave out {count} here that could be data."
            option = self._stated.option_for_this_file("--skip-footer 0")
            advice = f"Say how many rows of this file are not, as in {option}."
            self._diagnostics.doubts.append(Doubt(fault, advice, sound[0]))
        self._leave_out(row.line for row in rows)

    def _note_left_out(self) -> None:
        notes, survey, are_new = (
            self._diagnostics.notes,
            self._survey,
            self._stated.trained is not None,
        )
        if lines := [f"line {at} ({shown(text)})" for at, text in sorted(self._left_out.items())]:
            note = (
                f"Left out as totals or remarks: {listed(lines, 5)}; --skip-footer says how many."
            )
            is_warning = are_new and self._stated.options.skip_footer is None
            (self._diagnostics.warn if is_warning else notes.append)(note)
        if survey.repeated_headers:
            notes.append(f"Left out the repeated header on line {listed(survey.repeated_headers)}.")
        if are_new and (blank := [each for each in survey.blank if each < survey.tail[-1].line]):
            self._diagnostics.warn(
                f"Left out the row without any value on line {listed(blank)}.",
                "The rows below it are numbered without it.",
            )

    def _doubt_rows(self) -> None:
        if lines := tuple(sorted(self._doubtful.keys() - self._left_out.keys())):
            first, *others = lines
            more = f" There are like doubts on line {listed(others, 5)}." if others else ""
            fault = f"the row {shown(self._first(first))} {self._doubtful[first]}.{more}"
            self._diagnostics.doubts.append(Doubt(fault, self._advice(first), first, rows=lines))

    def _doubt_ragged_rows(self) -> None:
        """The values of such a row may have slipped into the wrong columns."""
        if not (lines := tuple(line for line in self._ragged if not self._is_judged(line))):
            return
        row, last = self._ragged[lines[0]], max(self._names)
        if lacking := [name for at, name in self._names.items() if at >= len(row.cells)]:
            fault = f"it ends at {shown(row.filled[-1])}, before the column '{lacking[0]}'"
            advice = "Leave a missing value's cell empty. --skip-footer leaves out rows at the end."
        else:
            fault = f"{shown(row.filled[-1])} stands after the last column, '{self._names[last]}'"
            advice = "A cell that holds the separator needs double quotes round it."
        more = f" Other rows that do not fit: line {listed(lines[1:], 5)}." if lines[1:] else ""
        message = f"this row has {counted(len(row.cells), 'cell')}, not {last + 1}: {fault}.{more}"
        self._diagnostics.doubts.append(Doubt(message, advice, row.line, rows=lines))

    def _advice(self, line: int) -> str:
        below = [row.line for row in self._tail if row.line > line]
        is_amid_data = len(below) >= _LAST_ROWS and not all(map(self._is_judged, below))
        if line <= self._tail[0].line or is_amid_data:
            return "Delete it if it is not data. --skip-footer 0 keeps every such row."
        return (
            f"--skip-footer {len(below) + 1} leaves out the rows from there on, and "
            f"--skip-footer {len(self._left_out.keys() & below)} keeps it."
        )

    @property
    def _summaries(self) -> set[int]:
        """The lines whose numbers are no part of any sum."""
        return self._left_out.keys() - self._ragged.keys()

    def _is_judged(self, line: int) -> bool:
        return line in self._left_out or line in self._doubtful

    def _leave_out(self, lines: Iterable[int]) -> None:
        self._left_out |= {line: self._first(line) for line in lines}

    def _first(self, line: int) -> str:
        row = self._ragged.get(line) or self._survey.rows.get(line)
        return next(iter(row.filled), "") if row else ""


def _digits(value: float) -> int:
    """The significant ones."""
    return len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
