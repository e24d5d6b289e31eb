import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def python(tmp_path):
    """Starts Python where it can import the tests' learner; ends whatever is left of it."""
    started = []
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}

    def start(*arguments, **popen):
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment, text=True, **popen))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
