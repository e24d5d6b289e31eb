"""Prints the error and the time of `auto` and `gradient-boosting` beside their peers'."""

import re
import statistics
from pathlib import Path

import click

from benchmarks.timing import side_by_side
from benchmarks.workshop import HERE, Workshop, environment

TABLES = {
    **dict.fromkeys(("adult", "bank_marketing", "churn", "credit_data"), "classification"),
    **dict.fromkeys(("hpc_jobs", "splice", "contraceptive", "magic_telescope"), "classification"),
    **dict.fromkeys(("ames", "diamonds", "concrete", "bike_hourly"), "regression"),
    **dict.fromkeys(("insurance", "wine_quality"), "regression"),
}
PEERS = {
    "lightgbm": ("lightgbm[scikit-learn]", "pandas"),
    "catboost": ("catboost",),
    "autogluon": ("autogluon.tabular[lightgbm,catboost,xgboost]", "torch"),
}
_LIMIT_SECONDS = 600


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--peer", "peers", multiple=True, type=click.Choice(list(PEERS)), default=list(PEERS))
@click.option("--only", default="", metavar="REGEX", help="Only the tables that match.")
def main(folder: Path, peers: tuple[str, ...], only: str) -> None:
    """FOLDER holds NAME.train.csv.gz and NAME.test.csv.gz for each table, with the class last."""
    shop = Workshop(folder)
    pythons = {peer: environment(peer, *PEERS[peer]) for peer in peers}
    ours = ("auto", "gradient-boosting")
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in (*ours, *peers)}
    print(f"| Table | {' | '.join(results)} |\n|---{'|--:' * len(results)}|")
    for table, task in TABLES.items():
        if not re.search(only, table):
            continue
        train, test = (folder.resolve() / f"{table}.{part}.csv.gz" for part in ("train", "test"))
        evaluate = shop.mlrun("evaluate", train, "--test", test, "--task", task, "--format", "json")
        commands = {learner: [*evaluate, "--learner", learner] for learner in ours}
        for peer, python in pythons.items():
            commands[peer] = [python, HERE / "peers/best_model.py", peer, train, test, task]
        metric = "rmse" if task == "regression" else "log_loss"
        for name, timing in side_by_side(commands, {}, _LIMIT_SECONDS).items():
            error = re.findall(rf'"{metric}": ([\d.e+-]+)', timing.output)[0]
            results[name].append((float(error), timing.seconds))
        _print_row(table, [each[-1] for each in results.values()])
    columns = (zip(*each, strict=True) for each in results.values())
    totals = [(statistics.geometric_mean(errors), sum(seconds)) for errors, seconds in columns]
    _print_row("Geometric mean, and sum", totals)


def _print_row(name: str, cells: list[tuple[float, float]]) -> None:
    shown = (f"{error:.4g} in {seconds:.1f} s" for error, seconds in cells)
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


if __name__ == "__main__":
    main()
