"""Options that commands share, made from their declarations so that they never differ."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, get_args, get_origin

import click

from mlrun.cli import completion
from mlrun.data.read_options import ReadOptions
from mlrun.data.roles import Roles
from mlrun.filters.filter import filters
from mlrun.spec.options import REQUIRED, Option, options_of
from mlrun.spec.requirements import Requirement, parse_requirement
from mlrun.support.errors import MlrunError
from mlrun.validation.metrics import METRICS
from mlrun.validation.run_options import RunOptions
from mlrun.validation.schemes import SCHEMES
from mlrun.validation.shorthands import Shorthands

Decorator = Callable[[Any], Any]


class SectionedOption(click.Option):
    def __init__(self, *arguments: Any, section: str, **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        self.section = section


class OutputOption(click.Option):
    """One that names a file to write."""


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def declared(options: type | Iterable[Option], section: str = "Options") -> Decorator:
    """A click option for each declared one. Its value is checked, and None where not given."""
    listed = options_of(options).values() if isinstance(options, type) else options
    return together(*(_click_option(option, section) for option in listed))


def some_roles(*names: str) -> Decorator:
    return declared([options_of(Roles)[name] for name in names], "Columns")


def format_option(*more: str) -> Decorator:
    choice = click.Choice(["text", "json", "csv", *more], case_sensitive=False)
    return click.option("--format", type=choice, default="text", help="The form of the output.")


def data_argument(metavar: str = "DATA") -> Decorator:
    return click.argument("data", metavar=metavar, type=click.Path())


def file_option(*names: str, help: str, metavar: str = "FILE", **attributes: Any) -> Decorator:
    return click.option(*names, type=click.Path(), metavar=metavar, help=help, **attributes)


output_option = partial(file_option, cls=OutputOption)


def _click_option(option: Option, section: str) -> Decorator:
    def checked(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
        if value is None or value == ():
            return None
        try:
            if option.is_list:
                return tuple(item for text in value for item in option.checked(text))
            return option.checked(value)
        except MlrunError as error:
            raise MlrunError(error.message.replace(f"'{option.name}'", option.flag, 1)) from None

    choices = _choices(option.kind)
    plain_default = option.default in (None, (), REQUIRED) or option.is_switch
    return click.option(
        f"{option.flag}/--no-{option.name}" if option.is_switch else option.flag,
        option.field,
        cls=SectionedOption,
        section=section,
        default=None,
        multiple=option.is_list,
        callback=checked,
        metavar="|".join(choices) or ("N" if option.bounds else "TEXT"),
        shell_complete=_COMPLETERS.get(option.name) or completion.words(lambda: choices),
        help=option.help + ("" if plain_default else f" [default: {option.default}]"),
    )


def _choices(kind: Any) -> Sequence[str]:
    if get_origin(kind) is Literal:
        return get_args(kind)
    inner = [_choices(each) for each in get_args(kind) if each is not type(None)]
    return inner[0] if len(inner) == 1 else ()


_COMPLETERS: dict[str, completion.Completer] = {
    "test": completion.files,
    "store": completion.files,
    "metric": completion.words(lambda: METRICS),
}
reading_options = declared(ReadOptions, "Reading a table")
role_options = declared(Roles, "Columns")
run_options = declared(RunOptions)
jobs_option = declared([options_of(RunOptions)["jobs"]])
shorthand_options = declared(Shorthands, "Around any learner")


def validation_options(*only: str, **defaults: object) -> Decorator:
    """`--validation` and the options of the named schemes, or of all. `defaults` are for the help
    of a command that has its own."""
    offered = [scheme for scheme in SCHEMES if not only or scheme.name in only]
    options = {name: each for scheme in offered for name, each in options_of(scheme).items()}
    for name, default in defaults.items():
        help = options[name].help.partition(" By default")[0]
        options[name] = options[name]._replace(default=default, help=help)
    names = [scheme.name for scheme in offered]
    scheme_option = click.option(
        "--validation",
        cls=SectionedOption,
        section="Validation",
        metavar="SCHEME",
        shell_complete=completion.words(lambda: names),
        help=f"One of {', '.join(names)}. By default the scheme of the options given, or else cv"
        + ("; with a time, forward." if "forward" in names else "."),
    )
    return together(scheme_option, declared(options.values(), "Validation"))


def fitting_options(*validation: Decorator) -> Decorator:
    """What ends the options of every command that fits learners."""
    return together(run_options, shorthand_options, role_options, *validation, reading_options)


def _requirements(
    context: click.Context, _: click.Parameter, texts: list[str]
) -> list[Requirement]:
    requirements = list(map(parse_requirement, texts))
    for each in requirements:
        if each.reference == "previous" and context.params.get("previous") is None:
            raise MlrunError(
                "there is no previous run to compare with.",
                "Name its JSON report: mlrun evaluate ... --previous OLD.json",
                f"--require '{each.text}'",
            )
    return requirements


require_option = click.option(
    "--require",
    multiple=True,
    metavar="CONDITION",
    callback=_requirements,
    help="Exit with status 1 unless a figure meets this, as in 'accuracy>=0.9' or "
    "'rmse<baseline'. Repeatable.",
)
filter_option = click.option(
    "--filter",
    "filters",
    multiple=True,
    metavar="FILTER",
    shell_complete=completion.specs(filters),
    help="A filter to apply first, with its options in one string. Repeatable.",
)
costs_option = click.option(
    "--costs",
    metavar="FILE",
    shell_complete=completion.files,
    help="A cost matrix by label, as a YAML file or inline.",
)
html_option = output_option("--html", help="Also write the report as one self-contained web page.")
predictions_option = output_option(
    "--predictions", help="Write each test row's prediction to this CSV file."
)
plot_option = output_option("--plot", help="Also draw the chart into this .png, .svg or .pdf file.")
show_model_option = click.option(
    "--show-model/--hide-model", default=True, help="Whether to print the model of all rows."
)
