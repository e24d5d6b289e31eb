"""The learners that a `tune:` mapping describes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mlrun.learners.meta.filtered import Filtered
from mlrun.spec.component import option_at, plain, with_options
from mlrun.spec.grid import combinations, grid_values, point
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.words import as_word
from mlrun.support.errors import MlrunError, located
from mlrun.validation.learner import Learner, learners

LEARNER = "learner"
"""The key whose values replace the learner itself, behind the same filters."""


class Candidate(NamedTuple):
    label: str
    learner: Learner


def resolved_grid(base: Learner, tune: Mapping[str, Any]) -> Placed:
    """The grid as lists of plain, checked values: no ranges and no names of files."""
    grid = point(tune, tuple(grid_values(tune).values()))
    if LEARNER in grid:
        with located(place_of(tune, LEARNER)):
            grid[LEARNER] = [learners.build(spec).spec() for spec in grid[LEARNER]]
        core = behind_filters(base)
        if core.spec() not in grid[LEARNER] and " " in str(core):
            raise MlrunError(
                f"the learners to try replace '{core}', so its options would have no effect.",
                "Give each learner in the list its own options.",
                place_of(tune, LEARNER),
            )
    first = point(grid, tuple(values[0] for values in grid.values()))
    first.pop(LEARNER, None)
    for learner in [with_learner(base, spec) for spec in grid.get(LEARNER, [])] or [base]:
        start = with_options(learner, first)
        for path in first:
            with located(place_of(tune, path)):
                for value in grid[path]:
                    with_options(start, {path: value})
                if not (option := option_at(start, path)).is_mapping and "." not in path:
                    grid[path] = [plain(option.checked(value)) for value in grid[path]]
    return grid


def every_candidate(base: Learner, grid: Mapping[str, Any]) -> list[Candidate]:
    return [_candidate(base, settings) for settings in combinations(grid)]


def random_candidates(
    base: Learner, grid: Mapping[str, Any], tries: int, seed: int
) -> Iterator[Candidate]:
    """Different points of the grid, which is never listed and so may be of any size."""
    import random

    rng, sizes = random.Random(seed), [len(values) for values in grid.values()]
    drawn: dict[tuple[int, ...], None] = {}
    while len(drawn) < min(tries, math.prod(sizes)):
        drawn[tuple(int(rng.random() * size) for size in sizes)] = None
    for positions in sorted(drawn):
        chosen = tuple(values[at] for values, at in zip(grid.values(), positions, strict=True))
        yield _candidate(base, point(grid, chosen))


def _candidate(base: Learner, settings: Placed) -> Candidate:
    words = []
    if LEARNER in settings:
        spec = settings.pop(LEARNER)
        base, words = with_learner(base, spec), [str(learners.build(spec))]
    words += [f"{path}={as_word(value)}" for path, value in settings.items()]
    return Candidate(", ".join(words), with_options(base, settings))


def behind_filters(learner: Learner) -> Learner:
    return behind_filters(learner.base) if isinstance(learner, Filtered) else learner


def with_learner(base: Learner, spec: Any) -> Learner:
    """Another learner behind the same filters."""
    if isinstance(base, Filtered):
        return replace(base, base=with_learner(base.base, spec))
    return learners.build(spec)
