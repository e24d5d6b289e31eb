"""Learners and filters listed and explained, from their declarations."""

from inspect import cleandoc
from textwrap import fill
from typing import Any

from mlrun.reports.report import Report, columns_of, joined, table
from mlrun.spec.component import plain
from mlrun.spec.options import REQUIRED, Option, options_of
from mlrun.spec.presets import Preset
from mlrun.spec.registry import Registry
from mlrun.spec.words import as_word
from mlrun.validation.learner import Learner


class Entry(Report):
    """One component, explained."""

    declared: type[Any]

    @property
    def description(self) -> str:
        return cleandoc(self.declared.__doc__ or "")

    @property
    def presets(self) -> list[Preset]:
        return [each for each in self.declared.registry.presets if each.name == self.declared.name]

    def overview(self) -> dict[str, str]:
        """Its row in the list."""
        row = {"name": self.declared.name}
        if issubclass(self.declared, Learner):
            tasks = self.declared.tasks
            row["tasks"] = "both" if len(tasks) > 1 else tasks[0]
            row["updatable"] = "yes" if self.declared.is_updatable() else ""
        if self.declared.registry.presets:
            row["weka"] = ", ".join(preset.short_name for preset in self.presets)
        first_sentence = " ".join(self.description.partition("\n\n")[0].split()).partition(". ")[0]
        return row | {"summary": first_sentence.removesuffix(".") + "."}

    @property
    def abilities(self) -> str:
        if not issubclass(self.declared, Learner):
            return ""
        updates = " It can learn row by row." if self.declared.is_updatable() else ""
        return f"For {' and '.join(self.declared.tasks)}.{updates}"

    def text(self) -> str:
        options = map(_option_text, options_of(self.declared).values())
        return joined(
            f"{self.declared.name}: {self.description}",
            self.abilities,
            "\n".join(["Options:", *options]) if options_of(self.declared) else "No options.",
            *(_wrapped(preset_text(preset), "") for preset in self.presets),
        )

    def content(self) -> dict[str, Any]:
        options = [
            {"name": o.name, "takes": o.allowed, "default": _default(o), "help": o.help}
            for o in options_of(self.declared).values()
        ]
        return {**self.overview(), "description": self.description, "options": options}

    def columns(self) -> dict[str, Any]:
        options = self.content()["options"]
        names = ("name", "takes", "default", "help")
        return {name: [str(option[name]) for option in options] for name in names}


class Catalogue(Report):
    """Every component of a registry."""

    registry: Registry[Any]
    footer: str = ""

    @property
    def entries(self) -> list[Entry]:
        return list(map(Entry, self.registry.everything()))

    def text(self) -> str:
        hint = f"For its options: mlrun {self.registry.command} NAME"
        return joined(table(self.columns(), "<"), self.footer, hint)

    def content(self) -> dict[str, Any]:
        return {f"{self.registry.kind}s": [entry.content() for entry in self.entries]}

    def columns(self) -> dict[str, Any]:
        return columns_of([entry.overview() for entry in self.entries])


def explained(registry: Registry[Any], name: str) -> Entry:
    """The entry for one of our names or one of Weka's."""
    preset = registry.preset(name)
    return Entry(registry.get(preset.name if preset else name))


def preset_text(preset: Preset) -> str:
    agreement = (
        "the same method, not Weka's digits" if preset.differs else "its figures equal Weka's"
    )
    settings = preset.finish(dict(preset.fixed))
    meaning = preset.name + "".join(f" {_setting(*item)}" for item in settings.items())
    flags = ", ".join(
        f"{flag} ({target})" if isinstance(target, str) else flag
        for flag, target in preset.flags.items()
    )
    return f"Weka's {preset.short_name} is `{meaning}`: {agreement}. Flags: {flags or 'none'}."


def default_text(option: Option) -> str:
    return "required" if option.default is REQUIRED else as_word(option.default)


def _setting(name: str, value: Any) -> str:
    return f"--{name}" if value is True else f"{'-' * min(len(name), 2)}{name} {as_word(value)}"


def _default(option: Option) -> Any:
    return None if option.default is REQUIRED else plain(option.default)


def _option_text(option: Option) -> str:
    flag = f"{option.flag}, --no-{option.name}" if option.is_switch else option.flag
    default = "Required." if option.default is REQUIRED else f"Default: {default_text(option)}."
    return f"  {flag}\n" + _wrapped(f"{option.help} Takes {option.allowed}. {default}", " " * 6)


def _wrapped(text: str, indent: str) -> str:
    return fill(text, 88, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
