"""Years of two digits, first read as 1969 to 2068, moved back where they clearly belong."""

import re
from itertools import compress

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.tabular.dates import date_readings
from mlrun.data.tabular.text_column import TextColumn

_YEAR = 365.25 * 86_400_000
_DECADE = 10 * _YEAR
_CENTURY = 10 * _DECADE
_CLEAR_RATIO = 3
_MONTHS = 12
_THREE_PAIRS = r"\d\d([-/.])\d\d\1\d\d(?!\d)"


def in_own_century(column: TextColumn, moments: np.ndarray) -> np.ndarray:
    """Births in 40 to 99 and 00 to 04 run on from 68 to 69, and have their gap elsewhere."""
    if not has_short_years(column):
        return moments
    rising = np.sort(moments[~np.isnan(moments)])
    gaps = np.diff(rising, append=rising[0] + _CENTURY)
    if gaps[-1] > _DECADE or gaps.max() < _CLEAR_RATIO * gaps[-1]:
        return moments
    return _moved_back(column, moments, moments > rising[gaps.argmax()])


def in_trained_century(column: TextColumn, moments: np.ndarray, trained: Attribute) -> np.ndarray:
    """Those that only a century earlier come within a decade of the training data's dates. If that
    had short years too, each must be read as it was there, so lying nearer is enough."""
    span = trained.span
    if not span or not has_short_years(column):
        return moments
    too_early = np.maximum(span[0] - (moments - _CENTURY), 0)
    leeway = too_early if _had_short_years(trained) else _DECADE
    is_late = (moments - span[1] > leeway) & (too_early < _DECADE)
    return _moved_back(column, moments, is_late)


def refuse_year_first(column: TextColumn, moments: np.ndarray, trained: Attribute) -> None:
    """23-03-04 is taken to end with its year, unless the column or the training data denies it."""
    if not re.match(_THREE_PAIRS, column.texts[column.known.argmax()]):
        return
    texts = list(compress(column.texts, column.known))
    if span := trained.span:
        is_trained_so = trained.date_format.startswith(f"yyyy{texts[0][2]}")
        is_doubtful = is_trained_so and not _had_short_years(trained)
        is_doubtful = is_doubtful and not _lie_near(moments[column.known], span)
    else:
        firsts, lasts = ({text[at : at + 2] for text in texts} for at in (0, 6))
        is_doubtful = len(firsts) < _MONTHS and len(lasts) > 2 * _MONTHS and max(lasts) >= "30"
    if not is_doubtful:
        return
    year_first = np.array([date_readings(f"20{text}")[0] for text in texts])
    if not np.isnan(year_first).any() and (not span or _lie_near(year_first, span)):
        pattern = texts[0][2].join(["yy", "MM", "dd"])
        advice = f"If so, add --date-format {pattern}; if not, day-first or month-first."
        raise column.fault(column.known, "seems to start with its year", advice)


def _lie_near(moments: np.ndarray, span: tuple[float, ...]) -> bool:
    return bool(span[0] - 2 * _YEAR < moments.min() and moments.max() < span[1] + 2 * _YEAR)


def _moved_back(column: TextColumn, moments: np.ndarray, is_late: np.ndarray) -> np.ndarray:
    late = [at for at in np.flatnonzero(is_late) if _is_short(column.texts[at])]
    months = moments[late].astype("datetime64[ms]").astype("datetime64[M]")
    moved = moments.copy()
    earlier = months - np.timedelta64(100, "Y")
    moved[late] -= (months.astype("datetime64[ms]") - earlier).astype(float)
    return moved


def has_short_years(column: TextColumn) -> bool:
    return bool(column.known.any()) and _is_short(column.texts[column.known.argmax()])


def _had_short_years(trained: Attribute) -> bool:
    return bool(trained.spelling and trained.spelling.has_short_years)


def _is_short(text: str) -> bool:
    return re.search(r"\d{4}", text) is None
