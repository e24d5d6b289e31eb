"""Saved models in a comparison: each is scored as `evaluate --model` does, on the test rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlrun.api.plan import Plan, costs_for
from mlrun.api.saved_models import ModelSource, evaluate_trained
from mlrun.api.settings import Settings
from mlrun.data.problem import Problem
from mlrun.experiments.layout import Entrant, digest
from mlrun.experiments.records import FoldRecord, record_of
from mlrun.reports.model import ModelReport
from mlrun.spec.component import settings_of
from mlrun.support.errors import MlrunError
from mlrun.validation.answers import Answers
from mlrun.validation.evaluation import Evaluation, Setup
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run
from mlrun.validation.schemes import SuppliedTest


class ScoredModel(NamedTuple):
    name: str
    evaluation: Evaluation

    def entrant(self) -> Entrant:
        """Its key is the digest of its answers, so a store never mistakes it for another model."""
        spec, arrays = self.evaluation.learner.spec(), self._record(self.evaluation.held_out).arrays
        return Entrant(
            self.name, digest([spec, hashlib.sha256(arrays).hexdigest()]), spec, False, {}
        )

    def record(self, setup: Setup) -> FoldRecord:
        """Its fit as a store keeps it, with the classes in the order of the comparison."""
        own, labels = self.evaluation.held_out, setup.tested.task.target.labels
        if not labels:
            return self._record(own)
        codes = np.array([labels.index(label) for label in own.target.labels])

        def placed(columns: np.ndarray) -> np.ndarray:
            wider = np.zeros((len(columns), len(labels)), columns.dtype)
            wider[:, codes] = columns
            return wider

        sets = None if own.answers.intervals is None else placed(own.answers.intervals)
        answers = Answers(placed(own.predicted), codes[own.decisions], sets)
        return self._record(replace(own, answers=answers, baselines=placed(own.baselines)))

    def _record(self, held_out: Predictions) -> FoldRecord:
        done = self.evaluation
        seconds = done.training_seconds, done.testing_seconds
        return record_of(Run(held_out, np.nan, *seconds, done.facts[0]), compression=1)


def scored_models(
    models: Sequence[ModelSource], file: Any, plan: Plan, with_learners: bool
) -> list[ScoredModel]:
    """Beside learners, they are scored on the test file; alone, on the data."""
    if with_learners and plan.test is None:
        raise MlrunError(
            "a saved model cannot be validated on splits, since it is already trained.",
            "To compare it with learners, give their training file and --test FILE.",
        )
    if plan.test is None and plan.scheme.spec() != Settings({}).take_scheme().spec():
        raise MlrunError(
            "saved models are scored on the whole file.", "Leave out the options of validation."
        )
    given = settings_of(plan.reading) | {"class": plan.roles.class_, "ignore": plan.roles.ignore}
    tested = file if plan.test is None else plan.test
    return [
        ScoredModel(_name(model), evaluate_trained(model, tested, Settings(given)))
        for model in models
    ]


def setup_with(scored: Sequence[ScoredModel], of_learners: Setup | None, costs: Any) -> Setup:
    """One setup for all: that of the learners, if any, with every label that a model knows."""
    setup = of_learners or scored[0].evaluation.setup
    if not scored:
        return setup
    tested = setup.tested
    for each in scored:
        _check_same_rows(each, tested)
    known = (label for each in scored for label in each.evaluation.held_out.target.labels)
    target = replace(
        tested.task.target, labels=tuple(dict.fromkeys([*tested.task.target.labels, *known]))
    )
    tested = tested._replace(task=replace(tested.task, target=target))
    matrix = costs_for(costs, [each.evaluation.learner for each in scored], tested)
    if of_learners:
        return replace(setup, test=tested, costs=matrix)
    return Setup(tested, SuppliedTest(test=tested.dataset.origin), setup.seed, tested, matrix)


def model_warnings(scored: Sequence[ScoredModel]) -> list[str]:
    warnings = [warning for each in scored for warning in each.evaluation.setup.warnings]
    return warnings + [
        f"{each.name} was trained on these very rows, so its figures are optimistic."
        for each in scored
        if each.evaluation.setup.scheme.name == "training"
    ]


def _check_same_rows(model: ScoredModel, tested: Problem) -> None:
    own, shared = model.evaluation.setup.tested.task, tested.task
    outcomes = own.outcomes
    if own.class_count:
        codes = {label: code for code, label in enumerate(shared.target.labels)}
        outcomes = np.array([*(codes.get(each, -1) for each in own.target.labels), np.nan])[
            own.classes
        ]
    if own.target.name != shared.target.name or not np.array_equal(outcomes, shared.outcomes, True):
        raise MlrunError(
            f"{model.name} is for the {own.kind} of '{own.target.name}', and the others for the "
            f"{shared.kind} of '{shared.target.name}'.",
            "Compare models of one class, with the same labels.",
        )


def _name(model: ModelSource) -> str:
    if isinstance(model, ModelReport):
        return str(model.file or model.trained.learner)
    return str(model)
