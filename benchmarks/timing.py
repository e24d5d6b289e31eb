"""Whole-process wall time and peak memory."""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.workshop import WORK

_BUDGET_SECONDS = 3
_MOST_RUNS = 7
_ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
# A child's peak counts its parent's memory up to the fork, so a small process starts each command.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - started, usage.ru_maxrss, status)
"""
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    stopped: bool = False
    """Whether it was stopped at the time limit, so that `seconds` is a lower bound."""
    output: str = ""


def side_by_side(
    commands: Mapping[str, Sequence[object]], evidence: Mapping[str, str], limit: float
) -> dict[str, Timing]:
    """Each command's median. They take turns, and the quick ones run more often."""
    runs: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(_MOST_RUNS):
        for name, command in commands.items():
            if sum(run.seconds for run in runs[name]) < _BUDGET_SECONDS:
                runs[name].append(_timed(command, evidence.get(name, ""), limit))
    return {
        name: Timing(
            statistics.median(run.seconds for run in own),
            max(run.megabytes for run in own),
            own[0].stopped,
            own[0].output,
        )
        for name, own in runs.items()
    }


def _timed(command: Sequence[object], evidence: str, limit: float) -> Timing:
    """Weka exits with 0 on errors, so its output has to hold the `evidence` of a result."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        launcher = subprocess.Popen(
            [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)],
            stdout=output,
            stderr=output,
            cwd=WORK,
            env=_ENVIRONMENT,
            start_new_session=True,
        )
        try:
            launcher.wait(limit)
        except subprocess.TimeoutExpired:
            return Timing(limit, 0, stopped=True)
        finally:
            if launcher.poll() is None:
                os.killpg(launcher.pid, signal.SIGKILL)
                launcher.wait()
        output.seek(0)
        text = output.read()
    seconds, peak, status = text.split()[-3:]
    if status != "0" or evidence not in text:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{text[-2000:]}")
    return Timing(float(seconds), int(peak) * _PEAK_UNIT / 1e6, output=text)
