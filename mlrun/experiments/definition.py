"""An experiment file, checked line by line and turned into the settings of `compare`."""

import contextlib
import glob
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.experiments.entrants import named_learners
from mlrun.experiments.measures import find_measure
from mlrun.experiments.options import SHIPPED, Analysis, Execution
from mlrun.experiments.sources import as_entry, as_list, data_entries, normalised
from mlrun.spec.options import option_name, options_of
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.yaml_text import read_yaml
from mlrun.support.errors import MlrunError, did_you_mean, located
from mlrun.support.files import shipped_folder
from mlrun.support.text import listed
from mlrun.validation.run_options import RunOptions
from mlrun.validation.schemes import SCHEMES, schemes
from mlrun.validation.shorthands import Shorthands

_OPTION_GROUPS = (ReadOptions, Roles, RunOptions, *SCHEMES, Shorthands, Execution, Analysis)
_OPTIONS = {name: option for each in _OPTION_GROUPS for name, option in options_of(each).items()}
_SHARED_KEYS = ("data", "learners", "validation", "metrics", "filters", "costs", "per-fold")
_PER_DATASET_KEYS = (
    "file",
    "name",
    "test",
    "test-options",
    "costs",
    *options_of(Roles),
    *options_of(ReadOptions),
)
_NO_VALUE_ADVICE = "A colon needs a space after it, and a list its brackets: {ignore: [a, b]}."


def read_definition(path: Path) -> Placed:
    """Its paths are relative to the file. A shipped example keeps its outputs where it is run."""
    with located(str(path)):
        content = read_yaml(path)
        if not isinstance(content, Mapping):
            raise MlrunError("this is not an experiment.", "It needs 'data:' and 'learners:'.")
        _check_keys(content, (*_SHARED_KEYS, *_OPTIONS), "an experiment")
        settings = normalised(content)
        for key in ("data", "learners"):
            if not settings.get(key):
                raise MlrunError(f"an experiment needs '{key}:'.", "List one or more.")
        if "metric" in settings and "metrics" in settings:
            message = "'metric' and 'metrics' are the same setting."
            raise MlrunError(message, "Keep one of them.", place_of(settings, "metrics"))
        folder = path.parent
        _resolve_inputs(settings, folder)
        with located(place_of(settings, "data")):
            entries = []
            for each in as_list(settings["data"]):
                if isinstance(each, Mapping):
                    _check_keys(each, _PER_DATASET_KEYS, "a data set")
                entries.append(as_entry(each))
                _resolve_inputs(entries[-1], folder)
            settings["data"] = data_entries(entries)
        _build_components(settings, folder)
    outputs = Path() if folder == shipped_folder(SHIPPED) else folder
    settings.setdefault("store", path.with_suffix(".sqlite").name if path.is_file() else "none")
    for key in ("store", "per-fold"):
        if key in settings and (name := _path_in(settings, key)).lower() != "none":
            settings[key] = str(outputs / Path(name).expanduser())
    return settings


def _path_in(settings: Placed, key: str) -> str:
    if type(settings[key]) not in (str, int):
        advice = "Write 'store: none' to keep nothing." if key == "store" else ""
        raise MlrunError(f"'{key}' takes one path.", advice, place_of(settings, key))
    return str(settings[key])


def _check_keys(settings: Mapping[str, Any], known: tuple[str, ...], holder: str) -> None:
    for typed, value in settings.items():
        key = option_name(typed)
        with located(place_of(settings, typed)):
            if key not in known:
                raise MlrunError(
                    f"{holder} has no setting '{key}'.{did_you_mean(key, known)}",
                    _NO_VALUE_ADVICE
                    if value is None
                    else f"Its settings: {listed(known, len(known))}.",
                )
            if value is None:
                continue
            if key in ("metric", "metrics"):
                for name in _OPTIONS["metric"].checked(value):
                    find_measure(name)
            elif key in _OPTIONS and key != "test":
                _OPTIONS[key].checked(value)


def _resolve_inputs(settings: Placed, folder: Path) -> None:
    for key, shipped in (("file", "datasets"), ("test", "datasets"), ("costs", "configs")):
        value = settings.get(key)
        if value is None or (key == "costs" and str(value).lstrip().startswith("{")):
            continue
        settings[key] = _resolved_in_folder(folder, _path_in(settings, key), shipped)


def _resolved_in_folder(folder: Path, name: str, shipped: str) -> str:
    """The file in the experiment's folder, or else a sample; never one in the current folder."""
    path, sample = folder / Path(name).expanduser(), shipped_folder(shipped) / name
    if os.path.lexists(path) or name == "-":
        return name if name == "-" else str(path)
    if Path(name).name == name and os.path.lexists(sample):
        return str(sample) if os.path.lexists(name) else name
    if glob.has_magic(name):
        return str(glob.escape(str(folder)) / Path(name).expanduser())
    return str(path)


def _build_components(settings: Placed, folder: Path) -> None:
    # A spec file may be named at any depth of a spec, or by another spec file.
    with contextlib.chdir(folder):
        with located(place_of(settings, "learners")):
            named = named_learners(settings["learners"])
        with located(place_of(settings, "filters")):
            settings["learners"] = named_learners(named, as_list(settings.pop("filters", None)))
    validation = settings.get("validation")
    with located(place_of(settings, "validation")):
        if validation is not None and validation != "test":
            scheme = schemes.build(validation)
            if test := getattr(scheme, "test", None):
                settings["validation"], settings["test"] = (
                    "test",
                    _resolved_in_folder(folder, test, "datasets"),
                )
