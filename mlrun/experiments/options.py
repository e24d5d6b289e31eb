"""The options of running an experiment and of analysing it."""

from dataclasses import dataclass

from mlrun.data.writers.write_options import WriteOptions
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike

SHIPPED = "configs/experiments"
REPEATS = 10
"""How often cv and holdout are repeated unless the user says otherwise."""


@dataclass(frozen=True, kw_only=True)
class Execution:
    store: str | None = option(
        None, "A SQLite file that keeps each fold, so that none is run twice; or 'none'."
    )
    timeout: float | None = option(
        None,
        "The seconds that a learner may spend on one data set, summed over its folds.",
        above=0,
        at_most=10**6,
    )
    cluster: str | None = option(None, "The address of a Dask scheduler to run the folds on.")


@dataclass(frozen=True, kw_only=True)
class Analysis:
    metric: tuple[str, ...] = option(
        (),
        "What to compare: any metric, training_seconds, testing_seconds or size. Repeatable. "
        "By default accuracy, or rmse for a numeric class.",
    )
    baseline: str | None = option(
        None, "The learner that the others are tested against, by name or number; by default 1."
    )
    alpha: float = option(0.05, "The level of significance.", at_least=1e-9, below=1)


def check_fold_file(path: PathLike | None) -> None:
    """Refuse a name of no known format before anything runs."""
    if path is None:
        return
    try:
        WriteOptions().for_file(path)
    except MlrunError as error:
        raise MlrunError(error.message, "End it in .csv, .arff or .parquet.", error.where) from None
