"""An experiment's learners: their names, their sweeps and their keys."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mlrun.experiments.layout import Entrant, digest
from mlrun.experiments.libraries import installed_versions, libraries_of
from mlrun.experiments.sources import as_list
from mlrun.spec.component import Component, split_off, with_options
from mlrun.spec.grid import MOST_COMBINATIONS, combinations
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.words import as_word
from mlrun.support.errors import MlrunError, located
from mlrun.validation.learner import Learner, learners
from mlrun.validation.shorthands import WRAPPERS


class Named(NamedTuple):
    name: str
    learner: Learner


def named_learners(given: Any, filters: Sequence[Any] = (), **shorthands: Any) -> list[Named]:
    """Learners in any form. A mapping may add a `name`, and a `sweep` over its options. The
    filters and shorthands, such as `calibrate`, are for every learner."""
    named: list[Named] = []
    for spec in as_list(given):
        named += [spec] if isinstance(spec, Named) else _swept(spec)
        if len(named) > MOST_COMBINATIONS:
            raise MlrunError(
                f"an experiment has at most {MOST_COMBINATIONS:,} learners.", "Sweep fewer values."
            )
    if not named:
        raise MlrunError("an experiment needs a learner.", "See them all: mlrun learners")
    shared = shorthands | ({"filters": filters} if filters else {})
    return [Named(name, learners.build({"learner": learner, **shared})) for name, learner in named]


def _swept(spec: Any) -> list[Named]:
    if isinstance(spec, str) and spec.lstrip().startswith("{"):
        from mlrun.spec.yaml_text import parse_yaml

        spec = parse_yaml(spec)
    if not isinstance(spec, Mapping):
        learner = learners.build(spec)
        return [Named(_name(spec), learner)]
    settings = Placed(spec)
    name, sweep = settings.pop("name", None), settings.pop("sweep", {})
    with located(settings.first_place):
        learner = learners.build(settings)
    name = _name(settings) if name is None else str(name)
    if not isinstance(sweep, Mapping):
        raise MlrunError(
            "'sweep' takes a mapping of options to their values.",
            "Write it like 'sweep: {k: [1, 3, 5]}'.",
            place_of(settings, "sweep"),
        )
    return [
        Named(" ".join([name, *_words(point)]), _at_point(learner, point))
        for point in combinations(sweep)
    ]


def _at_point(learner: Learner, point: Placed) -> Learner:
    own = Placed(point)
    shorthands = split_off(own, WRAPPERS)
    return learners.build({"learner": with_options(learner, own), **shorthands})


def _name(spec: Any) -> str:
    """As close as can be to what the user wrote."""
    if isinstance(spec, Mapping):
        rest = dict(spec)
        head = rest.pop("learner", None)
        return " ".join([*([] if head is None else [_name(head)]), *_words(rest)])
    return str(spec) if isinstance(spec, Component) else os.fspath(spec).strip()


def _words(settings: Mapping[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        yield f"-{key}" if len(key) == 1 else f"--{key}"
        if isinstance(value, list) and all(isinstance(item, str | int | float) for item in value):
            value = ",".join(map(str, value))
        yield as_word(tuple(value) if isinstance(value, list) else value)


def entrants_of(named: Sequence[Named]) -> list[Entrant]:
    used = [libraries_of(each.learner) for each in named]
    versions = installed_versions(set().union(*used))
    entrants = []
    for (name, learner), names in zip(named, used, strict=True):
        spec, libraries = learner.spec(), {library: versions[library] for library in names}
        one_pass = type(learner).leave_one_out is not Learner.leave_one_out
        entrants.append(Entrant(name, digest([spec, libraries]), spec, one_pass, libraries))
    return entrants
