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
    """Whether it says only that a fixed bound is met, which is left out beside JSON or CSV."""


def findings(requirement: Requirement, report: Report) -> Iterator[Finding]:
    figures = report.figures()
    name = requirement.name_in(figures)
    if not requirement.reference:
        yield from _against_number(requirement, figures[name], report.baseline_figures(name))
        return
    parts = report.references(requirement.reference, name)
    if not parts or not all(parts.values()):
        raise MlrunError(
            f"there is no {requirement.reference} figure for {name} here.",
            "Compare it with a number.",
            f"--require '{requirement.text}'",
        )
    for part, references in parts.items():
        # Where there are several baselines, the condition must hold for each.
        is_met = all(requirement.against(r).is_met_by(figures[part]) for r in references.values())
        stated = _stated(requirement, {part: figures[part], **references})
        yield Finding("Met" if is_met else NOT_MET, stated)


def _against_number(
    requirement: Requirement, figure: float, baselines: Mapping[str, float]
) -> Iterator[Finding]:
    is_met = requirement.is_met_by(figure)
    stated = _stated(requirement, {requirement.name: figure})
    yield Finding("Met" if is_met else NOT_MET, stated, is_routine=is_met)
    for baseline, own in baselines.items():
        if is_met and requirement.is_met_by(own):
            yield Finding(
                "Warning",
                f"the {baseline} baseline meets {requirement.text} too, with {decimals(own)}, "
                "so this condition does not show that anything was learned.",
            )


def _stated(requirement: Requirement, figures: Mapping[str, float]) -> str:
    shown = {name: decimals(value, 8).replace("?", "undefined") for name, value in figures.items()}
    return f"{requirement.text} ({', '.join(f'{k} is {v}' for k, v in shown.items())})"
