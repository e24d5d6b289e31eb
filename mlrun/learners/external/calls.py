"""Calling another library's code: on one thread, and with its errors and warnings made ours."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

from mlrun.support.errors import MlrunError
from mlrun.support.extras import require_extra

_IMPORTING = threading.Lock()
_LONGEST_MESSAGE = 300
_USUAL_ADVICE = "Check its options against its own documentation, and that it suits this data."


def outside_module(name: str, purpose: str) -> Any:
    """One import at a time: scikit-learn's modules import each other, so two threads that start
    from different ones can each be given the other's half made."""
    require_extra("sklearn", "sklearn", purpose)
    with _IMPORTING:
        return import_module(name)


@contextmanager
def outside_call(name: str, advice: str = _USUAL_ADVICE) -> Iterator[dict[str, float | str]]:
    """Gives a model's findings, to which the first warning that this thread meets is added."""
    with _WARNINGS.collected() as findings, ExitStack() as stack:
        # OpenMP's limit belongs to each thread, so a limit set on another does not hold here.
        if os.environ.get("OMP_NUM_THREADS") != "1":
            from threadpoolctl import threadpool_limits

            stack.enter_context(threadpool_limits(1, user_api="openmp"))
        try:
            yield findings
        except (MlrunError, MemoryError):
            raise
        except Exception as error:
            problem = _brief(error) or type(error).__name__
            raise MlrunError(f"{name} failed: {problem}", advice) from error


def _brief(message: object) -> str:
    text = " ".join(str(message).split())
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}..."


class _Warnings:
    """Python's warning state is global, so threads that overlap share one replacement of it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.findings: dict[int, dict[str, float | str]] = {}
        self.replacement = ExitStack()

    @contextmanager
    def collected(self) -> Iterator[dict[str, float | str]]:
        thread = threading.get_ident()
        with self.lock:
            if not self.findings:
                self._replace()
            self.findings[thread] = {}
        try:
            yield self.findings[thread]
        finally:
            with self.lock:
                del self.findings[thread]
                if not self.findings:
                    self.replacement.close()

    def _replace(self) -> None:
        usual = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
            findings = self.findings.get(threading.get_ident())
            if findings is None:
                usual(message, category, *place)
            elif not issubclass(category, DeprecationWarning):
                findings.setdefault("warning", _brief(message))

        self.replacement.enter_context(warnings.catch_warnings(action="always"))
        warnings.showwarning = show  # type: ignore[assignment]


_WARNINGS = _Warnings()
