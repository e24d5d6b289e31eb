"""The classes that a model file may hold. A tag in a file is looked up, never imported."""

import sys
from collections.abc import Iterator
from dataclasses import is_dataclass
from importlib import import_module

from mlrun.filters.filter import Transform, filters
from mlrun.support.stored import CLASSES, TAGS
from mlrun.validation.learner import Model, learners


def is_record(declared: type) -> bool:
    return is_dataclass(declared) or hasattr(declared, "_fields")


def is_packed(declared: type) -> bool:
    """Whether the type turns itself into bytes and back, as a scikit-learn estimator's does."""
    return hasattr(declared, "to_bytes") and hasattr(declared, "from_bytes")


def tag_of(declared: type) -> str:
    """A plug-in's class needs no tag: it then goes by its package and name."""
    package = declared.__module__.split(".")[-2:][0]
    return TAGS.get(declared, f"{package}.{declared.__name__}")


def class_of(tag: str) -> type | None:
    """A model's learner has usually imported the class already. If not, all learners load."""
    if declared := _loaded_class(tag):
        return declared
    import_stored_classes()
    return _loaded_class(tag)


def import_stored_classes() -> None:
    """Also those in modules that a learner imports only when it needs them."""
    from pkgutil import walk_packages

    learners.everything()
    filters.everything()
    for module in walk_packages(import_module(learners.package).__path__, f"{learners.package}."):
        import_module(module.name)


def _loaded_class(tag: str) -> type | None:
    if tag in CLASSES:
        return CLASSES[tag]
    found = {declared for declared in _plugin_classes() if tag_of(declared) == tag}
    return found.pop() if len(found) == 1 else None


def _plugin_classes() -> Iterator[type]:
    """The records in every module that defines a model or a transform without a tag."""
    fitted = (*subclasses(Model), *subclasses(Transform))
    for name in {declared.__module__ for declared in fitted if declared not in TAGS}:
        for declared in list(getattr(sys.modules.get(name), "__dict__", {}).values()):
            is_own = isinstance(declared, type) and declared.__module__ == name
            if is_own and (is_record(declared) or is_packed(declared)):
                yield declared


def subclasses(base: type) -> Iterator[type]:
    declared: type
    for declared in base.__subclasses__():
        yield declared
        yield from subclasses(declared)
