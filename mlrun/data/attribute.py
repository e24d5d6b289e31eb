"""What a column holds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mlrun.support.stored import stored

AttributeType = Literal["numeric", "nominal", "date", "string", "picture"]


class _LabelsOnDemand:
    """Stands in for the labels of an attribute that has not made them yet."""

    def __get__(self, attribute: "Attribute | None", owner: type) -> Any:
        if attribute is None:
            return ()  # as the field's default
        state = vars(attribute)
        if make := state.get("_make_labels"):
            state.setdefault("labels", make())
            state.pop("_make_labels", None)
        return state["labels"]


@stored("attribute")
@dataclass(frozen=True)
class Attribute:
    """A column's name and type. Every cell is a float, NaN where it is missing: a number, a date
    in milliseconds since 1970 (UTC), or the position of a label, a text or a picture's
    full path in `labels`."""

    name: str
    type: AttributeType = "numeric"
    labels: tuple[str, ...] = ()
    date_format: str = ""
    number: int = field(default=0, compare=False)
    """Its column in the file, from 1; 0 for one that a filter made."""
    digits: int = field(default=0, compare=False, repr=False)
    """The width to which zeros padded its whole numbers in the file, as in 01."""
    is_word: bool = field(default=False, compare=False, repr=False)
    """Whether it measures a word of a text. Learners keep all such columns on one scale."""
    is_coordinate: bool = field(default=False, compare=False, repr=False)
    """Whether it is a pixel, or a number of a network's vector. These share one unit, so they are
    not scaled one by one."""
    picture_side: int = field(default=0, compare=False, repr=False)
    """For a pixel, the side of its square picture."""
    unseen_labels: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Those of new rows that training lacked; see `data/unseen_labels.py`."""

    @property
    def is_nominal(self) -> bool:
        return self.type == "nominal"

    @property
    def is_numeric(self) -> bool:
        """Whether the cells are quantities, which dates are too."""
        return self.type in ("numeric", "date")

    @property
    def is_unstructured(self) -> bool:
        """Whether the cells stand for texts or pictures, whose codes mean nothing to a learner."""
        return self.type in ("string", "picture")

    def numbered(self, number: int) -> "Attribute":
        """As `replace`, which would be slow for thousands of columns."""
        attribute = object.__new__(Attribute)
        vars(attribute).update(vars(self), labels=self.labels, number=number)
        return attribute

    def with_labels_on_demand(self, make: Callable[[], tuple[str, ...]]) -> "Attribute":
        """A million texts take longer to make than to read, and may never be looked at."""
        attribute = replace(self)
        del vars(attribute)["labels"]
        vars(attribute)["_make_labels"] = make
        return attribute

    def __getstate__(self) -> dict[str, Any]:
        """With the labels made, since what makes them may not be fit to pickle."""
        return {"labels": self.labels, **vars(self)}

    def code_of(self, typed: object) -> int | None:
        """The position of a label that a user wrote. YAML turns TRUE and 1.50 into True and 1.5,
        so another letter case or spelling of a number does, where only one label fits it."""
        if str(typed) in self.labels:
            return self.labels.index(str(typed))
        alike = [at for at, label in enumerate(self.labels) if _key(label) == _key(str(typed))]
        return alike[0] if len(alike) == 1 else None


Attribute.labels = _LabelsOnDemand()  # type: ignore[assignment]


def _key(label: str) -> float | str:
    try:
        return float(label)
    except ValueError:
        return label.casefold()
