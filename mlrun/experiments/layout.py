"""What an experiment consists of, as plain data that a store can keep without the data sets."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from types import UnionType
from typing import Any, get_origin

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.support.stored import stored, stored_fields
from mlrun.validation.scheme import Scheme
from mlrun.validation.schemes import schemes


@stored("experiment-data")
@dataclass(frozen=True, eq=False)
class Source:
    """A data set as it was posed, and how it is split."""

    name: str
    file: str
    key: str
    """The digest of everything that a learner can see of it."""
    class_name: str
    labels: list[str]
    validation: dict[str, Any]
    """The scheme's spec. The keys of folds are made from it, so no migration may change it."""
    seed: int
    folds: int
    """The fits in one repeat."""
    grouped: bool
    costs: list[list[float]] | None
    settings: dict[str, Any]
    """The reading options and the columns' roles."""
    notes: list[str]
    warnings: list[str]
    paths: list[str] = field(default_factory=list)
    """The data and test files in full, so that no later output replaces them."""
    optimistic: bool = False
    """Whether models have seen the rows that they are tested on, or later ones."""

    @cached_property
    def scheme(self) -> Scheme:
        return schemes.build(self.validation)

    @property
    def repeats(self) -> int:
        return self.validation.get("repeats", 1)

    @property
    def kind(self) -> str:
        return "classification" if self.labels else "regression"

    @property
    def target(self) -> Attribute:
        kind: Any = "nominal" if self.labels else "numeric"
        return Attribute(self.class_name, kind, tuple(self.labels))


@stored("experiment-learner")
@dataclass(frozen=True, eq=False)
class Entrant:
    """A learner under its name in the table."""

    name: str
    key: str
    spec: dict[str, Any]
    leaves_out_in_one_pass: bool
    libraries: dict[str, str]
    """The version of each library that it uses."""


@dataclass(frozen=True, eq=False)
class Cell:
    """One learner on one data set."""

    source: Source
    entrant: Entrant
    version: str

    @property
    def in_one_pass(self) -> bool:
        scheme = self.source.scheme.name
        quick = self.entrant.leaves_out_in_one_pass and not self.source.grouped
        return scheme == "prequential" or (scheme == "loo" and quick)

    @property
    def folds(self) -> int:
        return 1 if self.in_one_pass else self.source.folds

    @property
    def fit_count(self) -> int:
        return self.folds * self.source.repeats

    @cached_property
    def series(self) -> list[str]:
        """A key for each repeat. It leaves out the number of repeats, so that more can be added."""
        source = self.source
        shared = [self.version, source.key, self.entrant.key, split_settings(source, "repeats")]
        return [digest([*shared, source.seed + repeat]) for repeat in range(source.repeats)]


@dataclass(frozen=True, eq=False)
class Layout:
    sources: Sequence[Source]
    entrants: Sequence[Entrant]
    version: str
    """Of the mlrun that ran it."""

    def cells_of(self, source: Source) -> list[Cell]:
        return [Cell(source, entrant, self.version) for entrant in self.entrants]

    @property
    def validation(self) -> str:
        """How the data sets are split, in words."""
        described = dict.fromkeys(
            source.scheme.description()
            + " (optimistic: it trains on the future)"
            * (source.optimistic and source.scheme.name != "training")
            for source in self.sources
        )
        return f"{'; '.join(described)}, seed {self.sources[0].seed}"

    def with_distinct_names(self) -> "Layout":
        names = [source.name for source in self.sources]
        for others in zip(*map(_longer_names, self.sources), strict=True):
            names = [
                other if others.count(other) < names.count(name) else name
                for name, other in zip(names, others, strict=True)
            ]
        return Layout(
            _renamed(self.sources, names),
            _renamed(self.entrants, [entrant.name for entrant in self.entrants]),
            self.version,
        )


def layout_text(layout: Layout) -> str:
    """As a store keeps it."""

    def fields_of(item: Any) -> dict[str, Any]:
        return {name: getattr(item, own) for name, own in stored_fields(type(item)).items()}

    content = {
        "sources": list(map(fields_of, layout.sources)),
        "entrants": list(map(fields_of, layout.entrants)),
        "version": layout.version,
    }
    content = json.loads(json.dumps(content, default=repr))
    return json.dumps(content | {"checksum": digest(content)})


def layout_from(text: str) -> Layout:
    """From what a store has, which may be damaged."""

    def built(declared: Any, item: dict[str, Any]) -> Any:
        own_names = stored_fields(declared)
        return declared(**{own_names[name]: value for name, value in item.items()})

    content = json.loads(text)
    if content.keys() == {"sources", "entrants", "version"}:
        _migrate_format_1(content)
    elif content.pop("checksum") != digest(content):
        raise ValueError("an experiment's description does not match its checksum")
    sources = [built(Source, each) for each in content["sources"]]
    entrants = [built(Entrant, each) for each in content["entrants"]]
    layout = Layout(sources, entrants, content["version"])
    items: list[Any] = [*layout.sources, *layout.entrants]
    for item in items:
        for each in fields(item):
            kind = get_origin(each.type) or each.type
            if kind is not UnionType and type(getattr(item, each.name)) is not kind:
                raise ValueError(f"'{each.name}' has the wrong type")
    if not (sources and entrants and all(map(_is_coherent, layout.sources))):
        raise ValueError("an experiment's description does not add up")
    return layout


def _migrate_format_1(content: dict[str, Any]) -> None:
    for entrant in content["entrants"]:
        entrant["libraries"] = {}


def _is_coherent(source: Source) -> bool:
    classes = len(source.labels)
    return (
        source.folds > 0
        and source.scheme.spec().get("repeats", 1) == source.repeats
        and (source.costs is None or np.array(source.costs, float).shape == (classes, classes))
    )


def split_settings(source: Source, *without: str) -> dict[str, Any]:
    """A test file counts by its content, which the source's key covers, and not by its name."""
    return {
        key: value
        for key, value in source.validation.items()
        if key not in ("test", "test-options", *without)
    }


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=repr).encode()).hexdigest()[:32]


def _longer_names(source: Source) -> list[str]:
    """The ends of the path come first, as they are the same from any current folder."""
    ends = (str(Path(*Path(source.file).parts[-count:])) for count in (1, 2, 3))
    return [f"{source.name} ({source.class_name})", *ends, source.file]


def _renamed(items: Sequence[Any], names: Iterable[str]) -> list[Any]:
    renamed: dict[str, Any] = {}
    for item, name in zip(items, names, strict=True):
        distinct, copy = name, 1
        while distinct in renamed:
            copy += 1
            distinct = f"{name} ({copy})"
        renamed[distinct] = replace(item, name=distinct)
    return list(renamed.values())
