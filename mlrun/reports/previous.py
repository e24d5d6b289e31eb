"""An earlier run's JSON report, for `--previous`: its figures, and how it differs from this run."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mlrun.data.task import Task
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike, as_path, decode, file_errors
from mlrun.support.text import listed

_MOST_BYTES = 200_000_000
_ADVICE = "Write one with: mlrun evaluate ... --format json > OLD.json"
_NOT_SETTINGS = ("scheme", "notes", "optimistic", "test", "checksum")


class Previous(NamedTuple):
    file: str
    figures: dict[str, float]
    """By the names that `--require` takes."""
    setup: dict[str, Any]
    """The report's `task`, `class`, `data` and `validation`."""

    def check_class(self, task: Task) -> None:
        """Figures of another class, or of another kind of task, cannot be compared at all."""
        before = f"{self.setup['task']} of '{self.setup['class']}'"
        if before != (now := f"{task.kind} of '{task.target.name}'"):
            raise MlrunError(
                f"this report is of the {before}, and this run is the {now}.",
                "Choose the same --class and --task, or leave out --previous.",
                self.file,
            )

    def differences(self, setup: Mapping[str, Any]) -> list[str]:
        """What makes the figures of a run with this setup less comparable, a sentence each."""
        return [
            f"The {part} differs from that of {self.file}: {'; '.join(found)}."
            for part, differing in (("data", _of_data), ("validation", _of_validation))
            if (found := list(differing(self.setup[part], setup[part])))
        ]


def read_previous(path: PathLike) -> Previous:
    with file_errors(path, "read"), as_path(path).open("rb") as stream:
        raw = stream.read(_MOST_BYTES + 1)
    if len(raw) > _MOST_BYTES:
        raise MlrunError(
            f"an earlier report has at most {_MOST_BYTES // 10**6} MB.",
            _ADVICE,
            str(path),
        )
    try:
        report = json.loads(decode(raw, str(path)))
        setup = {part: report[part] for part in ("task", "data", "validation")}
        setup["class"] = setup["data"]["class"]
        previous = Previous(str(path), named_figures(report), setup)
        previous.differences(setup)  # so that a report of the wrong shape fails before the run
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise MlrunError(
            "this is not a report of mlrun evaluate." if raw else "this file is empty.",
            _ADVICE
            if raw
            else "The shell empties the file after > first, so send this report to another.",
            str(path),
        ) from None
    return previous


def named_figures(report: Mapping[str, Any]) -> dict[str, float]:
    """Every figure in these parts of a report, by the name that `--require` takes."""
    figures = report["summary"] | report["estimate"] | (report["weighted"] or {})
    figures |= {f"macro_{name}": value for name, value in (report["macro"] or {}).items()}
    for own in report["classes"] or ():
        figures |= {f"{name}[{own['label']}]": own[name] for name in own if name != "label"}
    return {name: math.nan if value is None else float(value) for name, value in figures.items()}


def _of_data(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    before, now = (
        {each["name"]: (each["type"], each["role"]) for each in data["attributes"]}
        for data in (old, new)
    )
    changed = [name for name in before | now if before.get(name) != now.get(name)]
    if changed:
        yield f"columns were added, dropped or changed in type or role ({listed(changed)})"
    if old["instances"] != new["instances"]:
        yield f"it has {new['instances']:,} rows, and had {old['instances']:,}"
    elif not changed and _checksums_differ(old, new):
        yield "its rows hold other values"


def _of_validation(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    settings = [key for key in new if key in old and key not in _NOT_SETTINGS]
    for key in settings if old["scheme"] == new["scheme"] else ["scheme"]:
        if old[key] != new[key]:
            yield f"{key} is {json.dumps(new[key])}, and was {json.dumps(old[key])}"
    if _checksums_differ(old, new):
        yield "the test file holds other rows"


def _checksums_differ(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    checksums = old.get("checksum"), new.get("checksum")
    return None not in checksums and checksums[0] != checksums[1]
