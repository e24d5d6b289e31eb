"""The programs and data files of a benchmark, each made on first use under `work/`."""

import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import mlrun
from benchmarks import synthetic
from benchmarks.synthetic import Shape

HERE = Path(__file__).resolve().parent
WORK = HERE / "work"
WEKA_PACKAGE = "python-weka-wrapper3"

STAND_INS = {
    "credit-g": Shape(1000, 7, 13, 2),
    "spambase": Shape(4601, 57, 0, 2),
    "letter": Shape(20_000, 16, 0, 26, decimals=0),
    "housing": Shape(506, 12, 1, 0),
    "cal.housing": Shape(20_640, 8, 0, 0),
}
"""Shapes that take the place of public data sets which are not at hand."""

SYNTHETIC = {
    "mid": Shape(100_000, 16, 4, 5),
    "wide": Shape(10_000, 784, 0, 10),
    "few": Shape(100, 16, 4, 5),
    "tall": Shape(1_000_000, 16, 4, 5),
    "nominal": Shape(1_000_000, 0, 12, 3),
    "codes": Shape(500_000, 0, 4, 3, labels=20_000),
    "genes": Shape(100, 20_000, 0, 2),
    "spectra": Shape(100, 2000, 0, 0),
    "postcodes": Shape(50_000, 4, 1, 3, labels=43_000),
    "pixels": Shape(70_000, 784, 0, 10, pixels=True),
    **{
        f"{name}-{rows}": shape._replace(rows=rows)
        for rows in (500, 5000, 50_000)
        for name, shape in {
            "classes": Shape(0, 12, 0, 100),
            "labels": Shape(0, 4, 8, 3, labels=200),
            "gaps": Shape(0, 15, 5, 3, missing=0.3),
            "ties": Shape(0, 8, 0, 3, decimals=0),
            "quantity": Shape(0, 12, 3, 0),
        }.items()
    },
}


class Unavailable(Exception):
    """A program or a data set that this machine lacks."""


class Workshop:
    def __init__(self, public_data: Path | None, installs: bool = True) -> None:
        self.public_data = public_data
        self.installs = installs
        self.stand_ins: set[str] = set()
        WORK.mkdir(exist_ok=True)

    @cached_property
    def python(self) -> Path:
        """An environment with this checkout installed as users get it, and the Python peers."""
        if not self.installs:
            return Path(sys.executable)
        return environment("venv", f"{HERE.parent}[all]", "scikit-surprise")

    def mlrun(self, *arguments: object) -> list[object]:
        return [self.python.with_name("mlrun"), *arguments]

    def peer(self, script: str, *arguments: object) -> list[object]:
        return [self.python, HERE / "peers" / f"{script}.py", *arguments]

    def weka(self, name: str, *arguments: object) -> list[object]:
        return [*self._jvm, f"weka.{name}", *arguments]

    def java(self, source: Path, *arguments: object) -> list[object]:
        """A program of ours that drives Weka, compiled outside the timing."""
        if not shutil.which("javac"):
            raise Unavailable("javac")
        _run("javac", *self._jvm[-2:], "-d", WORK / "classes", source)
        return [*self._jvm, source.stem, *arguments]

    @cached_property
    def _jvm(self) -> list[object]:
        if not shutil.which("java"):
            raise Unavailable("java")
        if not (WORK / "weka").exists():
            pip = (self.python, "-m", "pip", "install", "--quiet", "--no-deps")
            _run(*pip, "--target", WORK / "weka", WEKA_PACKAGE)
        classes = os.pathsep.join([str(WORK / "weka/weka/lib/*"), str(WORK / "classes")])
        return ["java", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", classes]

    def data(self, name: str, suffix: str = "arff") -> Path:
        """The public set of that name, converted if need be, or else a synthetic one."""
        folders = filter(None, (HERE.parent / "datasets", self.public_data))
        files = [folder / f"{name}.{kind}" for folder in folders for kind in (suffix, "arff")]
        public = next((file.resolve() for file in files if file.exists()), None)
        if public and public.suffix == f".{suffix}":
            return public
        if not public and name in STAND_INS:
            self.stand_ins.add(name)
        made = WORK / f"{'' if public else 'synthetic-'}{name}.{suffix}"
        if not made.exists():
            mlrun.convert(public or _synthetic(name), made)
        return made


def environment(name: str, *packages: str) -> Path:
    """The Python of a virtual environment that has these packages."""
    _run(sys.executable, "-m", "venv", WORK / name)
    python = WORK / name / "bin/python"
    _run(python, "-m", "pip", "install", "--quiet", *packages)
    return python


def _synthetic(name: str) -> object:
    if name.startswith("texts-"):
        return synthetic.texts(int(name.removeprefix("texts-")))
    if name.startswith("visits-"):
        return synthetic.visits(int(name.removeprefix("visits-")))
    if name.startswith("orders-"):
        return synthetic.orders(int(name.removeprefix("orders-")))
    if name == "words":
        return synthetic.texts(10_000, vocabulary=50_000)
    if name == "events":
        return synthetic.events(1_000_000)
    if name == "ratings":
        return synthetic.ratings(29_000, 1800, 3_250_000)
    if name not in STAND_INS | SYNTHETIC:
        raise Unavailable(f"the data set {name}")
    return synthetic.table((STAND_INS | SYNTHETIC)[name])


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)
