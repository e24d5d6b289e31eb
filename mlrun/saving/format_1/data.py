"""Attributes and schemas."""

from mlrun.saving.migration import migrates
from mlrun.saving.nodes import Node


@migrates("spelling")
def add_spelling_fields_that_0_1_lacked(spelling: Node) -> None:
    spelling.fields = {"is_small": False, "has_short_years": False} | spelling.fields


@migrates("attribute")
def add_date_span_that_0_1_lacked(attribute: Node) -> None:
    attribute.fields.setdefault("span", ())
