"""`mlrun.associate`."""

from typing import Any

from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.mining.associations.apriori import associators
from mlrun.mining.associations.options import ShapeOptions
from mlrun.mining.associations.reading import Reading, read_baskets
from mlrun.reports.associate import AssociationsReport
from mlrun.spec.component import configure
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
    # Baskets in memory are lists of items, which name no file.
    outputs = Outputs(None if isinstance(data, list) else data, learner, settings, plot=plot)
    given = Settings(settings)
    options, shape, run = given.take(ReadOptions), given.take(ShapeOptions), given.take(RunOptions)
    roles, steps = configure(Roles, given.take_named("ignore", "id")), given.take_filters()
    apriori = given.take_into(associators.build(learner or "apriori"))
    given.refuse_rest()
    with using_jobs(run.jobs):
        reading = Reading(options, shape, roles, steps, run.seed, apriori.skip_first_label)
        shaped = read_baskets(data, reading)
        with located(shaped.dataset.origin):
            report = AssociationsReport(shaped, steps, apriori, apriori.mine(shaped.baskets))
    outputs.write(report)
    return report
