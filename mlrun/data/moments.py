"""What every reader of dates knows about months, years and time zones."""

import re
from datetime import UTC, datetime, timedelta

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name: number
    for number, month in enumerate(_MONTHS.split(), start=1)
    for name in (month, month[:3])
}
ZONE = r"(?:gmt|utc)?[+-]\d\d?(?::?\d\d)?|[a-z]{1,4}"
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONE_HOURS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6}
ZONE_HOURS |= {"pst": -8, "pdt": -7}
_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def milliseconds(moment: datetime) -> float:
    """Since 1970. A moment without a zone is in UTC."""
    return (moment - (_UTC_EPOCH if moment.tzinfo else _EPOCH)) / _MILLISECOND


def full_year(two_digits: int) -> int:
    return two_digits + (1900 if two_digits >= 69 else 2000)


def zone_milliseconds(zone: str) -> int | None:
    """How far a text that matches `ZONE` is ahead of UTC, or None if it names no zone."""
    match = re.fullmatch(r"(?i)(?:gmt|utc)?([+-])(\d\d??):?(\d\d)?", zone)
    if match is None:
        hours = ZONE_HOURS.get(zone.lower())
        return None if hours is None else 3_600_000 * hours
    sign, hour, minute = match.groups("0")
    if int(hour) > 23 or int(minute) > 59:
        return None
    return 60_000 * (60 * int(sign + hour) + int(sign + minute))
