"""What a model knows of its training data, in order to read more rows and to check them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes
from mlrun.data.reading.plan import Column, Plan
from mlrun.support.stored import stored


@stored("column-profile")
class Profile(NamedTuple):
    """A column in the training data. NaN where a figure is not known, or does not apply."""

    low: float = float("nan")
    high: float = float("nan")
    missing_share: float = float("nan")


@stored("schema")
@dataclass(frozen=True, eq=False)
class Schema:
    features: tuple[Attribute, ...]
    target: Attribute
    plan: Plan = field(default_factory=lambda: Plan(is_guessed=False))
    """How the training data was read. It names every column, also those that are not used."""
    profiles: tuple[Profile, ...] = ()
    """One for each of the `attributes`."""
    ids: tuple[str, ...] = ()
    time: Attribute | None = None
    weight: Attribute | None = None
    """The column of row weights."""
    optional: tuple[str, ...] = ()
    """The features that only training uses, so that new rows may lack them."""

    def __post_init__(self) -> None:
        """Without a plan or profiles, all that is known is what the attributes declare."""
        if not self.plan.columns:
            columns = tuple(map(Column.declared_by, self.attributes))
            object.__setattr__(self, "plan", replace(self.plan, columns=columns))
        object.__setattr__(self, "profiles", self.profiles or (Profile(),) * len(self.attributes))

    def with_optional(self, names: Sequence[str]) -> "Schema":
        """They lose their profiles, since it does not matter how they look in new rows."""
        places = namesakes(names, [each.name for each in self.features])
        optional = {at: self.features[at].name for at in places if at is not None}
        profiles = (Profile() if at in optional else each for at, each in enumerate(self.profiles))
        return replace(self, optional=tuple(optional.values()), profiles=tuple(profiles))

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        """The columns that have to be read in their trained types."""
        columns = filter(None, (*self.features, self.target, self.time, self.weight))
        return tuple({each.name: each for each in columns}.values())

    @cached_property
    def profile_of(self) -> dict[str, Profile]:
        pairs = zip(self.attributes, self.profiles, strict=True)
        return {attribute.name: profile for attribute, profile in pairs}
