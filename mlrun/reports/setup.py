"""How a validation was set up, for the head of a text report and for JSON."""

from typing import Any

import numpy as np

from mlrun.data.problem import Problem
from mlrun.reports.report import data_content, data_fields, scheme_fields
from mlrun.support.text import counted, one_line
from mlrun.validation.evaluation import Evaluation, Setup


def column_roles(problem: Problem) -> dict[str, str]:
    """The role of each column that is not a plain predictor."""
    predictors = {attribute.name for attribute in problem.task.features.attributes}
    unused = {a.name: "not used" for a in problem.dataset.attributes if a.name not in predictors}
    roles = unused | dict.fromkeys(problem.ids, "id") | {problem.task.target.name: "class"}
    if problem.time is not None:
        roles[problem.time] = "time"
    if problem.weight is not None:
        roles[problem.weight.name] = "weight"
    return roles


def run_fields(evaluation: Evaluation) -> dict[str, object]:
    return {**scheme_fields(evaluation.learner), **setup_fields(evaluation.setup)}


def setup_fields(setup: Setup) -> dict[str, object]:
    """The run information, but for the learner."""
    task = setup.problem.task
    notes = setup.test.dataset.notes if setup.test and setup.test is not setup.problem else ()
    classes = f", {counted(task.class_count, 'class', 'classes')}" if task.class_count else ""
    return {
        **data_fields(setup.problem.dataset, column_roles(setup.problem)),
        "Task": f"{task.kind} of '{one_line(task.target.name)}'{classes}",
        "Test mode": "\n".join([tested_how(setup), *map(one_line, notes)]),
        "Seed": setup.seed,
    }


def tested_how(setup: Setup) -> str:
    scheme, groups = setup.scheme, setup.problem.task.groups
    mode = one_line(scheme.description())
    if groups is not None and not scheme.trains_on_everything:
        mode += f", keeping {counted(len(np.unique(groups)), 'group')} whole"
    if setup.is_optimistic and scheme.name != "training":
        mode += " (optimistic: it trains on the future)"
    return mode


def problem_content(problem: Problem) -> dict[str, Any]:
    """The `task` and `data` parts of a JSON report."""
    data = data_content(problem.dataset, column_roles(problem))
    return {"task": problem.task.kind, "data": {**data, "class": problem.task.target.name}}


def setup_content(setup: Setup) -> dict[str, Any]:
    """The `task`, `data` and `validation` parts."""
    validation = {
        **setup.scheme.spec(),
        "seed": setup.seed,
        "grouped": setup.problem.task.groups is not None,
        "optimistic": setup.is_optimistic,
        "notes": setup.test.dataset.notes if setup.test else (),
    }
    return {**problem_content(setup.problem), "validation": validation}
