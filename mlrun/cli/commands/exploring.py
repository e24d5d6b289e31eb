"""The commands that need no class: `cluster`, `outliers` and `project`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

import mlrun
from mlrun.cli import options
from mlrun.cli.command import command
from mlrun.cli.learner_arguments import (
    LEARNER_HELP,
    data_and_learner,
    learner_command,
    learner_option,
)
from mlrun.data.roles import Roles
from mlrun.mining.clusters.clusterer import clusterers
from mlrun.mining.outliers.detector import detectors
from mlrun.mining.points.options import ClusterOptions, OutlierOptions, ProjectOptions
from mlrun.reports.catalogue import Catalogue, explained
from mlrun.reports.report import Report
from mlrun.spec.options import options_of
from mlrun.spec.registry import Registry


def _shared_options(class_use: str) -> options.Decorator:
    """`class_use` says what the command does with a class."""
    help = f"A column to set aside, {class_use}: a name, a number from 1, first or last."
    return options.together(
        options.filter_option,
        options.format_option(),
        options.plot_option,
        options.require_option,
        options.run_options,
        options.declared([options_of(Roles)["class"]._replace(help=help)], "Columns"),
        options.some_roles("task", "ignore", "id", "row-weights"),
        options.reading_options,
    )


def _method_command(registry: Registry[Any], default: str) -> options.Decorator:
    return options.together(
        learner_command(),
        learner_option(f"{LEARNER_HELP} [default: {default}]", registry, default=default),
        click.option(
            "--learners",
            metavar="[NAME]",
            is_flag=False,
            flag_value="",
            help="List this command's learners, or explain one and its options.",
        ),
    )


def _run_method(
    function: Callable[..., Report],
    registry: Registry[Any],
    arguments: Sequence[str],
    learner: str,
    learners: str | None,
    **settings: Any,
) -> Report:
    if learners is not None:
        return explained(registry, learners) if learners else Catalogue(registry)
    return function(*data_and_learner(arguments, learner, registry), **settings)


@_method_command(clusterers, "kmeans")
@options.declared(ClusterOptions)
@options.output_option("--assignments", help="Write each row's cluster to this CSV file.")
@options.output_option("--newick", help="Write the tree to this file, in the Newick format.")
@_shared_options("and to compare the clusters with")
def cluster(**given: Any) -> Report:
    """Group similar rows, by k-means, a mixture or a tree.

    -k is the number of clusters, 2 by default. Without --class, every column counts.

    \b
    Examples:
      mlrun cluster iris.arff -k 3 --class last
      mlrun cluster iris.arff --ignore last --sweep 2-8 --assignments clusters.csv
      mlrun cluster glass.arff --learner agglomerative --linkage average --plot tree.png
    """
    return _run_method(mlrun.cluster, clusterers, **given)


@_method_command(detectors, "knn")
@options.declared(OutlierOptions)
@options.output_option("--scores", help="Write each row's rank and score to this CSV file.")
@_shared_options("and to judge the ranking by")
def outliers(**given: Any) -> Report:
    """Rank the rows by how unusual they are.

    The learner is knn (the distance to a row's neighbours), lof (the local outlier factor) or
    isolation-forest. Without --class, every column counts.

    \b
    Examples:
      mlrun outliers cpu.arff --top 5
      mlrun outliers diabetes.arff --learner lof -k 30 --class last --scores scores.csv
    """
    return _run_method(mlrun.outliers, detectors, **given)


@command
@options.data_argument()
@options.declared(ProjectOptions)
@options.output_option("--coordinates", help="Write each row's components to this CSV file.")
@_shared_options("and to mark the scatter by")
def project(**settings: Any) -> Report:
    """Draw the rows on their principal components, and say how much that keeps.

    Without --class, every column counts.

    \b
    Examples:
      mlrun project iris.arff --class last --plot iris.png
      mlrun project glass.arff --class last --variance 0.9 --coordinates glass.csv
    """
    return mlrun.project(**settings)
