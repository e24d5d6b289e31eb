"""`mlrun.describe`."""

from dataclasses import replace
from typing import Any

from mlrun.api.settings import Settings
from mlrun.data.description import duplicate_rows, id_like_columns, summarise_columns
from mlrun.data.load import load
from mlrun.data.problem import pose
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.reports.describe import Description
from mlrun.reports.evaluation_text import column_roles
from mlrun.support.errors import MlrunError
from mlrun.support.threads import using_jobs
from mlrun.validation.run_options import RunOptions


def describe(data: Any, **settings: Any) -> Description:
    """Summarise the columns of a path, a Dataset or a DataFrame.

    The settings are the command's options, such as `class_="play"`.
    """
    given = Settings(settings)
    reading, roles, run = given.take(ReadOptions), given.take(Roles), given.take(RunOptions)
    given.refuse_rest()
    with using_jobs(run.jobs):
        dataset = load(data, reading)
        try:
            problem = pose(dataset, roles)
        except MlrunError as error:
            if roles != Roles():
                raise
            # Data that cannot be learned from as it stands needs describing all the more.
            note = f"No column is taken as the class: {error.message}"
            dataset, used = replace(dataset, notes=(*dataset.notes, note)), {}
        else:
            dataset, used = problem.dataset, column_roles(problem)
        # Rows that differ only in an identifier are duplicates to a learner.
        compared = [
            column
            for column, attribute in enumerate(dataset.attributes)
            if used.get(attribute.name, "class") == "class"
        ]
        duplicates = duplicate_rows(dataset.table, compared)
        summaries = summarise_columns(dataset.table)
        return Description(
            dataset, used, summaries, id_like_columns(dataset, summaries), duplicates
        )
