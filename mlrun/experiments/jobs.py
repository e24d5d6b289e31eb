"""A job: some folds of one learner on one data set, wherever they run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from time import perf_counter
from typing import NamedTuple

from mlrun.data.task import Task
from mlrun.experiments.records import FoldRecord, record_of
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from mlrun.validation.learner import Learner
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run, Split, run_split
from mlrun.validation.scheme import Scheme
from mlrun.validation.splits import whole_split


class JobData(NamedTuple):
    """What all jobs on one data set share."""

    task: Task
    test: Task | None
    scheme: Scheme
    seed: int


class Job(NamedTuple):
    learner: Learner
    folds: Sequence[tuple[int, int]]
    """The repeat and the fold of each, from 0."""
    in_one_pass: bool
    threads: int
    compression: int


class Outcome(NamedTuple):
    records: list[FoldRecord]
    """One for each fold that finished before any failure."""
    seconds: float
    failure: str = ""


class FoldRunner:
    """Runs jobs on one data set. It keeps its place among the splits, which come in sequence."""

    def __init__(self, data: JobData) -> None:
        self._material = data
        self._splits: Iterator[Split] = iter(())
        self._repeat, self._next_fold = -1, 0

    def run(self, job: Job) -> Outcome:
        records, failure, started = [], "", perf_counter()
        try:
            with using_jobs(job.threads):
                for repeat, fold in job.folds:
                    if job.in_one_pass:
                        run = self._one_pass(job.learner)
                    else:
                        run = run_split(job.learner, self._split(repeat, fold))
                    records.append(record_of(run, job.compression))
        except MlrunError as error:
            failure = f"{error.message} {error.advice}".strip()
        except MemoryError:
            failure = "it needs more memory than there is."
        except (Exception, SystemExit) as error:
            failure = f"{type(error).__name__}: {error}"
        return Outcome(records, perf_counter() - started, failure)

    def _split(self, repeat: int, fold: int) -> Split:
        if repeat != self._repeat or fold < self._next_fold:
            self._splits, self._next_fold = self._splits_of(repeat), 0
        self._repeat = -1  # a generator that has raised cannot go on
        split = next(islice(self._splits, fold - self._next_fold, None))
        self._repeat, self._next_fold = repeat, fold + 1
        return split

    def _splits_of(self, repeat: int) -> Iterator[Split]:
        task, test, scheme, seed = self._material
        if test is not None:
            return scheme.splits_with(task, test, seed)
        if scheme.name == "bootstrap":
            return chain(scheme.splits(task, seed), [whole_split(task, seed)])
        return scheme.splits(task, seed + repeat)

    def _one_pass(self, learner: Learner) -> Run:
        task, _, scheme, seed = self._material
        runs = list(scheme.run(learner, task, seed))
        pooled = Predictions.pooled([run.predictions for run in runs])
        return runs[0]._replace(
            predictions=replace(pooled, baselines=pooled.baselines[pooled.baseline_rows]),
            training_seconds=sum(run.training_seconds for run in runs),
            testing_seconds=sum(run.testing_seconds for run in runs),
        )
