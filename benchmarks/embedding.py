"""The workloads of `embed`, which need torch and download their networks."""

import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.workloads import Workload
from benchmarks.workshop import HERE, WORK, Unavailable, Workshop, environment

_WITH_EMPTY_CACHE = ["sh", "-c", 'rm -rf empty-cache && MLRUN_CACHE=empty-cache exec "$@"', "sh"]


def embedding() -> Iterator[Workload]:
    def first_run(shop: Workshop, name: str) -> list[object]:
        words = ("train", _public(shop, name), "--learner", "zeror", "-o", "zeror.model")
        return [*_WITH_EMPTY_CACHE, _python().with_name("mlrun"), *words, "--filter", "embed"]

    def logistic(data: Path, *filters: str) -> list[object]:
        words = ("evaluate", data, "--learner", "logistic", "--hide-model", *filters)
        return [_python().with_name("mlrun"), *words]

    for name in ("banking77.train.csv.gz", "reviews.csv.gz"):
        yield Workload(
            f"embed {name}",
            {
                "mlrun": lambda shop, name=name: first_run(shop, name),
                "Python": lambda shop, name=name: [
                    *(_python(), HERE / "peers/embedding.py"),
                    _public(shop, name),
                ],
            },
        )
    yield Workload("embed fashion", {"mlrun": lambda shop: first_run(shop, "fashion")})
    for name in ("banking77.train.csv.gz", "fashion"):
        yield Workload(
            f"evaluate {name} again, beside logistic on a file of its vectors",
            {
                "mlrun": lambda shop, name=name: logistic(_public(shop, name), "--filter", "embed"),
                "Python": lambda shop, name=name: logistic(_vectors(_public(shop, name))),
            },
        )


@cache
def _python() -> Path:
    return environment("networks", f"{HERE.parent}[text,pictures]", "sentence-transformers")


def _public(shop: Workshop, name: str) -> Path:
    if shop.public_data is None or not (shop.public_data / name).exists():
        raise Unavailable(f"the data set {name}")
    return (shop.public_data / name).resolve()


def _vectors(data: Path) -> Path:
    """Writing them fills the cache too."""
    file = WORK / f"{data.name}.vectors.parquet"
    convert = (_python().with_name("mlrun"), "convert", data, file, "--filter", "embed")
    subprocess.run(convert, check=True, capture_output=True)
    return file
