"""Settings that know where they were written, so that an error can name the line."""

from collections.abc import Mapping
from typing import Any


class Placed(dict[str, Any]):
    """Settings that remember the file and line of each key."""

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        super().__init__(settings or {})
        self.places: dict[str, str] = dict(getattr(settings, "places", {}))

    @property
    def first_place(self) -> str:
        return next(iter(self.places.values()), "")

    def overridden(self, others: Mapping[str, Any]) -> "Placed":
        merged = Placed({**self, **others})
        merged.places = self.places | {key: place_of(others, key) for key in others}
        return merged


def place_of(settings: Mapping[str, Any], key: str) -> str:
    return getattr(settings, "places", {}).get(key, "")
