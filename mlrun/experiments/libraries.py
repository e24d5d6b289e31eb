"""The versions of the code outside mlrun that a learner's results depend on."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mlrun.filters.networks.network import folder_digest
from mlrun.spec.component import Component, components_in
from mlrun.support.files import as_path
from mlrun.validation.learner import Learner

_ALWAYS_USED = ("numpy", "scipy")
_MODULE, _NETWORK = "the module ", "the network "
_distributions = cache(metadata.packages_distributions)
SCRIPT = f"{_MODULE}__main__"


def libraries_of(learner: Learner) -> list[str]:
    """Its distributions and outside modules, with those of the learners and filters inside it."""
    names = set(_ALWAYS_USED)
    for component in components_of(learner):
        names.update(component.libraries)
        network = component.spec()["model"] if component.name == "embed" else None
        if network and as_path(network).is_dir():
            names.add(_NETWORK + network)
        for module in _outside_modules(component):
            names.add(_MODULE + module)
            package = module.partition(".")[0]
            if package != "sklearn":  # which `estimator` declares, and this search is slow
                names.update(_distributions().get(package, ()))
    return sorted(names)


def installed_versions(names: Iterable[str]) -> dict[str, str]:
    """Nothing is imported for this. A module's version is the digest of its text."""
    return {name: _version(name) or "none" for name in names}


def components_of(learner: Learner) -> Iterator[Component]:
    """With those that only a tuner's grid names."""
    for component in components_in(learner):
        yield component
        for tried in _learners_tried(component) if component.name == "tuned" else ():
            yield from components_of(tried)


def _learners_tried(tuned: Any) -> Iterator[Learner]:
    """A grid may be too large to list, so each option that can name code is varied by itself."""
    from mlrun.learners.meta.candidates import every_candidate

    first = {path: values[:1] for path, values in tuned.tune.items()}
    for path, values in tuned.tune.items():
        if any(isinstance(value, str | Mapping | list | tuple | Component) for value in values):
            yield from (
                each.learner for each in every_candidate(tuned.base, first | {path: values})
            )


def _outside_modules(component: Component) -> Iterator[str]:
    """The modules of plug-ins and outside estimators, which may change without a new version."""
    if not type(component).__module__.startswith("mlrun."):
        yield type(component).__module__
    if component.name == "estimator":
        path = component.spec()["path"]
        yield from filter(None, (path.partition(".")[0], path.rpartition(".")[0]))


def _version(name: str) -> str:
    if name.startswith(_MODULE):
        return _code_digest(name.removeprefix(_MODULE))[:16]
    if name.startswith(_NETWORK):
        return folder_digest(as_path(name.removeprefix(_NETWORK)))[:16]
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""


def _code_digest(module: str) -> str:
    """The digest is the same whether or not the module has been imported."""
    package, *inner = module.split(".")
    loaded = sys.modules.get(package)
    found = getattr(loaded, "__spec__", None) if loaded else find_spec(package)
    for name in inner:
        found = found and PathFinder.find_spec(name, found.submodule_search_locations or [])
    file = getattr(loaded, "__file__", None) if module == "__main__" else found and found.origin
    if file and Path(file).is_file():
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()
    # Code that was typed into a notebook may have changed since.
    return os.urandom(16).hex() if module == "__main__" else ""
