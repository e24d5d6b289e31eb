"""`mlrun.recommend`."""

from collections.abc import Mapping
from typing import Any

from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.stated import stated_by, stated_for_test
from mlrun.mining.ratings.options import ListOptions, RatingColumns
from mlrun.mining.ratings.pearson import PearsonModel, recommenders
from mlrun.mining.ratings.reading import read_ratings, read_test
from mlrun.mining.ratings.suggestions import suggest
from mlrun.reports.recommend import RatingsReport, TopItemsReport
from mlrun.spec.options import options_of
from mlrun.spec.registry import Spec
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PathLike, check_data_exists
from mlrun.support.text import listed
from mlrun.support.threads import using_jobs
from mlrun.validation.evaluation import Setup
from mlrun.validation.learner import fit_model
from mlrun.validation.run_options import RunOptions
from mlrun.validation.schemes import SCHEME_OPTIONS

SCHEME_NAMES = ("cv", "holdout", "loo", "training", "test")
_OF_VALIDATION = ("validation", *SCHEME_OPTIONS, "predictions", "plot")


def recommend(
    data: Any,
    learner: Spec | None = None,
    *,
    predictions: PathLike | None = None,
    plot: PathLike | None = None,
    **settings: Any,
) -> RatingsReport | TopItemsReport:
    """Validate collaborative filtering on the (user, item, rating) rows of a path, a Dataset or a
    DataFrame; or, with `user`, list that user's top items.

    The settings are the command's options, such as `by="item"`, `k=40` or `test="later.csv"`.
    """
    _check_one_purpose({**settings, "predictions": predictions, "plot": plot})
    outputs, given = (
        Outputs(data, learner, settings, rows=predictions, plot=plot),
        Settings(settings),
    )
    reading, columns = given.take(ReadOptions), given.take(RatingColumns)
    run, pearson = given.take(RunOptions), given.take_into(recommenders.build(learner or "pearson"))
    listing = given.take(ListOptions)
    if listing.user:
        given.refuse_rest()
        with using_jobs(run.jobs):
            problem = read_ratings(data, stated_by(reading), columns)
            model = fit_model(pearson, problem.task, run.seed)
            assert isinstance(model, PearsonModel)
            with located(problem.dataset.origin):
                users = [suggest(model, problem.task, user, listing) for user in listing.user]
        return TopItemsReport(problem, pearson, users)
    test = given.take_value("test")
    check_data_exists(test)
    scheme = given.take_scheme(test=test)
    if scheme.name not in SCHEME_NAMES:
        raise MlrunError(
            f"{scheme.name} validation cannot be used here.", f"Use one of {listed(SCHEME_NAMES)}."
        )
    given.refuse_rest()
    outputs.protect(scheme.spec().get("test"))
    with using_jobs(run.jobs):
        problem, tested = read_ratings(data, stated_by(reading), columns), None
        if scheme.name == "test":
            source = scheme.spec()["test"] if test is None else test
            stated = stated_for_test(reading, scheme.spec()["test-options"], None)
            problem, tested = read_test(source, stated, columns, problem)
        report = RatingsReport(Setup(problem, scheme, run.seed, tested).evaluate(pearson))
    outputs.write(report)
    return report


def _check_one_purpose(settings: Mapping[str, Any]) -> None:
    """A call either lists a user's top items or validates."""
    given = Settings(settings)
    listing = given.take_named(*options_of(ListOptions))
    if "user" in listing:
        for name in given.take_named(*_OF_VALIDATION):
            raise MlrunError(
                f"--{name} does not apply with --user, "
                "which learns from all ratings and validates nothing."
            )
        return
    for name in listing:
        raise MlrunError(f"--{name} applies to a user's top items.", "Name the user with --user.")
