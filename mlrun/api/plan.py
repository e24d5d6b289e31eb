"""From settings to a problem that is ready to validate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlrun.api.settings import Settings
from mlrun.data.load import read
from mlrun.data.problem import Problem, pose, pose_like
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.spec.registry import Spec
from mlrun.support.files import check_data_exists
from mlrun.validation.chronology import follows, latest_time
from mlrun.validation.costs import cost_matrix, own_costs, read_costs
from mlrun.validation.episodes import as_novel
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import Learner
from mlrun.validation.run_options import RunOptions
from mlrun.validation.scheme import Scheme
from mlrun.validation.schemes import Episodes


class Plan:
    """How to read and validate, checked before any data is loaded."""

    def __init__(self, settings: Settings, default_scheme: Spec = "cv") -> None:
        self.reading = settings.take(ReadOptions)
        self.roles = settings.take(Roles)
        self.run = settings.take(RunOptions)
        costs, test = settings.take_value("costs"), settings.take_value("test")
        self.costs = None if costs is None else read_costs(costs)
        with_time = "forward" if default_scheme == "cv" else default_scheme
        unread = settings.copy()
        self.scheme = settings.take_scheme(default_scheme, test)
        self._scheme_with_time = unread.take_scheme(with_time, test)
        self.test = getattr(self.scheme, "test", None) if test is None else test
        """The test data, which may also be named in the spec of the scheme."""
        check_data_exists(self.test)

    def setup(self, data: Any, judged: Sequence[Learner] = ()) -> Setup:
        """Load the data."""
        copies = self.roles.copies or (None if self.scheme.may_group_copies() else "apart")
        problem = pose(read(data, self.reading, self.roles), replace(self.roles, copies=copies))
        problem, scheme = self._with_scheme(problem)
        test = None
        if self.test is not None:
            own_words = getattr(self.scheme, "test_options", None)
            optional = [name for learner in judged for name in learner.error_columns]
            test = pose_like(self.test, problem, self.reading, own_words, optional)
        if test and problem.group and not follows(test.task, latest_time(problem.task)):
            self._check_groups_apart(problem, test, problem.group)
        if test and isinstance(scheme, Episodes):
            test = as_novel(test, problem.task)
        costs = costs_for(self.costs, judged, test or problem)
        return Setup(problem, scheme, self.run.seed, test, costs)

    def _with_scheme(self, problem: Problem) -> tuple[Problem, Scheme]:
        usual = as_trained(problem, self.roles)
        scheme = self.scheme if usual.task.times is None else self._scheme_with_time
        if scheme.trains_on_everything:
            return usual, scheme
        by_time = scheme.goes_forward() or scheme.for_task(usual.task).goes_forward()
        return _keeping_apart(problem, by_time), scheme

    def _check_groups_apart(self, train: Problem, test: Problem, name: str) -> None:
        from mlrun.data.checks.groups import check_groups_apart, stored_hashes

        way_out = "use --ignore in place of --group"
        if self.roles.group is None:
            way_out = f"add --ignore '{name}' or --id none"
        check_groups_apart(stored_hashes(train.dataset, name), test.dataset, name, way_out)


def as_trained(problem: Problem, roles: Roles) -> Problem:
    """With both a group and a time, splits go by the time, unless the user named only the group."""
    return _keeping_apart(problem, by_time=roles.time is not None or roles.group is None)


def _keeping_apart(problem: Problem, by_time: bool) -> Problem:
    """No split can keep both apart where groups last through time. Inner splits do as the outer."""
    if problem.group is None or problem.time is None:
        return problem
    task = replace(problem.task, groups=None) if by_time else replace(problem.task, times=None)
    return problem._replace(task=task)


def costs_for(given: Any, judged: Sequence[Learner], problem: Problem) -> Any:
    """The cost matrix that was given, or else that of a learner which has one."""
    costs = own_costs(judged) if given is None else given
    return None if costs is None else cost_matrix(read_costs(costs), problem.task.target)
