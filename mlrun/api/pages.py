"""The `html=` setting. Pages are imported only by a call that asks for one."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from mlrun.reports.report import Report
from mlrun.support.extras import require_extra
from mlrun.support.files import PathLike
from mlrun.support.outputs import check_not_a_table

_PAGES = {"evaluate": "evaluation", "describe": "description"}


def check_page(html: PathLike | None) -> None:
    """Before any work, refuse a page that could not be made."""
    if html is not None:
        check_not_a_table(html)
        for module in ("jinja2", "matplotlib"):
            require_extra("plot", module, "--html")


def save_page(
    html: PathLike | None,
    report: Report,
    name: str,
    arguments: Sequence[Any],
    settings: Mapping[str, Any],
) -> None:
    """`name`, `arguments` and `settings` make up the command that repeats the run."""
    if html is None:
        return
    from mlrun.reports.html.command import repeating_command

    page = import_module(f"mlrun.reports.html.{_PAGES.get(name, 'comparison')}")
    page.write(html, report, repeating_command(name, arguments, {**settings, "html": html}))
