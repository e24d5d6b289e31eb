"""Frozen dataclasses that are cheap to declare, for the classes that small runs load.

`@dataclass` compiles methods for each class, which for these took a fifteenth of a small run.
"""

from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(eq_default=False, field_specifiers=(field,), frozen_default=True)
class Record:
    """A subclass is a frozen dataclass that equals only itself."""

    _declared: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or else `dataclass` slowly writes one
        declared: Any = dataclass(cls, init=False, repr=False, eq=False)
        cls._declared = {each.name: each for each in fields(declared)}

    def __init__(self, *values: Any, **named: Any) -> None:
        state = dict(zip(self._declared, values, strict=False), **named)
        if len(state) < len(values) + len(named) or not state.keys() <= self._declared.keys():
            raise TypeError(f"{type(self).__name__} takes: {', '.join(self._declared)}")
        for name, each in self._declared.items():
            if name not in state:
                state[name] = _default(each)
        self.__dict__.update(state)
        self.__post_init__()

    def __post_init__(self) -> None:
        pass

    def __setattr__(self, name: str, value: object = None) -> None:
        raise FrozenInstanceError(f"cannot change the field {name!r}")

    __delattr__ = __setattr__


def _default(declared: Field[Any]) -> Any:
    if declared.default_factory is not MISSING:
        return declared.default_factory()
    if declared.default is MISSING:
        raise TypeError(f"the field {declared.name!r} needs a value")
    return declared.default
