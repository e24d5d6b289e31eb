"""Holding a report's figures against the conditions of `--require`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mlrun.reports.report import Report
from mlrun.spec.requirements import Requirement
from mlrun.support.errors import MlrunError
from mlrun.support.text import decimals

NOT_MET = "Not met"


class Finding(NamedTuple):
    kind: str
    message: str
    is_routine: bool = False
    """A number that is met is no news beside a report that only a program reads."""


def findings(requirement: Requirement, report: Report) -> Iterator[Finding]:
    figures = report.figures()
    name = requirement.name_in(figures)
    if requirement.reference:
        for part in report.figures_behind(name):
            yield _against_reference(requirement, report, part, figures[part])
        return
    is_met = requirement.is_met_by(figures[name])
    stated = _stated({requirement.name: figures[name]})
    yield Finding("Met" if is_met else NOT_MET, f"{requirement.text} ({stated})", is_met)
    if is_met:
        for baseline, figure in report.baseline_figures(name).items():
            if requirement.is_met_by(figure):
                yield Finding(
                    "Warning",
                    f"the {baseline} baseline meets {requirement.text} too, with "
                    f"{decimals(figure)}, so this condition does not show that anything was "
                    "learned.",
                )


def _against_reference(
    requirement: Requirement, report: Report, name: str, figure: float
) -> Finding:
    """Where there are several baselines, the condition must hold for each."""
    references = report.reference_figures(requirement.reference, name)
    if not references:
        raise MlrunError(
            f"there is no {requirement.reference} figure for {name} here.",
            "Compare it with a number.",
            f"--require '{requirement.text}'",
        )
    is_met = all(requirement.against(each).is_met_by(figure) for each in references.values())
    stated = _stated({name: figure, **references})
    return Finding("Met" if is_met else NOT_MET, f"{requirement.text} ({stated})")


def _stated(figures: Mapping[str, float]) -> str:
    shown = {name: decimals(value, 8).replace("?", "undefined") for name, value in figures.items()}
    return ", ".join(f"{name} is {value}" for name, value in shown.items())
