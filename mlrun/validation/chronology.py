"""Whether a validation respects the time of the rows, and what to tell the user if it does not."""

import numpy as np

from mlrun.data.problem import Problem
from mlrun.data.task import Task
from mlrun.support.text import counted
from mlrun.validation.scheme import Scheme


def latest_time(train: Task) -> float | None:
    """Of the rows that can be learnt from."""
    times = np.empty(0) if train.times is None else train.times[train.is_counted]
    return None if np.isnan(times).all() else float(np.nanmax(times))


def follows(test: Task, latest: float | None) -> bool:
    """Whether it is known that no test row is earlier than the latest training row."""
    return test.times is not None and latest is not None and not _earlier_count(test, latest)


def _earlier_count(test: Task, latest: float | None) -> int:
    if test.times is None or latest is None:
        return 0
    return int(np.count_nonzero(test.times[test.is_counted] < latest))


def future_warning(
    problem: Problem, scheme: Scheme, test: Task, trained_until: float | None
) -> str | None:
    """None unless a model is trained on rows that are later than some which it is tested on.
    `test` and `trained_until` count where the test rows are another file."""
    time = problem.time
    if time is None or scheme.goes_forward() or scheme.name == "training":
        return None
    if scheme.shuffles():
        if problem.group is not None:
            return (
                f"The splits keep the groups of '{problem.group}' apart, but not the time "
                f"'{time}': the figures are for new groups in the same period, and optimistic "
                "about later rows. --validation forward tests on those."
            )
        return (
            f"{scheme.name} validation shuffles the time '{time}', so models learn from rows later "
            "than those they predict, and the figures are optimistic. --validation forward tests "
            "on later rows only; --time none says that time does not matter."
        )
    if scheme.name == "test":
        earlier, advice = _earlier_count(test, trained_until), "Test on later rows."
    else:
        earlier, advice = _earlier_in_file_order(problem.task, scheme), "Use --validation forward."
    if not earlier:
        return None
    return (
        f"The model is trained on the future: by '{time}', "
        f"{counted(earlier, 'test row is', 'test rows are')} earlier than a training row, so the "
        f"figures are optimistic. {advice}"
    )


def _earlier_in_file_order(task: Task, scheme: Scheme) -> int:
    if scheme.name == "prequential":
        times = np.empty(0) if task.times is None else task.times[task.is_counted]
        return int(np.count_nonzero(times < np.fmax.accumulate(times)))
    split = next(scheme.splits(task, seed=0))
    return _earlier_count(split.test, latest_time(split.train))


def two_roles_warning(problem: Problem, scheme: Scheme) -> str | None:
    """With both a group and a time, which of them a split that does not shuffle keeps apart."""
    if problem.group is None or problem.time is None or scheme.name == "training":
        return None
    if problem.task.times is None:
        return (
            f"Training and test rows are kept apart by the groups of '{problem.group}', not by the "
            f"time '{problem.time}'. --validation forward tests on later rows."
        )
    return (
        f"Training and test rows are kept apart by the time '{problem.time}', not by the groups of "
        f"'{problem.group}': the figures are for later rows, of groups that may be known. "
        "--validation cv tests on new groups."
    )
