"""Attributes and schemas. What each attribute said of its spelling becomes the schema's plan."""

from datetime import datetime, timedelta
from math import inf, nan
from typing import Any
from weakref import WeakKeyDictionary

from mlrun.saving.nodes import Node

_DATE_ORDERS = {"dd/MM/yyyy": "day-first", "MM/dd/yyyy": "month-first"}
_taken: WeakKeyDictionary[Node, tuple[dict[str, Any], tuple[float, ...]]] = WeakKeyDictionary()
"""The spelling and the span of dates that each attribute had."""


def take_out_spelling_and_span(attribute: Node) -> None:
    spelling = attribute.fields.pop("spelling", None)
    spelt = spelling.fields if spelling else {}
    _taken[attribute] = spelt, attribute.fields.pop("span", ())
    attribute.fields["digits"] = spelt.get("digits", 0)


def add_plan_and_profiles(schema: Node) -> None:
    attributes = (*schema.fields["features"], schema.fields["target"])
    columns = {each.fields["name"]: _column(each) for each in attributes}
    names = schema.fields.pop("order", ()) or (*schema.fields.get("ids", ()), *columns)
    spelt = next((_taken[each][0] for each in attributes if _taken[each][0]), {})
    plan = {
        "columns": tuple(Node("column-plan", columns.get(name, {"name": name})) for name in names),
        # Of the dialect, only whether 1.234 needed evidence was kept.
        "dialect": Node("dialect", {"separator": "," if spelt.get("usual_decimal", ".") else ";"}),
        "missing": spelt.get("missing", ()),
        "decimal": {".": "point", ",": "comma"}.get(spelt.get("decimal", "")),
        "is_guessed": bool(spelt),
    }
    schema.fields["plan"] = Node("reading-plan", plan)
    schema.fields["profiles"] = tuple(map(_profile, attributes))


def _column(attribute: Node) -> dict[str, Any]:
    (spelt, span), pattern = _taken[attribute], attribute.fields["date_format"]
    column = {"name": attribute.fields["name"], "unit": spelt.get("unit", "")}
    if pattern in _DATE_ORDERS:
        column["date_order"] = _DATE_ORDERS[pattern]
    elif pattern and not pattern.startswith("yyyy-MM-dd"):
        column["date_pattern"] = pattern
    if spelt.get("has_short_years") and span:
        earliest = datetime(1970, 1, 1) + timedelta(milliseconds=span[0])
        column["first_year"] = min(earliest.year, 1969)
    return column


def _profile(attribute: Node) -> Node:
    """Of numbers, only a bound on their size is known. Without a share of missing values, new rows
    are not checked against it."""
    spelt, span = _taken[attribute]
    if spelt and attribute.fields["type"] == "numeric":
        size = 99.0 if spelt.get("is_small") else inf
        span = (-size, size) if spelt["passes_one"] else (-1.0, 1.0)
    low, high = span or (nan, nan)
    return Node("column-profile", {"low": low, "high": high, "missing_share": nan})
