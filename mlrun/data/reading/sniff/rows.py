"""Telling rows of data from totals and remarks. It takes two signs to leave a row out."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from mlrun.data.reading.plan import Doubt, Remarks
from mlrun.data.reading.sniff.row_signs import RowSigns, is_total, is_total_or_mean
from mlrun.data.reading.sniff.survey import Survey
from mlrun.data.reading.sniff.totals import fit_of
from mlrun.data.reading.sources.batch import Row
from mlrun.data.reading.stated import Stated
from mlrun.data.texts import shown
from mlrun.support.text import counted, listed

_FEWEST_PARTS = 3
_LAST_ROWS = 5
_NAMED_ONLY = "is named as a total or a statistic, but its figures do not bear that out"


class RowJudge:
    """Decides which of a survey's rows are not data, and names its doubts."""

    def __init__(self, survey: Survey, stated: Stated, width: int, remarks: Remarks) -> None:
        """A row needs `width` cells."""
        self._survey, self._stated, self._remarks = survey, stated, remarks
        self._ragged = {
            line: row
            for line, row in survey.ragged.items()
            if not width <= len(row.cells) <= survey.width
        }
        self._signs = RowSigns(survey, set(self._ragged), stated.trained)
        self._tail = [row for row in survey.tail if row.line not in survey.repeated_headers]
        self.left_out: dict[int, str] = {}
        self._doubtful: dict[int, str] = {}
        """By line, the one sign that a row has."""

    @property
    def ragged(self) -> list[Row]:
        """The rows with too few or too many cells that nothing else explains."""
        return [row for line, row in self._ragged.items() if not self._is_judged(line)]

    def judge(self) -> None:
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
        self._report()

    def _find_unlabelled_subtotals(self) -> None:
        sums = self._survey.sums
        for unlabelled in self._survey.unlabelled.values():
            lines = [line for line in unlabelled if line not in self._ragged]
            if len(lines) > 1:
                holds, parts = sums.subtotals(lines, self._survey.named)
                # In a single column, two sums may fit by chance.
                are_many = (parts >= _FEWEST_PARTS).sum() > 1 + (sums.width < 2)
                if are_many and 2 * holds.sum() > len(lines):
                    self._leave_out(np.compress(holds, lines).tolist())

    def _find_named_totals(self) -> None:
        named = self._survey.named
        if not (lines := sorted(named.keys() - self._ragged.keys())):
            return
        holds, parts = self._survey.sums.subtotals(lines, self._summaries)
        # A name that many rows have, like Male and Female, fits some of them by chance.
        uses = Counter(named[line] for line in lines)
        fits = Counter(named[line] for line in np.compress(holds, lines).tolist())
        adds_several = (parts > 1).any()
        for line, does_hold in zip(lines, holds.tolist(), strict=True):
            name, row = named[line], self._survey.rows[line]
            if does_hold and 2 * fits[name] >= uses[name] and adds_several:
                self._leave_out([line])
            elif is_total(name) and self._signs.is_misfit(row) and not self._signs.is_label(name):
                self._doubtful[line] = _NAMED_ONLY

    def _find_sums_at_the_ends(self) -> None:
        sums, first = self._survey.sums, self._survey.sample[0]
        block: list[int] = []
        for row in self._tail[1:]:
            name = self._signs.statistic(row)
            if name or row in self._tail[-_LAST_ROWS:]:
                # A mean may stand below a count, which is no part of it.
                for excluded in {(), tuple(block)}:
                    (above,), _ = sums.around([row.line], self._summaries.union(excluded))
                    self._judge_sums(row, above, is_total_or_mean(name), may_warn=True)
            block = [*block, row.line] if name else []
        if self._survey.row_count > _FEWEST_PARTS:
            _, others = sums.around([], self._summaries | {first.line})
            self._judge_sums(first, others, is_named=False, may_warn=False)

    def _judge_sums(self, row: Row, amount: np.ndarray, is_named: bool, may_warn: bool) -> None:
        if row.line in self.left_out or row.line in self._ragged:
            return
        (values,) = self._survey.sums.values([row.line])
        is_misfit = self._signs.is_misfit(row)
        sums = fit_of(values, amount, may_be_rounded=is_named or is_misfit)
        means = fit_of(values, amount, may_be_rounded=False, as_means=True)
        # Round numbers add up by chance: 10, 20, 30, 60.
        digits = sum(_significant_digits(value) - 0.5 for value in set(values[sums.hits]))
        are_sums = sums.holds and sums.parts >= _FEWEST_PARTS
        are_all_sums = are_sums and sums.hits.sum() == np.count_nonzero(np.nan_to_num(values))
        are_means = 2 * means.hits.sum() > np.count_nonzero(np.nan_to_num(values))
        fine_means = sum(each % 1 and _significant_digits(each) > 3 for each in values[means.hits])
        # A row whose gaps were filled in holds means too, but has no name of its own.
        are_unlikely = (are_sums and digits > 1) or (
            are_means and fine_means > 0 and self._signs.has_new_word(row)
        )
        if (is_named and (sums.holds or are_means)) or (is_misfit and are_unlikely):
            self._leave_out([row.line])
        elif are_sums and sums.parts > _FEWEST_PARTS and digits > 3:
            self._doubtful[row.line] = "holds the sums of other rows, but is not named as a total"
        elif may_warn and (
            (are_all_sums and row is self._tail[-1])
            or (are_means and fine_means > 1 and self._signs.has_new_word(row))
        ):
            warning = (
                f"Line {row.line} ({shown(row.filled[0])}) holds the sums or means of the rows "
                "above it. That may be chance, so it is read as data."
            )
            self._remarks.doubts.append(Doubt(warning, self._advice(row.line), is_warning=True))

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
            is_apart = above.line in self.left_out or (row.is_apart_from(above) and not is_spaced)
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
        is_named = signs.statistic(row) or (
            self.left_out and row is self._tail[-1] and signs.statistic(above)
        )
        return bool(self._is_judged(row.line) or is_odd or is_named)

    def _skip_footer(self, rows: list[Row], is_inherited: bool) -> None:
        sound = [
            row.line
            for row in rows
            if not (
                self._is_judged(row.line) or row.line in self._ragged or self._signs.is_misfit(row)
            )
        ]
        if is_inherited and sound:
            fault = (
                f"--skip-footer would leave out {counted(len(sound), 'row')} here that could "
                "be data."
            )
            advice = (
                "Say how many rows of this file are not, as in --test-options '--skip-footer 0'."
            )
            self._remarks.doubts.append(Doubt(fault, advice, sound[0]))
        self._leave_out(row.line for row in rows)

    def _report(self) -> None:
        notes, survey = self._remarks.notes, self._survey
        if self.left_out:
            lines = (f"line {line} ({shown(text)})" for line, text in sorted(self.left_out.items()))
            note = (
                f"Left out as totals or remarks: {listed(lines, 5)}; --skip-footer says how many."
            )
            if self._stated.trained and self._stated.options.skip_footer is None:
                self._remarks.doubts.append(Doubt(note, "", is_warning=True))
            else:
                notes.append(note)
        if survey.repeated_headers:
            notes.append(f"Left out the repeated header on line {listed(survey.repeated_headers)}.")
            self.left_out |= dict.fromkeys(survey.repeated_headers, survey.first_title)
        if self._stated.trained and (
            blank := [each for each in survey.blank if each < survey.tail[-1].line]
        ):
            notes.append(f"Left out the row without any value on line {listed(blank)}.")
        if doubtful := sorted(self._doubtful.keys() - self.left_out.keys()):
            first, *others = doubtful
            more = f" There are like doubts on line {listed(others, 5)}." * bool(others)
            fault = f"the row {shown(self._first(first))} {self._doubtful[first]}.{more}"
            self._remarks.doubts.append(
                Doubt(fault, self._advice(first), first, rows=tuple(doubtful))
            )

    def _advice(self, line: int) -> str:
        below = [row.line for row in self._tail if row.line > line]
        if line <= self._tail[0].line or (
            len(below) >= _LAST_ROWS and not all(map(self._is_judged, below))
        ):
            return "Delete it if it is not data. --skip-footer 0 keeps every such row."
        dropped = sum(each in self.left_out for each in below)
        return (
            f"--skip-footer {len(below) + 1} leaves out the rows from there on, and "
            f"--skip-footer {dropped} keeps it."
        )

    @property
    def _summaries(self) -> set[int]:
        """The lines whose numbers are no part of any sum."""
        return self.left_out.keys() - self._ragged.keys()

    def _is_judged(self, line: int) -> bool:
        return line in self.left_out or line in self._doubtful

    def _leave_out(self, lines: Iterable[int]) -> None:
        self.left_out |= {line: self._first(line) for line in lines}

    def _first(self, line: int) -> str:
        row = self._ragged.get(line) or self._survey.rows.get(line)
        return next(iter(row.filled), "") if row else ""


def _significant_digits(value: float) -> int:
    return len(f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
