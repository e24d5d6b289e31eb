"""Whether a column holds numbers, dates, labels or free text, judged by all its cells."""

import re
from dataclasses import replace

import numpy as np

from mlrun.data.columns import name_words
from mlrun.data.reading.plan import Column, Doubt, Remarks
from mlrun.data.reading.sources.cells import Cells
from mlrun.data.reading.values.dates import date_form, date_readings
from mlrun.data.reading.values.durations import SECONDS, THREE_PARTS, duration_unit
from mlrun.data.reading.values.missing import (
    MISSING_AMONG_LABELS,
    MISSING_AMONG_NUMBERS,
    known_shapes,
    rows_marked,
)
from mlrun.data.reading.values.numbers import (
    is_code,
    is_infinity,
    is_number,
    parse_number,
    unit_key,
)
from mlrun.data.texts import shown

_FEW_WORDS = 10
_COMMON_WORDS = 3
"""So many, like <0.8, may fill any share of a column of many numbers."""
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


def with_type(
    column: Column, cells: Cells, missing: tuple[str, ...], width: int, remarks: Remarks
) -> Column:
    """`width` is the table's number of columns."""
    marks = (frozenset(missing) or MISSING_AMONG_NUMBERS).union(column.missing)
    shapes = known_shapes(cells, marks)
    if cells.categories is not None:
        return replace(column, type="nominal")
    if not shapes:
        has_labels = known_shapes(cells, frozenset(missing) or MISSING_AMONG_LABELS)
        return replace(column, type="nominal" if has_labels else "numeric")
    if column.date_pattern and _holds_dates(cells, shapes, marks, column.date_pattern):
        return replace(column, type="date")
    column = replace(column, date_pattern=None) if column.date_pattern else column
    stripped = list(map(str.strip, shapes))
    if all(map(str.isdigit, stripped)) and any(map(is_code, stripped)):
        note = "Read as labels, since numbers would not keep all their digits: COLUMNS"
        remarks.note_column(f"{note}; --numeric-columns reads them as numbers.", column.name)
    elif _holds_numbers(cells, shapes, marks):
        return replace(column, type="numeric")
    elif _holds_dates(cells, shapes, marks, None):
        return replace(column, type="date")
    elif _holds_durations(cells, shapes, marks):
        return replace(column, type="numeric")
    elif _is_free_text(column.name, cells, sum(shapes.values()), is_one_of_two=width == 2):
        remarks.note_column(
            "Read as free text: COLUMNS; --nominal-columns reads labels.", column.name
        )
        return replace(column, type="string")
    else:
        remarks.doubts += _quantity_warnings(column.name, cells, shapes)
    return replace(column, type="nominal")


def with_label_marks(column: Column, cells: Cells, is_na_bare: bool, remarks: Remarks) -> Column:
    """Beside EU and APAC, NA is a label, unless it alone `is_bare` of quotes. Beside just yes and
    no, null is not."""
    met = rows_marked(cells, _MISSING_BESIDE_YES_AND_NO | {"NA"})[1]
    if not met:
        return column
    others = {text.strip() for text in known_shapes(cells, MISSING_AMONG_LABELS)}
    if set(map(str.casefold, others - _MISSING_BESIDE_YES_AND_NO)) in _ANSWERS:
        return replace(column, missing=(*column.missing, *sorted(met - {"NA"})))
    are_codes = all(text.isupper() and 2 <= len(text) <= _LONGEST_ABBREVIATION for text in others)
    if "NA" in met and not is_na_bare and are_codes and others - {"TRUE", "FALSE", "YES", "NO"}:
        column = replace(column, kept=("NA",))
    for label in sorted(met - {"NA"} | set(column.kept)):
        remarks.note_column(
            f"Read {label} as a label in COLUMNS; --missing names the marks.", column.name
        )
    return column


def _holds_numbers(cells: Cells, shapes: dict[str, int], marks: frozenset[str]) -> bool:
    fitting = {text for text in shapes if is_number(text) or is_infinity(text)}
    if not any(map(is_number, fitting)):
        return _has_one_suffix(cells, shapes, marks)
    if all(re.search(r"\d-\s*$", text) for text in shapes):
        return False  # age groups, such as 65-
    return len(fitting) == len(shapes) or _is_mostly(cells, _mask(cells, fitting), marks)


def _has_one_suffix(cells: Cells, shapes: dict[str, int], marks: frozenset[str]) -> bool:
    """Whether one word follows many different numbers, as in `36 months`. A few such texts could as
    well be labels, and 1001A, 1002A identifiers."""
    numbers = list(map(parse_number, shapes))
    if not all(numbers) or len({unit_key(each.unit) for each in numbers if each}) > 1:
        return False
    count = _distinct_count(cells, _known(cells, marks))
    return count > _FEW_WORDS and (count < sum(shapes.values()) or " " in min(shapes).strip())


def _holds_dates(
    cells: Cells, shapes: dict[str, int], marks: frozenset[str], pattern: str | None
) -> bool:
    if pattern is None and not any(map(date_form, shapes)):
        return False
    is_date = ~np.isnan(np.fmax(*date_readings(cells, pattern)))
    # 2011-12 beside 2012-13 is a season, and 10:30 beside 25:10 a duration.
    others = cells.take(np.flatnonzero(_known(cells, marks) & ~is_date)).shapes.texts
    is_near_miss = any(
        duration_unit(text) or re.fullmatch(r"\d{4}[-/]\d\d", text) for text in others
    )
    return not is_near_miss and _is_mostly(cells, is_date, marks)


def _holds_durations(cells: Cells, shapes: dict[str, int], marks: frozenset[str]) -> bool:
    """A few texts of two parts could as well be ratios, such as 60:40."""
    fitting = {text for text in shapes if duration_unit(text)}
    if not fitting or any(re.fullmatch(r"[\d:.,]+", text) for text in shapes.keys() - fitting):
        return False
    is_duration = _mask(cells, fitting)
    are_sure = {duration_unit(text) for text in fitting} <= {THREE_PARTS, SECONDS}
    is_varied = are_sure or _distinct_count(cells, is_duration) > _FEW_WORDS
    return is_varied and _is_mostly(cells, is_duration, marks)


def _is_mostly(cells: Cells, fits: np.ndarray, marks: frozenset[str]) -> bool:
    """Whether the cells that do not fit are slips, rather than labels like `5more`."""
    is_known = _known(cells, marks)
    values, words = is_known & fits, is_known & ~fits
    value_rows, word_rows = np.count_nonzero(values), np.count_nonzero(words)
    if not value_rows or not word_rows:
        return bool(value_rows)
    if value_rows > 2 * word_rows and word_rows <= max(1, _RARE_SHARE * value_rows):
        return True
    most_words, fewest_values = (
        (_FEW_WORDS, _FEW_WORDS) if value_rows > 2 * word_rows else (_COMMON_WORDS, 2 * _FEW_WORDS)
    )
    return (
        _distinct_count(cells, words) <= most_words
        and _distinct_count(cells, values) > fewest_values
    )


def _is_free_text(name: str, cells: Cells, known_count: int, is_one_of_two: bool) -> bool:
    if cells.shapes.is_complete and not any(" " in text.strip() for text in cells.shapes.texts):
        return False
    distinct = cells.distinct.cells
    texts = list(filter(None, distinct.texts(slice(_SAMPLED_TEXTS))))
    words, names = sum(len(text.split()) for text in texts) / len(texts), name_words(name)
    if re.search(_TEXT_NAME, " ".join(names)):
        return words >= 2 and len(distinct) > min(_FEW_WORDS, len(cells) / 2)
    is_varied = 2 * len(distinct) > known_count and len(texts) > 2
    return (
        is_varied
        and words >= (2.5 if is_one_of_two else _WORDS_IN_FREE_TEXT)
        and "name" not in names
    )


def _quantity_warnings(name: str, cells: Cells, shapes: dict[str, int]) -> list[Doubt]:
    """For many labels that are nearly all quantities of some sort, such as 1.2K and >50."""
    near = {text for text in shapes if "1" in text and re.fullmatch(_NEARLY_A_NUMBER, text.strip())}
    odd = {text for text in near if not is_number(text)}
    if not odd or sum(map(shapes.__getitem__, near)) < 0.95 * sum(shapes.values()):
        return []
    if (count := len(cells.distinct.cells)) < 2 * _FEW_WORDS:
        return []
    (example,) = cells.texts([_mask(cells, odd).argmax()])
    fault = (
        f"'{name}' is read as {count:,} unordered labels, since {shown(example)} is not a "
        "plain number."
    )
    advice = (
        "If they are quantities, write them as numbers in one unit; --nominal-columns "
        "confirms that they are labels."
    )
    return [Doubt(fault, advice, column=name, is_warning=True)]


def _mask(cells: Cells, shapes: set[str]) -> np.ndarray:
    return np.array([text in shapes for text in cells.shapes.texts]).take(cells.shapes.codes)


def _known(cells: Cells, marks: frozenset[str]) -> np.ndarray:
    is_known = np.ones(len(cells), bool)
    is_known[rows_marked(cells, marks)[0]] = False
    return is_known


def _distinct_count(cells: Cells, mask: np.ndarray) -> int:
    return len(cells.take(np.flatnonzero(mask)).distinct.cells)
