"""Whether a column holds numbers, dates, labels or free text, judged by all its cells."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import numpy as np

from mlrun.data.attribute import AttributeType
from mlrun.data.columns import name_words
from mlrun.data.reading.plan import Column, Diagnostics, Plan
from mlrun.data.reading.sniff.sample import is_quantity
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.dates import date_form, date_readings
from mlrun.data.reading.values.durations import TWO_PARTS, duration_unit
from mlrun.data.reading.values.missing import (
    MISSING_AMONG_LABELS,
    known_cells,
    known_counts,
    marks_of,
    rows_marked,
)
from mlrun.data.reading.values.numbers import (
    is_code,
    is_infinity,
    is_number,
    parse_number,
    unit_key,
)
from mlrun.data.table import spread
from mlrun.data.texts import shown

_FEW_WORDS = 10
_COMMON_WORDS = 3
"""Up to this many different non-numbers, such as <0.8, are slips however often they occur."""
_RARE_SHARE = 0.02
_SAMPLED_TEXTS = 200
_WORDS_IN_FREE_TEXT = 5
_TEXT_NAME = (
    r"\b(text|review|comment|message|description|tweet|body|content|sentence|summary|abstract"
    r"|headline|feedback|note)s?\b"
)
_NEARLY_A_NUMBER = (
    r"(?:[<>~≤≥≈]=? ?|[A-Za-z]{1,3}\.? (?=[\d,]+\.))?[-+]?\d[\d.,]* ?(?:[kKMB]|\+|[*†]| [^\W\d]+)?"
    r'|[-+]?\d[\d.,]* ?(?:±|\+/-) ?[\d.,]+|="[-+]?\d*[.,]\d+"'
)
_LONGEST_ABBREVIATION = 5
_ANSWERS = ({"yes", "no"}, {"true", "false"})
_MISSING_BESIDE_YES_AND_NO = frozenset({"null", "Null", "n.a.", "N.A.", "."})


def type_of(column: Column, cells: Cells, plan: Plan, diagnostics: Diagnostics) -> AttributeType:
    name, marks = column.name, marks_of(column, plan)
    shapes = list(compress(cells.shapes, known_counts(cells, marks)))
    if cells.categories is not None:
        return "nominal"
    if not shapes:
        has_labels = any(known_counts(cells, frozenset(plan.missing) or MISSING_AMONG_LABELS))
        return "nominal" if has_labels else "numeric"
    if all(map(str.isdigit, shapes)) and any(map(is_code, shapes)):
        note = "Read as labels, since numbers would not keep all their digits: COLUMNS"
        diagnostics.note_column(f"{note}; --numeric-columns reads them as numbers.", name)
        return "nominal"
    if all(map(is_number, shapes)):
        are_age_groups = all(re.search(r"\d-$", shape) for shape in shapes)  # such as 65-
        return "nominal" if are_age_groups else "numeric"
    known = known_cells(cells, marks)
    if _may_mostly_be(known, lambda shape: parse_number(shape) or is_quantity(shape)):
        if _holds_numbers(known):
            return "numeric"
        if any(map(date_form, known.shapes)) and holds_dates(known, None):
            return "date"
        if _holds_durations(known):
            return "numeric"
    if _is_free_text(name, known, is_one_of_two=len(plan.columns) == 2):
        diagnostics.note_column("Read as free text: COLUMNS; --nominal-columns reads labels.", name)
        return "string"
    _warn_of_quantities(name, known, diagnostics)
    return "nominal"


def with_label_marks(
    column: Column, cells: Cells, is_na_bare: bool, diagnostics: Diagnostics
) -> Column:
    """Beside EU and APAC, NA is a label, unless it alone `is_bare` of quotes. Beside just yes and
    no, null is not."""
    if not (met := rows_marked(cells, _MISSING_BESIDE_YES_AND_NO | {"NA"})[1]):
        return column
    others = set(compress(cells.shapes, known_counts(cells, MISSING_AMONG_LABELS)))
    if set(map(str.casefold, others - _MISSING_BESIDE_YES_AND_NO)) in _ANSWERS:
        return replace(column, missing=tuple(sorted(met - {"NA"})))
    are_codes = all(text.isupper() and 2 <= len(text) <= _LONGEST_ABBREVIATION for text in others)
    if "NA" in met and not is_na_bare and are_codes and others - {"TRUE", "FALSE", "YES", "NO"}:
        column = replace(column, kept=("NA",))
    for label in sorted(met - {"NA"} | set(column.kept)):
        note = f"Read {label} as a label in COLUMNS; --missing names the marks."
        diagnostics.note_column(note, column.name)
    return column


def holds_dates(cells: Cells, pattern: str | None) -> bool:
    is_date = ~np.isnan(np.fmax(*date_readings(cells, pattern)))
    # 2011-12 beside 2012-13 is a season, and 10:30 beside 25:10 a duration.
    others = cells.take(~is_date).shapes
    is_near_miss = any(
        duration_unit(each) or re.fullmatch(r"\d{4}[-/]\d\d", each) for each in others
    )
    return not is_near_miss and _are_others_slips(cells, is_date)


def _holds_numbers(cells: Cells) -> bool:
    if not any(map(is_number, cells.shapes)):
        return _has_one_suffix(cells)
    fits = [is_number(shape) or is_infinity(shape) for shape in cells.shapes]
    return all(fits) or _are_others_slips(cells, cells.per_row(fits))


def _has_one_suffix(cells: Cells) -> bool:
    """Whether one word follows many different numbers, as in `36 months`. A few such texts could as
    well be labels, and 1001A, 1002A identifiers."""
    units = {number and unit_key(number.unit) for number in map(parse_number, cells.shapes)}
    if None in units or len(units) > 1:
        return False
    are_identifiers = cells.distinct_count == len(cells) and " " not in min(cells.shapes)
    return cells.distinct_count > _FEW_WORDS and not are_identifiers


def _holds_durations(cells: Cells) -> bool:
    """A few texts of two parts could as well be ratios, such as 60:40."""
    units = list(map(duration_unit, cells.shapes))
    others = (shape for shape, unit in zip(cells.shapes, units, strict=True) if not unit)
    if not any(units) or any(re.fullmatch(r"[\d:.,]+", shape) for shape in others):
        return False
    fits = np.array(list(map(bool, units)))[cells.codes]
    is_varied = TWO_PARTS not in units or cells.take(fits).distinct_count > _FEW_WORDS
    return is_varied and _are_others_slips(cells, fits)


def _are_others_slips(cells: Cells, fits: np.ndarray) -> bool:
    """Rather than labels like `5more`."""
    values = int(np.count_nonzero(fits))
    words = len(cells) - values
    are_most = values > 2 * words
    if are_most and words <= max(1, _RARE_SHARE * values):
        return True
    most_words = _FEW_WORDS if are_most else _COMMON_WORDS
    is_varied = cells.take(fits).distinct_count > (_FEW_WORDS if are_most else 2 * _FEW_WORDS)
    return is_varied and cells.take(~fits).distinct_count <= most_words


def _may_mostly_be(cells: Cells, fits: Callable[[str], object]) -> bool:
    """Spares looking at each shape of a column of texts, which has about as many as it has rows."""
    if len(cells.shapes) <= _SAMPLED_TEXTS:
        return True
    sample = cells.take(spread(np.arange(len(cells)), _SAMPLED_TEXTS)).shapes
    return len(sample) <= _FEW_WORDS or 2 * sum(map(bool, map(fits, sample))) > len(sample)


def _is_free_text(name: str, cells: Cells, is_one_of_two: bool) -> bool:
    if not any(" " in shape for shape in cells.shapes):
        return False
    texts, names = cells.distinct[1].texts(slice(_SAMPLED_TEXTS)), name_words(name)
    words = sum(len(text.split()) for text in texts) / len(texts)
    if re.search(_TEXT_NAME, " ".join(names)):
        return words >= 2 and cells.distinct_count > min(_FEW_WORDS, len(cells) / 2)
    is_varied = 2 * cells.distinct_count > max(len(cells), 4)
    is_long = words >= (_WORDS_IN_FREE_TEXT / 2 if is_one_of_two else _WORDS_IN_FREE_TEXT)
    return is_varied and is_long and "name" not in names


def _warn_of_quantities(name: str, cells: Cells, diagnostics: Diagnostics) -> None:
    """For many labels that are nearly all quantities of some sort, such as 1.2K and >50."""

    def is_near(shape: str) -> object:
        return "1" in shape and re.fullmatch(_NEARLY_A_NUMBER, shape)

    if cells.distinct_count < 2 * _FEW_WORDS or not _may_mostly_be(cells, is_near):
        return
    odd = cells.rows_where(lambda shape: is_near(shape) and not is_number(shape))
    if len(odd) and len(cells.rows_where(is_near)) >= 0.95 * len(cells):
        diagnostics.warn(
            f"'{name}' is read as {cells.distinct_count:,} unordered labels, since "
            f"{shown(cells.texts(odd[:1])[0])} is not a plain number.",
            "If they are quantities, write them as numbers in one unit; --nominal-columns "
            "confirms that they are labels.",
            name,
        )
