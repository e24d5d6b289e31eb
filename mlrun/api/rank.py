"""`mlrun.rank`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mlrun.api.settings import Settings
from mlrun.data.load import read
from mlrun.data.problem import pose
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.filters.filter import fit_filters
from mlrun.filters.select import SEARCHES, WITH_CFS, WITH_LEARNER, Select
from mlrun.reports.rank import RankingReport, SearchReport
from mlrun.spec.component import configure
from mlrun.spec.options import option_name, options_of
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from mlrun.validation.run_options import RunOptions

_METHODS_OF_OPTION = {
    **dict.fromkeys(("learner", "metric", "folds", "population", "generations"), WITH_LEARNER),
    **dict.fromkeys(("direction", "locally-predictive"), WITH_CFS),
    **dict.fromkeys(("neighbours", "samples", "sample-seed"), ("relieff",)),
    "patience": SEARCHES,
}


def rank(data: Any, method: str | None = None, **settings: Any) -> RankingReport | SearchReport:
    """Rank the attributes of a path, a Dataset or a DataFrame, or search for the best set.

    The settings are the command's options, such as `top=5`, `learner="knn"` or
    `filters=["bag-of-words"]`, and the learner's own, such as `k=3`.
    """
    given = Settings({"method": method, **settings})
    reading, roles, run = given.take(ReadOptions), given.take(Roles), given.take(RunOptions)
    steps, own = given.take_filters(), given.take_named(*options_of(Select))
    if "learner" in own:
        own["learner"] = given.take_learner(own["learner"])
    given.refuse_rest()
    select = configure(Select, own)
    _refuse_search_options(own, select.method)
    with using_jobs(run.jobs):
        problem = pose(read(data, reading, roles), roles)
        select = replace(select, method=select.method_for(problem.task))
        _refuse_search_options(own, select.method)
        _, task = fit_filters(steps, problem.task, run.seed)
        if not task.features.attributes:
            raise MlrunError("there are no attributes to rank besides the class.")
        ranked = problem, steps, select, task.features.attributes
        if select.method in SEARCHES:
            return SearchReport(*ranked, select.search(task, run.seed), run.seed)
        return RankingReport(*ranked, select.ranking(task, run.seed))


def _refuse_search_options(given: Iterable[str], method: str | None) -> None:
    """`method` is None until the data has decided it."""
    for name in given:
        methods = _METHODS_OF_OPTION.get(option_name(name))
        if method and methods and method not in methods:
            kind = "" if method in SEARCHES else ", which scores single attributes"
            owners = " or ".join(filter(None, (", ".join(methods[:-1]), methods[-1])))
            raise MlrunError(
                f"--{option_name(name)} does not apply to {method}{kind}.",
                f"It belongs to --method {owners}.",
            )
