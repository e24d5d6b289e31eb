"""The validation schemes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from mlrun.data.task import Task
from mlrun.spec.options import REQUIRED, option, options_of
from mlrun.spec.registry import Registry
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted
from mlrun.validation.bootstrap import blend_632_plus
from mlrun.validation.episodes import accuracy_interval, episode_splits, usual_ways
from mlrun.validation.forward import Timeline
from mlrun.validation.learner import Learner
from mlrun.validation.passes import leave_one_out, prequential
from mlrun.validation.predictions import Predictions
from mlrun.validation.resampling import Run, Split
from mlrun.validation.scheme import Scheme
from mlrun.validation.splits import (
    bootstrap_splits,
    fold_splits,
    holdout_split,
    unit_count,
    whole_split,
)

schemes: Registry[Scheme] = Registry(
    "scheme",
    "mlrun.validation.schemes",
    synonyms={"leave-one-out": "loo", "cross-validation": "cv", "split": "holdout"},
)

MOST_REPEATS = 100_000
_USUAL_FOLDS = 10
_FORWARD_FOLDS = 5
_COPIES_IN_ONE_PASS = 7
"""Each row has a baseline of its own, and running totals behind it."""
_TEST_HELP = (
    "A file to test on, after training on all of the data. With episodes, the file of new classes "
    "that they are drawn from."
)
_TEST_OPTIONS_HELP = (
    "Options for reading the test file where it differs, in one string: '--sheet 2'."
)


def _repeats_option() -> int:
    help = "How often to repeat cv or holdout, with the seed raised by 1 each time."
    return option(1, help, at_least=1, at_most=MOST_REPEATS)


def _repeated(repeats: int) -> str:
    return f", repeated {repeats} times" if repeats > 1 else ""


@schemes.register("cv")
class CrossValidation(Scheme):
    """Test on each of k folds in turn; they are stratified, and the very folds that Weka makes."""

    folds: int = option(_USUAL_FOLDS, "How many folds cv has.", at_least=2)
    repeats: int = _repeats_option()

    def for_task(self, task: Task) -> "CrossValidation":
        """Fewer groups than the usual number of folds get a fold each."""
        if task.groups is None or self.folds != _USUAL_FOLDS:
            return self
        return replace(self, folds=min(self.folds, max(unit_count(task), 2)))

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        for repeat in range(self.repeats):
            yield from fold_splits(task, self.folds, seed + repeat)

    def split_count(self, task: Task) -> int:
        return self.folds * self.repeats

    def title(self, task_kind: str) -> str:
        stratified = task_kind == "classification"
        return "Stratified cross-validation" if stratified else "Cross-validation"

    def description(self) -> str:
        return f"{self.folds}-fold cross-validation{_repeated(self.repeats)}"


@schemes.register("forward")
class Forward(Scheme):
    """Train on the past and test on the next stretch of time, several times over."""

    heading = "Forward validation"

    folds: int | None = option(
        None, f"How many folds: by default 10 for cv, {_FORWARD_FOLDS} for forward.", at_least=2
    )
    gap: int = option(
        0,
        "How many timestamps (values of the time) forward skips between training and testing.",
        at_least=0,
    )

    def goes_forward(self) -> bool:
        return True

    def for_task(self, task: Task) -> "Forward":
        return replace(self, folds=self.split_count(task))

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        return Timeline(task).folds(self.split_count(task), seed, self.gap)

    def split_count(self, task: Task) -> int:
        return self.folds or min(_FORWARD_FOLDS, max(Timeline(task).timestamp_count - 1, 1))

    def description(self) -> str:
        gap = f", after a gap of {counted(self.gap, 'timestamp')}" if self.gap else ""
        return f"{self.folds}-fold forward validation: train on the past, test on what follows{gap}"


@schemes.register("holdout")
class Holdout(Scheme):
    """Train on a percentage of the rows and test on the rest."""

    heading = "Error on test split"

    train_percent: float = option(
        66, "How much of the data holdout trains on.", at_least=1, below=100
    )
    order: Literal["shuffled", "stratified", "file", "time"] | None = option(
        None,
        "How holdout picks its training rows: 'file' takes the first, 'time' the earliest. "
        "By default time if there is one, or else shuffled.",
    )
    repeats: int = _repeats_option()

    def __post_init__(self) -> None:
        if not self.shuffles() and self.repeats > 1:
            raise MlrunError(
                f"a holdout in {self.order} order is the same each time.", "Use --repeats 1."
            )

    def may_group_copies(self) -> bool:
        return self.order not in ("stratified", "file")

    def goes_forward(self) -> bool:
        return self.order == "time"

    def shuffles(self) -> bool:
        return self.order not in ("file", "time")

    def for_task(self, task: Task) -> "Holdout":
        is_timed = task.times is not None and self.repeats == 1
        return replace(self, order=self.order or ("time" if is_timed else "shuffled"))

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        for repeat in range(self.repeats):
            yield holdout_split(task, self.train_percent, seed + repeat, self.order)

    def split_count(self, task: Task) -> int:
        return self.repeats

    def description(self) -> str:
        return (
            f"split {self.train_percent:g}% train, remainder test, {self.order} order"
            + _repeated(self.repeats)
        )


@schemes.register("loo")
class LeaveOneOut(Scheme):
    """Test on each row, or each group, after training on all others."""

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        return fold_splits(task, self.split_count(task), seed)

    def split_count(self, task: Task) -> int:
        return unit_count(task)

    def predictions_held(self, test: Task) -> float:
        return _COPIES_IN_ONE_PASS * len(test)

    def title(self, task_kind: str) -> str:
        return CrossValidation().title(task_kind)

    def description(self) -> str:
        return "leave-one-out cross-validation"

    def run(self, learner: Learner, task: Task, seed: int) -> Iterator[Run]:
        one_pass = leave_one_out(learner, task, seed)
        return iter([one_pass]) if one_pass else super().run(learner, task, seed)


@schemes.register("bootstrap")
class Bootstrap(Scheme):
    """Train on rows drawn with replacement, test on the others, and report the .632+ estimate."""

    heading = "Bootstrap .632+ estimate"
    has_own_figures = True

    samples: int = option(50, "How many samples bootstrap draws.", at_least=1, at_most=MOST_REPEATS)

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        return bootstrap_splits(task, self.samples, seed)

    def split_count(self, task: Task) -> int:
        return self.samples

    def predictions_held(self, test: Task) -> float:
        return 4 * 0.368 * len(test) * self.samples  # blending copies those of the undrawn rows

    def description(self) -> str:
        return f"bootstrap .632+ from {self.samples} samples"

    def estimate(
        self, held_out: Predictions, learner: Learner, task: Task, seed: int
    ) -> tuple[Predictions, dict[str, float]]:
        (training,) = Training().run(learner, task, seed)
        return blend_632_plus(held_out, training.predictions)


@schemes.register("training")
class Training(Scheme):
    """Test on the training rows themselves, which is optimistic."""

    heading = "Error on training data"
    trains_on_everything = True

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        yield whole_split(task, seed)

    def description(self) -> str:
        return "evaluate on training data (optimistic: the model has seen these rows)"


@schemes.register("test")
class SuppliedTest(Scheme):
    """Train on all rows and test on another file, matched by column name and label."""

    heading = "Error on test data"
    trains_on_everything = True

    test: str = option(REQUIRED, _TEST_HELP)
    test_options: str | None = option(None, _TEST_OPTIONS_HELP)

    def description(self) -> str:
        return f"user supplied test set: {self.test}"


@schemes.register("episodes")
class Episodes(Scheme):
    """Learn N classes from K rows each, many times over."""

    heading = "Few-shot episodes"
    has_own_figures = True

    ways: int | None = option(None, "Classes in an episode; by default up to 5.", at_least=2)
    shots: int = option(5, "Training rows for each class of an episode.", at_least=1)
    queries: int = option(15, "Test rows for each class of an episode, at most.", at_least=1)
    episodes: int = option(600, "How many episodes to draw.", at_least=2, at_most=MOST_REPEATS)
    test: str | None = option(None, _TEST_HELP)
    test_options: str | None = option(None, _TEST_OPTIONS_HELP)

    def may_group_copies(self) -> bool:
        return False

    def for_task(self, task: Task) -> "Episodes":
        return replace(self, ways=self._ways(task))

    def _ways(self, task: Task) -> int:
        return self.ways or usual_ways(task, self.shots)

    def splits(self, task: Task, seed: int) -> Iterator[Split]:
        return episode_splits(task, self._ways(task), self.shots, self.queries, self.episodes, seed)

    def splits_with(self, task: Task, test: Task, seed: int) -> Iterator[Split]:
        return (split._replace(base=task) for split in self.splits(test, seed))

    def split_count(self, task: Task) -> int:
        return self.episodes

    def predictions_held(self, test: Task) -> float:
        return 2 * self.episodes * min(self._ways(test) * self.queries, len(test))

    def description(self) -> str:
        novel = f", of the classes in {self.test}" if self.test else ""
        return f"{self.episodes} episodes, {self.ways or 'up to 5'}-way, {self.shots}-shot{novel}"

    def estimate(
        self, held_out: Predictions, learner: Learner, task: Task, seed: int
    ) -> tuple[Predictions, dict[str, float]]:
        return held_out, accuracy_interval(held_out)


@schemes.register("prequential")
class Prequential(Scheme):
    """Test on each row and then learn it, in file order; for learners that can be updated."""

    heading = "Prequential evaluation"

    windows: int = option(10, "How many stretches of a prequential run to score.", at_least=1)

    def may_group_copies(self) -> bool:
        return False

    def shuffles(self) -> bool:
        return False

    def predictions_held(self, test: Task) -> float:
        return _COPIES_IN_ONE_PASS * len(test)

    def description(self) -> str:
        return "prequential: test on each row, then learn it, in file order"

    def run(self, learner: Learner, task: Task, seed: int) -> Iterator[Run]:
        yield prequential(learner, task, self.windows, seed)


SCHEMES: Sequence[type[Scheme]] = Scheme.__subclasses__()
"""In the order above, so that an option which several have implies the usual one."""

SCHEME_OPTIONS = {name for scheme in SCHEMES for name in options_of(scheme)}
