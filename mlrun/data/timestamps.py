"""What every reader of dates knows about months, years and time zones."""

from typing import Any

import numpy as np

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name: number
    for number, month in enumerate(_MONTHS.split(), start=1)
    for name in (month, month[:3])
}
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONE_HOURS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6}
ZONE_HOURS |= {"pst": -8, "pdt": -7}


def days_since_1970(year: Any, month: Any, day: Any) -> np.ndarray:
    """From whole numbers or arrays of them. NaN where there is no such date."""
    is_month = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12)
    months = np.where(is_month, 12 * (year - 1970) + month - 1, 0).astype(np.intp)
    # numpy's calendar is slow, so it is asked only once for each month.
    low, high = months.min(initial=0), months.max(initial=0)
    starts = np.arange(low, high + 2).astype("datetime64[M]").astype("datetime64[D]").astype(float)
    is_day = is_month & (day >= 1) & (day <= np.diff(starts).take(months - low))
    return np.where(is_day, starts.take(months - low) + (day - 1), np.nan)
