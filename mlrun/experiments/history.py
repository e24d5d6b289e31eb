"""Choosing what to analyse among the experiments that share a store."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from mlrun.experiments.layout import Layout, split_settings
from mlrun.experiments.store import Stored
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

_MOST_DESCRIBED = 3


def chosen_layout(stored: Sequence[Stored], number: int | None) -> tuple[Stored, list[str]]:
    """One experiment, or the latest joined with all that are validated alike; and notes."""
    if not stored:
        raise MlrunError("this store holds no experiment.")
    if number is not None:
        for each in stored:
            if each.number == number:
                return each, []
        held = "\n  ".join(map(_described, stored))
        raise MlrunError(f"this store has no experiment {number}.", f"It has:\n  {held}")
    latest = stored[-1]
    alike = [each.layout for each in stored if _method(each.layout) == _method(latest.layout)]
    sources = _joined([each.sources for each in alike], lambda s: (s.file, s.name, s.class_name))
    entrants = _joined([each.entrants for each in alike], lambda entrant: entrant.name)
    layout = Layout(sources, entrants, latest.layout.version).with_distinct_names()
    shown = _keys(layout)
    hidden = [each for each in stored if each.layout not in alike or _keys(each.layout) - shown]
    notes = [f"Not shown in full: {_described(each)}." for each in hidden[-_MOST_DESCRIBED:]]
    if earlier := [each.number for each in hidden[:-_MOST_DESCRIBED]]:
        notes.append(f"Nor are the earlier experiments {listed(earlier)}.")
    return latest._replace(layout=layout), notes


def _keys(layout: Layout) -> set[str]:
    return {source.key for source in layout.sources} | {entrant.key for entrant in layout.entrants}


def _method(layout: Layout) -> tuple[Any, ...]:
    return layout.version, split_settings(layout.sources[0]), layout.sources[0].seed


def _joined(lists: Sequence[Sequence[Any]], identity: Callable[[Any], Hashable]) -> list[Any]:
    """A later item replaces one of the same identity or key. A later list that has the first item
    so far sets the order; any other is added at the end."""
    joined: list[Any] = []
    for later in lists:
        replaced = {mark for item in later for mark in (identity(item), item.key)}
        kept = [item for item in joined if not replaced & {identity(item), item.key}]
        joined = [*kept, *later] if kept[:1] == joined[:1] else [*later, *kept]
    return joined


def _described(stored: Stored) -> str:
    layout = stored.layout
    sizes = (
        counted(len(layout.entrants), "learner") + " on " + listed(s.name for s in layout.sources)
    )
    return f"--experiment {stored.number} ({sizes}, {layout.validation}, mlrun {layout.version})"
