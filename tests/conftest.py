import json
import os
import signal
import subprocess
import sys
from uuid import uuid4

import pytest
from click.testing import CliRunner

from mlrun.support.threads import BLAS_THREAD_VARIABLES

# As in the command line's process, and before numpy loads.
os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Named but not made: each new `tmp_path` lists all the earlier ones, which is slow."""
    monkeypatch.setenv("MLRUN_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{uuid4()}"))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    from mlrun.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda *arguments: json.loads(cli(*arguments, "--format", "json").stdout)


@pytest.fixture
def process(tmp_path):
    """Starts the real process, in an empty folder."""

    def start(*arguments, python=(), **popen):
        command = [sys.executable, *python, "-m", "mlrun", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=tmp_path, text=True, **(pipes | popen))

    return start


@pytest.fixture(autouse=True, scope="session")
def interruptible_children():
    """A shell's background job ignores SIGINT, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
