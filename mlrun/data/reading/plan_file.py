"""A plan as YAML. Apart from the columns and the rows to leave out, its keys are the options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlrun.data.read_options import QUOTES, SEPARATOR_NAMES, ReadOptions
from mlrun.data.reading.plan import Column, Plan
from mlrun.spec.component import configure, settings_of
from mlrun.spec.options import option_name, options_of
from mlrun.spec.placed import Placed, place_of
from mlrun.spec.yaml_text import read_yaml, yaml_line, yaml_text
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import as_path

_ADVICE = "mlrun describe DATA --format yaml prints a plan."


def plan_text(plan: Plan, comments: Sequence[str]) -> str:
    content: dict[str, Any] = {"encoding": plan.encoding}
    if (dialect := plan.dialect) is not None:
        content |= {
            "separator": SEPARATOR_NAMES.get(dialect.separator, dialect.separator),
            "quote": next(name for name, quote in QUOTES.items() if quote == dialect.quote),
            "escape": "backslash" if dialect.escapes else "doubling",
        }
    content |= {
        "sheet": plan.sheet,
        "skip-lines": plan.skip_lines,
        "header-rows": plan.header_rows,
        "skip-footer": plan.skip_footer,
        "leave-out": dict(plan.leave_out) or None,
        "missing": list(plan.missing) or None,
        "decimal": plan.decimal,
        "task": plan.task,
    }
    lines = [f"# {comment}\n" for comment in comments]
    lines += [yaml_text({key: value}) for key, value in content.items() if value is not None]
    lines.append("columns:\n")
    for column in plan.columns:
        settings = {key: value for key, value in settings_of(column).items() if value}
        lines.append(f"- {yaml_line(settings)}")
    return "".join(lines)


def pinned_by(options: ReadOptions) -> tuple[ReadOptions, Plan]:
    """The options, with those of their plan's file where they give none; and the rest of it."""
    if options.reading is None:
        return options, Plan()
    content = read_yaml(as_path(options.reading))
    with located(options.reading):
        if not isinstance(content, Mapping) or not content:
            raise MlrunError("this is not a plan for reading a table.", _ADVICE)
        settings = Placed(content)
        own = {
            option_name(key): settings.pop(key)
            for key in content
            if option_name(key) in ("columns", "leave-out", "task")
        }
        columns, rows = own.get("columns") or [], own.get("leave-out") or {}
        if not isinstance(columns, list) or not all(isinstance(each, Mapping) for each in columns):
            raise MlrunError(
                "'columns' takes a list such as [{name: size, type: numeric}].",
                _ADVICE,
                place_of(content, "columns"),
            )
        if not isinstance(rows, Mapping) or not all(
            str(line).isdigit() and len(str(line)) < 12 for line in rows
        ):
            raise MlrunError(
                "'leave-out' takes lines with their first texts, such as {12: Total}.",
                _ADVICE,
                place_of(content, "leave-out"),
            )
        if own.get("task") not in (None, "classification", "regression"):
            raise MlrunError(
                "'task' takes classification or regression.", where=place_of(content, "task")
            )
        plan = Plan(
            columns=tuple(configure(Column, each) for each in columns),
            leave_out={int(line): str(text) for line, text in rows.items()},
            task=own.get("task"),
        )
        if len(set(plan.names)) < len(plan.columns):
            raise MlrunError("two columns of this plan have the same name.")
        pinned = configure(ReadOptions, settings)
    fields = (each.field for each in options_of(ReadOptions).values())
    given = {
        field: value for field in fields if (value := getattr(options, field)) not in (None, ())
    }
    if options.header is not None:
        given["header_rows"] = options.header_rows
    return replace(pinned, **given), plan
