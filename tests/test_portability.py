"""What differs on Windows and macOS, as far as another system can show it."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from errno import EINVAL
from pathlib import PurePosixPath, PureWindowsPath

import psutil
import pytest

from mlrun import MlrunError
from mlrun.experiments.database import file_uri
from mlrun.learners.boosting import library
from mlrun.spec.words import as_word, split_words
from mlrun.support.files import file_errors
from mlrun.support.memory import memory_limit
from mlrun.support.outputs import check_outputs

WITHOUT_POSIX = """
import multiprocessing, os, concurrent.futures.thread, logging, random
multiprocessing.set_start_method("spawn")
for name in ("fork", "register_at_fork", "killpg", "sched_getaffinity"):
    vars(os).pop(name, None)
"""
UNGUARDED_SCRIPT = """
import mlrun
from tests.experiments.unruly import Unruly
learners = [Unruly(act="start a program", file="."), "zeror"]
report = mlrun.compare("iris.arff", learners, timeout=1, repeats=1, jobs=2)
print(report.failures[0]["reason"], report.results[1]["status"])
"""


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


def test_workers_run_and_stop_without_the_calls_that_windows_lacks(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    # A program that outlived its worker would hold stderr open, and this would time out.
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=env, capture_output=True, timeout=50
    )
    assert done.stdout.strip() == b"it passed the timeout of 1 second. done", done.stderr
    assert (tmp_path / "started").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"embed --model C:\new\tiny", ["embed", "--model", r"C:\new\tiny"]),
        (r'\\server\share "C:\My Files\a.txt"', [r"\\server\share", r"C:\My Files\a.txt"]),
        (r'-A "Search -A \"Euclid -D\""', ["-A", 'Search -A "Euclid -D"']),
        (as_word(r"it's \w+"), [r"it's \w+"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes_in_a_spec(windows, text, words):
    assert split_words(text) == words


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"C:\a b\runs#1.sqlite"), "file:///C:/a%20b/runs%231.sqlite"),
        (PureWindowsPath(r"\\campus\home\runs.sqlite"), "file:////campus/home/runs.sqlite"),
        (PurePosixPath("/home/runs?.sqlite"), "file:///home/runs%3F.sqlite"),
    ],
)
def test_sqlite_takes_the_uri_of_a_store(path, uri):
    assert file_uri(path) == uri
    with closing(sqlite3.connect(f"{uri}?mode=memory", uri=True)) as database:
        assert database.execute("SELECT 1").fetchone() == (1,)


def test_an_output_that_excel_has_open_is_refused_before_any_work(tmp_path, monkeypatch, windows):
    def refuse(*_):
        raise PermissionError

    (output := tmp_path / "rows.csv").touch()
    check_outputs([output], [])
    monkeypatch.setattr(type(output), "rename", refuse)
    with pytest.raises(MlrunError, match="has this file open"):
        check_outputs([output], [])


def test_windows_reports_a_closed_pipe_as_it_does_a_bad_name(windows):
    with pytest.raises(BrokenPipeError), file_errors("standard output", "write"):
        raise OSError(EINVAL, "Invalid argument")
    with pytest.raises(MlrunError), file_errors("a?.csv", "write"):
        raise OSError(EINVAL, "Invalid argument", "a?.csv")


def test_windows_has_a_memory_limit(windows):
    assert memory_limit() == psutil.virtual_memory().total


def test_a_mac_without_openmp_is_told_how_to_get_it(monkeypatch):
    def fail(_):
        raise OSError("Library not loaded: @rpath/libomp.dylib")

    library.lightgbm()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(library, "import_module", fail)
    with pytest.raises(MlrunError, match="brew install libomp"):
        library.lightgbm()


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_a_pipe_gets_utf8_and_lf_whatever_the_code_page(code_page):
    table = "size,city\n1,Łódź\n2,東京\n".encode()
    done = subprocess.run(
        [sys.executable, "-m", "mlrun", "describe", "-"],
        input=table,
        env=os.environ | {"PYTHONIOENCODING": code_page},
        capture_output=True,
        check=True,
    )
    assert "Łódź".encode() in done.stdout and b"\r" not in done.stdout
