"""`mlrun.describe`."""

from dataclasses import replace
from typing import Any

from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.data.description import duplicate_rows, id_like_columns, summarise_columns
from mlrun.data.doubts import settled
from mlrun.data.load import read
from mlrun.data.problem import plan_of, pose
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.reports.describe import Description
from mlrun.reports.setup import column_roles
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike
from mlrun.support.threads import using_jobs
from mlrun.validation.run_options import RunOptions


def describe(data: Any, *, html: PathLike | None = None, **settings: Any) -> Description:
    """Summarise the columns of a path, a Dataset or a DataFrame.

    It opens a table that other commands have doubts about. `render("yaml")` gives the plan by
    which it was read. The settings are the command's options, such as `class_="play"`. `html` is a
    file for the report as a page.
    """
    outputs, given = Outputs(data, settings, html=html), Settings(settings)
    reading, roles, run = given.take(ReadOptions), given.take(Roles), given.take(RunOptions)
    given.refuse_rest()
    with using_jobs(run.jobs):
        dataset = read(data, reading, roles)
        # The doubts are shown, whichever columns they concern.
        doubts = tuple(each for each in dataset.doubts if not each.is_warning)
        lenient = (each._replace(is_shown=not each.is_warning) for each in dataset.doubts)
        dataset = replace(dataset, doubts=tuple(lenient))
        try:
            problem = pose(dataset, roles)
        except MlrunError as error:
            if vars(roles) != vars(Roles()) or reading.reading:
                raise
            # Data that cannot be learned from as it stands needs describing all the more.
            note = f"No column is taken as the class: {error.message}"
            dataset, used = settled(replace(dataset, notes=(*dataset.notes, note))), {}
            plan = plan_of(dataset)
        else:
            dataset, used, plan = problem.dataset, column_roles(problem), problem.plan
        # Rows that differ only in an identifier are duplicates to a learner.
        compared = [
            column
            for column, attribute in enumerate(dataset.attributes)
            if used.get(attribute.name, "class") == "class"
        ]
        duplicates = duplicate_rows(dataset.table, compared)
        summaries = summarise_columns(dataset.table)
        id_like = id_like_columns(dataset, summaries)
    report = Description(dataset, used, summaries, id_like, duplicates, plan, doubts)
    outputs.write_page(report, "describe", [data], settings)
    return report
