"""Probabilities that are corrected by out-of-fold predictions."""

from dataclasses import dataclass, replace
from typing import Literal

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.calibration_map import CalibrationMap, fit_calibration
from mlrun.learners.meta.wrapping import Wrapper, WrappingModel, fit_with_out_of_fold
from mlrun.spec.options import REQUIRED, option
from mlrun.support.stored import stored
from mlrun.support.text import counted
from mlrun.validation.answers import Answers
from mlrun.validation.learner import Learner, Model, OutOfFoldFit, learners


@stored("calibrated-model")
@dataclass(frozen=True, eq=False)
class CalibratedModel(WrappingModel):
    calibration: CalibrationMap

    def answer(self, features: Table) -> Answers:
        base = self.model.answer(features)
        return replace(base, predicted=self.calibration.apply(base.predicted))

    def facts(self) -> dict[str, float | str]:
        return {**self.model.facts(), "calibration": self.calibration.method}


@learners.register("calibrated")
@dataclass(frozen=True, kw_only=True)
class Calibrated(Wrapper):
    """Correct another learner's probabilities by how its out-of-fold predictions turned out.

    `--calibrate` and a spec's `calibrate: true` are short for this.
    """

    base: Learner = option(REQUIRED, "The learner whose probabilities are corrected.")
    calibration: Literal["auto", "temperature", "sigmoid", "spline", "class-splines"] = option(
        "auto", "The method; auto takes the most flexible one that the rows can afford, or none."
    )
    calibration_folds: int = option(5, "How many inner folds give the predictions.", at_least=2)

    def fit(self, train: Task, seed: int) -> Model:
        return self.fit_out_of_fold(train, seed)[0]

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit:
        model, rows, predicted = fit_with_out_of_fold(
            self.base, train, self.calibration_folds, seed
        )
        calibration = fit_calibration(predicted, train.take(rows), self.calibration)
        evidence = counted(len(rows), "out-of-fold prediction")
        preface = f"Probabilities calibrated by the method '{calibration.method}', from {evidence}:"
        if calibration.method == "none":
            preface = f"Probabilities left as they are, since {evidence} show no miscalibration:"
        return CalibratedModel(model, preface, calibration), rows, calibration.apply(predicted)
