"""The types that a model file may hold. A name in a file is looked up, never imported."""

import sys
from collections.abc import Iterator
from dataclasses import is_dataclass

from mlrun.filters.filter import filters
from mlrun.validation.learner import Model, learners

_OUR_MODULES = (
    "mlrun.learners.",
    "mlrun.filters.",
    "mlrun.data.attribute",
    "mlrun.data.encoding",
    "mlrun.data.matching",
    "mlrun.data.task",
)


def is_record(declared: type) -> bool:
    return is_dataclass(declared) or hasattr(declared, "_fields")


def is_packed(declared: type) -> bool:
    """Whether the type turns itself into bytes and back, as a scikit-learn estimator's does."""
    return hasattr(declared, "to_bytes") and hasattr(declared, "from_bytes")


def stored_name(declared: type) -> str:
    """`trees.Tree`: the package and not the module, which may be split or renamed."""
    package = declared.__module__.split(".")[-2:][0]
    return f"{package}.{declared.__name__}"


def allowed_type(name: str) -> type | None:
    found = {declared for declared in loaded_types() if stored_name(declared) == name}
    if not found:
        learners.everything()
        filters.everything()
        found = {declared for declared in loaded_types() if stored_name(declared) == name}
    return found.pop() if len(found) == 1 else None


def loaded_types() -> Iterator[type]:
    """The records of our learners and filters, and of the modules that define plug-ins' models."""
    plugins = {declared.__module__ for declared in Model.__subclasses__()}
    for name, module in list(sys.modules.items()):
        if name.startswith(_OUR_MODULES) or name in plugins:
            for declared in list(vars(module).values()):
                is_own = isinstance(declared, type) and declared.__module__ == name
                if is_own and (is_record(declared) or is_packed(declared)):
                    yield declared
