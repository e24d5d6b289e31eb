"""Refusing a misspelt file or name while the arguments are parsed, before numpy loads."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from mlrun.support.files import STANDARD_STREAM, as_path, file_errors, find_file

if TYPE_CHECKING:
    from mlrun.spec.registry import Registry

Callback = Callable[[click.Context, click.Parameter, Any], Any]


def checking(check: Callable[[str], object]) -> Callback:
    """A callback that checks each value given, and passes them on as they are."""

    def callback(context: click.Context, _parameter: click.Parameter, given: Any) -> Any:
        for value in filter(None, given if isinstance(given, tuple) else [given]):
            if not context.resilient_parsing:
                check(value)
        return given

    return callback


def check_data(path: str) -> None:
    if path not in ("", STANDARD_STREAM):
        find_file(path, "datasets")


def check_costs(source: str) -> None:
    if not source.lstrip().startswith("{"):
        find_file(source, "configs")


def check_exists(path: str) -> None:
    with file_errors(path, "read"):
        as_path(path).stat()


def known_to(registry: "Registry[Any]", is_whole: bool = False) -> Callback:
    """A spec that `is_whole` gets no further options from the command line."""
    return checking(registry.check if is_whole else registry.check_name)


def data_argument(metavar: str = "DATA") -> Callable[[Any], Any]:
    return click.argument("data", metavar=metavar, type=click.Path(), callback=checking(check_data))
