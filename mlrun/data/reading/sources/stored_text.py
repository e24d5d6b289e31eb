"""A value from a workbook or a DataFrame as the text that a CSV file would have."""

from datetime import timedelta

NESTED = "[nested values]"
"""Stands in for a list or the like."""
_LARGEST_SPELT_WHOLE = 1e16


def stored_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_SPELT_WHOLE:
        return str(int(value))
    if isinstance(value, timedelta):
        return f"{value.days} days {timedelta(0, value.seconds, value.microseconds)}"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)
