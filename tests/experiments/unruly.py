"""A learner that misbehaves to order. It is not registered, so no other test meets it."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from mlrun.learners.baselines.zeror import ZeroR
from mlrun.spec.options import option
from mlrun.validation.learner import Learner


@dataclass(frozen=True, kw_only=True)
class Unruly(Learner):
    name = "unruly"
    libraries = ("scikit-learn",)

    act: str = option("", "What it does before it fits ZeroR.")
    file: str = option("", "The file that the act needs.")

    def fit(self, train, seed):
        if self.act == "raise" and not Path(self.file).is_file():
            raise ValueError("no luck")
        if self.act == "die" or (self.act == "die once" and not Path(self.file).exists()):
            if self.file:
                Path(self.file).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if self.act == "freeze once" and not Path(self.file).exists():
            Path(self.file).touch()
            os.kill(os.getpid(), signal.SIGSTOP)
        if self.act == "hold the GIL":
            if self.file:
                Path(self.file, str(os.getpid())).touch()
            ctypes.PyDLL(None).sleep(60)
        if self.act.startswith("fork and"):
            if not (child := os.fork()):
                time.sleep(60)
                os._exit(0)
            Path(self.file, str(child)).touch()
            time.sleep(60 * self.act.endswith("wait"))
            os._exit(7)
        if self.act == "start a program":
            program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
            Path(self.file, "started").touch()
            program.wait()
        if self.act == "exit":
            raise SystemExit("enough")
        if self.act == "print":
            os.write(1, b"chatter\n")
        if self.act == "dawdle":
            time.sleep(0.03)
        while self.act == "wait" and seed > 1 and not Path(self.file).exists():
            Path(f"{self.file}.{os.getppid()}").touch()
            time.sleep(0.01)
        return ZeroR().fit(train, seed)


def pretend_installed(folder, distribution, version):
    """A folder that, at the front of Python's path, gives a distribution another version."""
    record = folder / f"{distribution}-{version}.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {distribution}\nVersion: {version}\n")
    return folder


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
