"""`mlrun.associate`."""

from typing import Any

from mlrun.api.settings import Settings
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.filters.filter import filters
from mlrun.mining.associations.apriori import Apriori, associators
from mlrun.mining.associations.options import ShapeOptions
from mlrun.mining.associations.reading import Reading, read_baskets
from mlrun.reports.associate import AssociationsReport
from mlrun.spec.component import configure, with_options
from mlrun.spec.options import options_of
from mlrun.spec.registry import Spec
from mlrun.support.errors import located
from mlrun.support.files import PathLike
from mlrun.support.threads import using_jobs
from mlrun.validation.run_options import RunOptions


def associate(
    data: Any, learner: Spec | None = None, *, plot: PathLike | None = None, **settings: Any
) -> AssociationsReport:
    """Find association rules in a path, a Dataset, a DataFrame or a list of lists of items.

    The settings are the command's options, such as `support=0.05`, `lift=1.5` or `shape="pairs"`.
    """
    if plot is not None:
        from mlrun.reports.charts.figures import check_plot, save_charts

        check_plot(plot, [data, learner])
    given = Settings(settings)
    options, shape, run = given.take(ReadOptions), given.take(ShapeOptions), given.take(RunOptions)
    roles = configure(Roles, given.take_named("ignore", "id"))
    steps = tuple(map(filters.build, given.take_list("filters")))
    own = given.take_named(*options_of(Apriori))
    given.refuse_rest()
    apriori = with_options(associators.build(learner or "apriori"), own)
    with using_jobs(run.jobs):
        reading = Reading(options, shape, roles, steps, run.seed, apriori.skip_first_label)
        shaped = read_baskets(data, reading)
        with located(shaped.dataset.origin):
            report = AssociationsReport(shaped, steps, apriori, apriori.mine(shaped.baskets))
    if plot is not None:
        save_charts(plot, report.charts())
    return report
