"""What a column holds."""

from dataclasses import dataclass, field
from typing import Literal

AttributeType = Literal["numeric", "nominal", "date", "string"]


@dataclass(frozen=True)
class Attribute:
    """A column's name and type. Every cell is a float, NaN where it is missing: a number, a date
    in milliseconds since 1970 (UTC), or the position of a label or text in `labels`."""

    name: str
    type: AttributeType = "numeric"
    labels: tuple[str, ...] = ()
    date_format: str = ""
    number: int = field(default=0, compare=False)
    """Its column in the file, from 1; 0 for one that a filter made."""

    @property
    def is_nominal(self) -> bool:
        return self.type == "nominal"

    @property
    def is_numeric(self) -> bool:
        """Whether the cells are quantities, which dates are too."""
        return self.type in ("numeric", "date")
