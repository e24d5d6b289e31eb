"""Keeping text in a CSV file from running as a formula when a spreadsheet opens it."""

import re

_FIRST_CHARACTERS = ("=", "+", "-", "@")
_SIGNS_OR_NUMBER = r"[-+/ ]*|[=@]|[-+](?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?%?"


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would otherwise calculate it."""
    return f"'{text}" if _is_formula(text.lstrip("'")) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and _is_formula(text.lstrip("'")) else text


def _is_formula(text: str) -> bool:
    text = text.lstrip()
    return text.startswith(_FIRST_CHARACTERS) and not re.fullmatch(_SIGNS_OR_NUMBER, text)
