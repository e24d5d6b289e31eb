"""The cells of a workbook or a DataFrame as the text that a CSV would have."""

from datetime import timedelta

_LARGEST_SPELT_WHOLE = 1e16


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_SPELT_WHOLE:
        return str(int(value))
    if isinstance(value, timedelta):
        return cell_text(value.total_seconds())
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)
