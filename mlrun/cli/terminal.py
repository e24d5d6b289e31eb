"""Printing: results to stdout; notes, errors and progress to stderr."""

import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from mlrun.cli import gate
from mlrun.reports.report import Report
from mlrun.spec.requirements import Requirement
from mlrun.support.files import file_errors
from mlrun.support.progress import Display, showing_on
from mlrun.support.text import printable

NOT_MET, BAD_INPUT, RUNS_FAILED, INTERRUPTED, BROKEN_PIPE = 1, 2, 3, 130, 141
OUT_OF_MEMORY = "this job needs more memory than there is.\n  Use less data or fewer --jobs."

_COLOURS = {"Error": "red", "Not met": "red", "Warning": "yellow"}
_SECONDS_BEFORE_BAR = 0.5


def say(kind: str, message: str) -> None:
    """A line such as `Warning: ...` on stderr."""
    _bar.clear()
    prefix = click.style(f"{kind}:", fg=_COLOURS.get(kind), bold=True)
    click.echo(f"{prefix} {printable(message)}", err=True, color=_wants_colour(sys.stderr))


def write(text: str, format: str = "text") -> None:
    """Results. Data in a pipe stays as it is; what people read cannot control their terminal."""
    on_terminal = sys.stdout.isatty()
    if on_terminal:
        _bar.clear()
    if format == "text" or on_terminal:
        text = printable(text)
    if format == "text" and _wants_colour(sys.stdout):
        from mlrun.reports.charts.looks import coloured_glyphs

        text = coloured_glyphs(text)
        text = re.sub(
            r"(?m)^=== .* ===$", lambda line: click.style(line[0], "cyan", bold=True), text
        )
        text = re.sub(r"(?m)^Correctly Cl.*", lambda line: click.style(line[0], bold=True), text)
    with file_errors("standard output", "write"):
        sys.stdout.write(text)
        sys.stdout.flush()


def show(report: Report, format: str = "text", require: Sequence[Requirement] = ()) -> None:
    """Print a report and its warnings, and exit if runs failed or a requirement is not met."""
    is_read_together = format == "text" and _share_a_destination()
    text = report.text_without_warnings() + "\n" if is_read_together else report.render(format)
    write(text, format)
    for warning in report.warnings:
        say("Warning", warning)
    found = [finding for each in require for finding in gate.findings(each, report)]
    for finding in found:
        if format == "text" or not finding.is_routine:
            say(finding.kind, finding.message)
    if report.failures:  # which may well be why a requirement is not met
        raise click.exceptions.Exit(RUNS_FAILED)
    if any(finding.kind == gate.NOT_MET for finding in found):
        raise click.exceptions.Exit(NOT_MET)


def _share_a_destination() -> bool:
    """Whether stdout and stderr end up in one place, such as a terminal or a log."""
    try:
        out, err = os.fstat(sys.stdout.fileno()), os.fstat(sys.stderr.fileno())
    except OSError:
        return False
    if not out.st_ino:  # Windows numbers neither pipes nor consoles
        return sys.stdout.isatty() and sys.stderr.isatty()
    return os.path.samestat(out, err)


def _wants_colour(stream: Any) -> bool:
    if sys.platform == "win32" and stream.isatty():
        from rich.console import detect_legacy_windows

        if detect_legacy_windows():  # such a console would print the escape codes
            return False
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class _Bar:
    """Appears only once a loop has run for a while, so that quick runs never import rich."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._progress: Any = None
        self._state: dict[str, Any] = {}

    def update(self, label: str, done: int, total: int) -> None:
        with self._lock:
            self._state = {"description": label, "completed": done, "total": total}
            if self._progress:
                self._progress.update(self._progress.task_ids[0], **self._state)
            elif self._timer is None:
                self._timer = threading.Timer(_SECONDS_BEFORE_BAR, self._appear)
                self._timer.start()

    def clear(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._progress:
                self._progress.stop()
            self._timer = self._progress = None

    def _appear(self) -> None:
        from rich import progress
        from rich.console import Console

        with self._lock:
            if self._timer is not threading.current_thread():
                return
            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._progress.add_task(**self._state)
            self._progress.start()
            self._progress.console.show_cursor()  # Ctrl-C leaves no time to restore it


_bar = _Bar()


@contextmanager
def progress_bar() -> Iterator[None]:
    try:
        listener = _bar.update if sys.stderr.isatty() else None
        with showing_on(Display(listener, lambda note: say("Note", note))):
            yield
    finally:
        _bar.clear()
