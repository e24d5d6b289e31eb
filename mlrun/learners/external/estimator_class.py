"""Finding the class that a spec names, without letting the name run anything else.

Importing a module runs it, so a module is judged by its name and place before it is imported.
"""

import re
import sys
from functools import cache
from importlib.util import find_spec
from inspect import isabstract
from pathlib import Path

from mlrun.learners.external.calls import outside_call, outside_module
from mlrun.support.errors import MlrunError, did_you_mean

_EXAMPLE = "Name a classifier or regressor, such as sklearn.ensemble.ExtraTreesClassifier."
_NOT_LIBRARY = re.compile(r"_.*|tests?|test_.*|conftest|setup|main|cli|scripts?|examples?")


@cache
def estimator_class(path: str) -> type:
    module_name, _, name = path.rpartition(".")
    parts = module_name.split(".")
    if not all(part.isidentifier() for part in (*parts, name)):
        raise MlrunError(f"'{path}' is not the import path of a class.", _EXAMPLE)
    if parts[0] in sys.stdlib_module_names:
        raise _not_an_estimator(path)
    outside_module("sklearn.base", path)
    if module_name not in sys.modules:
        _check_importable(path, parts)
    with outside_call(f"importing {module_name}"):
        try:
            module = outside_module(module_name, path)
        except ModuleNotFoundError as error:
            raise MlrunError(f"there is no module '{error.name}'.", _EXAMPLE) from None
        found = getattr(module, name, None)
    if found is None:
        suggestion = did_you_mean(name, dir(module))
        raise MlrunError(f"{module_name} has no class '{name}'.{suggestion}", _EXAMPLE)
    if not _is_estimator(found):
        raise _not_an_estimator(path)
    return found


def _check_importable(path: str, parts: list[str]) -> None:
    if private := next(filter(_NOT_LIBRARY.fullmatch, parts), None):
        raise MlrunError(
            f"'{path}' is not imported, as '{private}' is private or a program.",
            "Give the class's public path.",
        )
    package = parts[0]
    spec = find_spec(package)  # does not run a top-level module
    if spec is None:
        raise MlrunError(
            f"there is no learner '{path}', and no package '{package}' is installed.",
            f"Install it, or see the learners: mlrun learners. {_EXAMPLE}",
        )
    places = spec.submodule_search_locations or [spec.origin or ""]
    if any(Path(place).parent.resolve() == Path.cwd().resolve() for place in places):
        raise MlrunError(
            f"'{path}' is not imported, as '{package}' lies in the current folder.",
            "Install it as a package, or put another folder that holds it on PYTHONPATH.",
        )
    if package != "sklearn" and _is_unrelated(package):
        raise MlrunError(
            f"'{path}' is not imported, as '{package}' does not depend on scikit-learn.", _EXAMPLE
        )


def _is_unrelated(package: str) -> bool:
    """Whether it was installed by distributions of which none mentions scikit-learn."""
    from importlib.metadata import packages_distributions, requires

    owners = packages_distributions().get(package, [])
    needs = [need for owner in owners for need in requires(owner) or []]
    return bool(owners) and not any(re.match(r"(?i)scikit[-_]learn\b", need) for need in needs)


def _is_estimator(found: object) -> bool:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

    return (
        isinstance(found, type)
        and issubclass(found, BaseEstimator)
        and issubclass(found, ClassifierMixin | RegressorMixin)
        and hasattr(found, "fit")
        and hasattr(found, "predict")
        and not isabstract(found)
    )


def _not_an_estimator(path: str) -> MlrunError:
    return MlrunError(f"'{path}' is not a scikit-learn classifier or regressor class.", _EXAMPLE)
