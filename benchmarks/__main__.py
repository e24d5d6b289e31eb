"""Prints a Markdown table for each group of workloads."""

import re
import statistics
from pathlib import Path

import click

from benchmarks import (
    commands,
    embedding,
    filters,
    handing_over,
    models,
    trees,
    workloads,
    wrappers,
)
from benchmarks.timing import Timing, side_by_side
from benchmarks.workloads import Workload
from benchmarks.workshop import Unavailable, Workshop

GROUPS = {
    "main": workloads.main_job,
    "learners": workloads.other_learners,
    "commands": commands.other_commands,
    "python": workloads.from_python,
    "shapes": workloads.shapes,
    "pixels": workloads.pixels,
    "tables": commands.tables,
    "reading": commands.reading,
    "growth": commands.growth,
    "auto": commands.default_learner,
    "embed": embedding.embedding,
    "trees": trees.workloads,
    "models": models.workloads,
    "filters": filters.workloads,
    "wrappers": wrappers.workloads,
    "handing-over": handing_over.workloads,
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--only", default="", metavar="REGEX", help="Only the workloads that match.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="MLRUN_BENCH_DATA",
    help="A folder with the public data sets that do not ship with mlrun.",
)
@click.option("--limit", default=60.0, help="Seconds after which a contestant is stopped.")
@click.option("--no-install", is_flag=True, help="Time this environment, as it is. For profiling.")
def main(
    groups: tuple[str, ...], only: str, data: Path | None, limit: float, no_install: bool
) -> None:
    """Time mlrun beside its peers; by default the groups main and learners."""
    shop = Workshop(data, installs=not no_install)
    for group in groups or ("main", "learners"):
        print(f"\n| Workload ({group}) | mlrun | Weka | Python peer | Times as fast |")
        print("|---|--:|--:|--:|--:|")
        chosen = (each for each in GROUPS[group]() if re.search(only, each.name))
        if ratios := [ratio for each in chosen if (ratio := _print_row(each, shop, limit))]:
            print(f"| Geometric mean | | | | {statistics.geometric_mean(ratios):.1f} |")
    if shop.stand_ins:
        print(f"\nSynthetic data of the same shape stood in for: {', '.join(shop.stand_ins)}.")


def _print_row(workload: Workload, shop: Workshop, limit: float) -> float | None:
    runnable = {}
    for name, make in workload.contestants.items():
        try:
            runnable[name] = make(shop)
        except Unavailable as lacking:
            click.echo(f"{workload.name}: {name} is left out for lack of {lacking}", err=True)
    if "mlrun" not in runnable:
        return None
    peers = side_by_side(runnable, {"Weka": workload.weka_prints}, limit)
    ours = peers.pop("mlrun")
    fastest = min(peers.values(), default=None)
    ratio = fastest.seconds / ours.seconds if fastest and not ours.stopped else None
    verdict = f"{'over ' * fastest.stopped}{ratio:.1f}" if fastest and ratio else ""
    weka = peers.pop("Weka", None)
    cells = map(_cell, (ours, weka, next(iter(peers.values()), None)))
    print(f"| {workload.name} | {' | '.join(cells)} | {verdict} |", flush=True)
    return ratio


def _cell(timing: Timing | None) -> str:
    if timing is None:
        return ""
    if timing.stopped:
        return f"over {timing.seconds:g} s"
    return f"{timing.seconds:.3g} s, {timing.megabytes:.0f} MB"


main()
