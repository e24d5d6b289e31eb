"""What only the real process shows: signals and pipes."""

import os
import pty
import re
import signal
import subprocess
import sys

import pytest

from mlrun.cli.main import main

ENDLESS = ("evaluate", "diabetes.arff", "--learner", "naive-bayes", "--repeats", 10_000)


@pytest.mark.parametrize("name", main.list_commands(None))
def test_each_commands_help_has_an_example(cli, name):
    assert re.search(rf"Examples?:\n(.*\n)* +.*mlrun {name}", cli(name, "--help").stdout)


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_quietly(process):
    screen, terminal = pty.openpty()
    running = process(
        *ENDLESS,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    shown = b""
    while b"/100000" not in shown:
        shown += os.read(screen, 1000)
    running.send_signal(signal.SIGINT)
    assert running.communicate(timeout=10)[0] == ""
    assert running.returncode == -signal.SIGINT


def test_a_terminal_gets_colour(process):
    screen, terminal = pty.openpty()
    coloured = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    running = process(*ENDLESS[:3], "zeror", stdout=terminal, env=coloured)
    os.close(terminal)
    assert os.read(screen, 100).startswith(b"\x1b[36m")
    running.kill()


@pytest.mark.parametrize("arguments", [ENDLESS[:4], ["--help"]])
def test_a_closed_pipe_ends_quietly(process, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    running = process(*arguments, stdout=writer)
    assert (running.communicate()[1], running.returncode) == ("", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")  # noqa: PTH110
def test_a_full_disk_is_an_error(process):
    running = process(*ENDLESS[:4], stdout=os.open("/dev/full", os.O_WRONLY))
    assert "No space left on device" in running.communicate()[1]
    assert running.returncode == 2


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("evaluate x --learner naive", "plain,naive-bayes"),
        ("evaluate x --learner knn --vo", "plain,--votes"),
        ("evaluate x --filter imp", "plain,impute"),
        ("evaluate x --test t", "file,t"),
        ("compare x --metric kap", "plain,kappa"),
        ("cluster x --learner kme", "plain,kmeans"),
        ("learners J4", "plain,J48"),
    ],
)
def test_the_shell_completes_names_and_files(process, typed, offered):
    words = {"COMP_WORDS": f"mlrun {typed}", "COMP_CWORD": str(len(typed.split()))}
    running = process(env=os.environ | words | {"_MLRUN_COMPLETE": "bash_complete"})
    assert running.communicate()[0] == f"{offered}\n"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_an_output_sent_to_stdout_leaves_a_log_whole(process, tmp_path, name):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        process(*ENDLESS[:4], "--predictions", name, stdout=log).communicate()
    assert re.match(r"(?s)earlier\nrow,fold,.*Confusion Matrix", (tmp_path / "log").read_text())


def test_an_output_never_replaces_standard_input(process, tmp_path):
    (tmp_path / "data.txt").write_text(text := "x,y\n1.5,a\n2.5,b\n")
    with (tmp_path / "data.txt").open() as data:
        running = process("train", "-", "--learner", "knn", "-o", "data.txt", stdin=data)
    assert "an input too" in running.communicate()[1]
    assert (tmp_path / "data.txt").read_text() == text


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_stream_is_no_failure(process, descriptor):
    running = process(*ENDLESS[:4], preexec_fn=lambda: os.close(descriptor))
    assert ("Confusion" in running.communicate()[0], running.returncode) == (descriptor == 2, 0)


def test_a_spec_and_costs_may_come_from_pipes():
    costs = "--costs <(echo '{yes: {no: 100}}')"
    line = f"{sys.executable} -m mlrun evaluate weather.nominal.arff --require 'correct=9' {costs}"
    spec = "--learner <(echo '{learner: cost-sensitive, base: naive-bayes}')"
    assert subprocess.run(["bash", "-c", f"{line} {spec}"], capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse an allocation instead")
def test_redirected_output_is_utf_8_in_any_locale(tmp_path):
    rows = "x,y\n1,Zoë\n2,東京\n".encode()
    (tmp_path / "d.csv").write_bytes(rows)
    command = [sys.executable, "-m", "mlrun", "convert", tmp_path / "d.csv", "-", "--to", "csv"]
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert subprocess.run(command, capture_output=True, env=plain).stdout == rows


def test_a_job_that_outgrows_the_memory_says_so():
    script = (
        "from mlrun.support import memory; memory.memory_limit = lambda: 1e6; "
        "memory._ALWAYS_FITS = 1e12; from mlrun.cli.process import run; run()"
    )
    command = [sys.executable, "-c", script, *map(str, ENDLESS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr[:33]) == (2, "Error: this job needs more memory")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may not enforce the cap")
def test_a_cap_on_memory_counts_as_all_there_is():
    script = "from mlrun.support.memory import memory_limit; print(memory_limit())"
    line = f"ulimit -v 500000; {sys.executable} -c '{script}'"
    assert subprocess.check_output(["bash", "-c", line], text=True) == "512000000\n"
