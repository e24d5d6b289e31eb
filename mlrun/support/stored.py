"""The names under which classes and their fields appear in model files."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

Declared = TypeVar("Declared", bound=type)

CLASSES: dict[str, type] = {}
"""The tagged classes that have been imported so far, by tag."""
TAGS: dict[type, str] = {}
_STORED_NAMES: dict[type, dict[str, str]] = {}


def stored(tag: str, /, **stored_names: str) -> Callable[[Declared], Declared]:
    """Let model files hold a dataclass or named tuple under `tag`, whatever its name and module.

    A field is stored under its own name unless it is listed, as in `python_name="stored_name"`.
    Subclasses inherit that list, but need a tag of their own.
    """

    def declare(declared: Declared) -> Declared:
        if CLASSES.get(tag, declared).__qualname__ != declared.__qualname__:
            raise TypeError(f"the tag '{tag}' already belongs to {CLASSES[tag]}")
        CLASSES[tag], TAGS[declared], _STORED_NAMES[declared] = declared, tag, stored_names
        return declared

    return declare


def stored_fields(declared: Any) -> dict[str, str]:
    """The Python name of each field, by its stored name."""
    renamed: dict[str, str] = {}
    for base in reversed(declared.__mro__):
        renamed |= _STORED_NAMES.get(base, {})
    if is_dataclass(declared):
        names = [each.name for each in fields(declared) if each.init]
    else:
        names = declared._fields
    return {renamed.get(name, name): name for name in names}
