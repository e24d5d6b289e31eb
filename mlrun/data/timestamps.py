"""What every reader of dates knows about months, years and time zones."""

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
