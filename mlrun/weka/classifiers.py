"""A classifier on the command line: train or load, test, and print Weka's sections in its order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from mlrun.api.train import trained_on
from mlrun.data.problem import Problem
from mlrun.saving.trained import TrainedModel
from mlrun.spec.component import caveats
from mlrun.support.errors import MlrunError
from mlrun.support.outputs import check_not_a_table, check_outputs
from mlrun.support.progress import tracked
from mlrun.support.text import decimals
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import learners
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import score_model
from mlrun.validation.scheme import Scheme
from mlrun.validation.schemes import CrossValidation, Holdout, SuppliedTest, Training
from mlrun.validation.weka_costs import cost_file_text, costs_by_position
from mlrun.weka.evaluation_text import evaluation_text
from mlrun.weka.inputs import problem_of, remarks, test_problem
from mlrun.weka.invocation import Invocation, Output, Remark, checked
from mlrun.weka.model_text import graph, matrix_text, model_text, with_selection_report
from mlrun.weka.option_text import joined_words
from mlrun.weka.predictions_text import PredictionFormat
from mlrun.weka.saved import loaded

PRESETS = learners.presets


def run(call: Invocation) -> Output:
    _check_flags(call)
    job = _Job(call)
    yield from job.remarks()
    if path := call.get("-d"):
        from mlrun.saving.model_file import save_model

        save_model(job.trained, path)
    if "-g" in call:
        yield graph(job.trained)
    elif job.format:
        yield from job.prediction_table(job.format)
    else:
        yield from job.report()


def _check_flags(call: Invocation) -> None:
    call.refuse(*(flag for flag, each in call.preset.general_flags.items() if not each.is_obeyed))
    call.refuse_together("-T", "-no-cv", "-split-percentage")
    call.refuse_together("-split-percentage", "-x")
    call.refuse_together("-l", "-t", "-x", "-split-percentage")
    call.refuse_together("-p", "-classifications")
    if not ("-l" in call and "-g" in call):
        call.required("-T" if "-l" in call else "-t")
    if "-distribution" in call:
        call.required("-p")


class _Job:
    """Everything is checked and read at the start, so that a mistake never costs a run."""

    def __init__(self, call: Invocation) -> None:
        self.call, self.seed = call, call.number("-s", 1)
        self.scheme, self.format = _scheme(call), PredictionFormat.of(call)
        outputs = [call.get("-d"), self.format.file if self.format else None]
        check_outputs(outputs, map(call.get, ("-t", "-T", "-l", "-m")))
        check_not_a_table(call.get("-d"))
        self.train: Problem | None = None
        if "-l" in call:
            self.trained = loaded(call)
            self.learner = self.trained.learner
        else:
            self.learner = learners.from_words(call.preset.weka_class, call.own)
            self.train = problem_of(call.required("-t"), call)
            self.learner = _with_cost_file(self.learner, self.train.dataset.name)
        self.test: Problem | None = None
        if source := call.get("-T"):
            schema = self.train.schema if self.train else self.trained.schema
            self.test = test_problem(source, schema, call)
        self.tested: Problem = self.test or self.train  # type: ignore[assignment]
        self.costs = self._costs()

    @cached_property
    def trained(self) -> TrainedModel:
        assert self.train
        trained = trained_on(self.train, self.learner, self.seed)
        is_shown = "-d" in self.call or not ("-o" in self.call or self.format)
        return with_selection_report(trained, self.train.task) if is_shown else trained

    def remarks(self) -> Iterator[Remark]:
        yield from (Remark("Note", text) for text in caveats(self.learner))
        datasets = [each.dataset for each in (self.train, self.test) if each]
        found = list(remarks(*datasets))
        if self.train:
            setup = Setup(self.train, self.scheme, self.seed, self.test)
            found += [Remark("Warning", text) for text in setup.warnings]
        yield from dict.fromkeys(found)

    def report(self) -> Iterator[str]:
        call = self.call
        if "-o" not in call:
            model = model_text(self.trained, self.train)
            yield f"\nOptions: {joined_words(call.own)} \n" if call.own else ""
            yield f"\n=== Classifier model (full training set) ===\n\n{model}\n"
            yield _time("build model", self.trained.training_seconds if self.train else 0)
        yield self._cost_section()
        if self.train and "-v" not in call:
            yield self._section(Training(), self.train)
        if not isinstance(self.scheme, Training):
            yield self._section(self.scheme, self.tested)

    def prediction_table(self, format: PredictionFormat) -> Iterator[str]:
        columns = format.columns(self.tested)
        yield self._cost_section()
        is_cv = isinstance(self.scheme, CrossValidation)
        where = "under cross-validation" if is_cv else f"on {_TESTED_ON[self.scheme.name]}"
        table = format.table(self._predictions(self.scheme, self.tested), columns)
        if format.file:
            from mlrun.support.outputs import write_text

            write_text(format.file, [table])
        yield f"\n\n=== Predictions {where} ===\n\n" + ("" if format.suppress else table) + "\n"

    def _cost_section(self) -> str:
        if self.costs is None:
            return ""
        return f"\n=== Evaluation Cost Matrix ===\n\n{matrix_text(self.costs)}\n"

    def _section(self, scheme: Scheme, tested: Problem) -> str:
        started = perf_counter()
        predictions = replace(self._predictions(scheme, tested), costs=self.costs)
        seconds = perf_counter() - started
        if isinstance(scheme, CrossValidation):
            heading = _time("perform cross-validation", seconds) + "\n"
        else:
            heading = _time(f"test model on {_TESTED_ON[scheme.name]}", seconds)
        text = evaluation_text(
            predictions,
            relative="-l" not in self.call,
            entropies="-k" in self.call,
            per_class="-do-not-output-per-class-statistics" not in self.call,
        )
        return f"{heading}\n=== {scheme.title(predictions.kind)} ===\n\n{text}\n"

    def _predictions(self, scheme: Scheme, tested: Problem) -> Predictions:
        task = tested.task
        if scheme.trains_on_everything:
            return score_model(self.trained, task, self.trained.baseline).predictions
        runs = tracked(scheme.run(self.learner, task, self.seed), scheme.split_count(task), "folds")
        return Predictions.pooled(run.predictions for run in runs)

    def _costs(self) -> np.ndarray | None:
        if (path := self.call.get("-m")) is None:
            return None
        return costs_by_position(cost_file_text(path), self.tested.task.target, path)


_TESTED_ON = {"training": "training data", "test": "test data", "holdout": "test split"}


def _scheme(call: Invocation) -> Scheme:
    if source := call.get("-T"):
        return SuppliedTest(test=source)
    if percent := call.get("-split-percentage"):
        share = checked("-split-percentage", percent, float, above=0, below=100)
        return Holdout(
            train_percent=share, order="file" if "-preserve-order" in call else "shuffled"
        )
    if "-preserve-order" in call:
        raise MlrunError("-preserve-order applies only to a split.", "Add -split-percentage P.")
    return (
        Training() if "-no-cv" in call else CrossValidation(folds=call.number("-x", 10, at_least=2))
    )


def _with_cost_file(learner: Any, relation: str) -> Any:
    """Given no costs, CostSensitiveClassifier reads those that are named after the relation."""
    if learner.name != "cost-weighted" or learner.costs or learner.matrix is not None:
        return learner
    try:
        return replace(learner, matrix=cost_file_text(f"{relation}.cost"))
    except MlrunError as error:
        error.advice = "Give the costs with -cost-matrix '[0 5; 1 0]' or -C FILE."
        raise


def _time(action: str, seconds: float) -> str:
    return f"\nTime taken to {action}: {decimals(seconds, 2)} seconds\n"
