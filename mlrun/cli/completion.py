"""What the shell offers for a half-typed value."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from mlrun.spec.registry import Registry

Completer = Callable[[click.Context, click.Parameter, str], list[Any]]


def words(offered: Callable[[], Iterable[str]]) -> Completer:
    return lambda _context, _parameter, typed: [
        each for each in offered() if each.startswith(typed)
    ]


def files(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    return click.Path().shell_complete(context, parameter, typed)


def specs(registry: Registry[Any]) -> Completer:
    """Our names and Weka's, or else a file."""
    names = words(lambda: [*registry.names(), *(each.short_name for each in registry.presets)])
    return lambda *asked: names(*asked) or files(*asked)
