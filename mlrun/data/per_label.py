"""Slow work on a column's texts or pictures, done once for all folds and learners."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from mlrun.data.attribute import Attribute

Result = TypeVar("Result")

_MOST_KEPT = 16

_lock = threading.RLock()
_kept: OrderedDict[Hashable, tuple[object, Any]] = OrderedDict()


def per_label(compute: Callable[..., Result], attribute: Attribute, *arguments: Hashable) -> Result:
    """`compute(attribute.labels, *arguments)`, which treats each label by itself, since test rows'
    are among them.

    Unlike `Table.derived`, it outlasts the filters that copy a fold. Labels are known by identity,
    so data that is read again is worked on again: its pictures may have changed.
    """
    labels = attribute.labels
    key = (id(labels), compute, *arguments)
    with _lock:
        if key not in _kept:
            _kept[key] = labels, compute(labels, *arguments)  # holding them keeps their id unique
        _kept.move_to_end(key)
        if len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
        return _kept[key][1]
