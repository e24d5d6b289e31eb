"""From the words that would follow `java` to the command of the class that they name."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from types import ModuleType

from mlrun.spec.absent_classes import absence
from mlrun.spec.presets import Preset
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import aligned
from mlrun.weka.invocation import Invocation, Output

# For each of Weka's packages, the module here that has its `PRESETS` and its `run`.
_MODULES = {
    "classifiers": "classifiers",
    "filters": "filters",
    "clusterers": "clusterers",
    "associations": "associators",
    "attributeSelection": "selection",
}
_JAVA_OPTIONS_WITH_A_VALUE = ("-cp", "-classpath", "--class-path", "--add-opens")
_HELP = {"-h", "-help", "--help"}


def run(arguments: Sequence[str]) -> Output:
    name, *words = _from_the_class_on(arguments)
    preset = _preset(name)
    if _HELP.intersection(words):
        yield _help(preset)
        return
    call = Invocation.of(preset, words)
    try:
        yield from _module(preset.package).run(call)
    except MlrunError as error:
        error.advice = call.in_wekas_terms(error.advice)
        raise


def all_presets() -> Iterator[Preset]:
    """Lazily, since each package has its own imports."""
    return (preset for package in _MODULES for preset in _presets_of(package))


def _module(package: str) -> ModuleType:
    return import_module(f"mlrun.weka.{_MODULES[package]}")


def _presets_of(package: str) -> Sequence[Preset]:
    return _module(package).PRESETS


def _from_the_class_on(arguments: Sequence[str]) -> list[str]:
    """Java's options and those of weka.Run stand before the class, and have no effect here."""
    words = list(arguments)
    while words and (words[0].startswith("-") or words[0] == "weka.Run"):
        del words[: 2 if words[0] in _JAVA_OPTIONS_WITH_A_VALUE else 1]
    if not words:
        raise MlrunError(
            "no class of Weka's is named.", "Example: mlrun weka.classifiers.trees.J48 -t iris.arff"
        )
    return words


def _preset(name: str) -> Preset:
    package = name.removeprefix("weka.").partition(".")[0]
    presets = _presets_of(package) if package in _MODULES else all_presets()
    if found := next((preset for preset in presets if name in preset.spellings), None):
        return found
    known = {preset.short_name: preset.weka_class for preset in all_presets()}
    short_name = name.rpartition(".")[2]
    suggestion = f" Did you mean '{known[short_name]}'?" if short_name in known else ""
    raise absence(name) or MlrunError(
        f"Weka's class '{name}' is not supported.{suggestion or did_you_mean(short_name, known)}",
        "mlrun learners and mlrun filters list the classes that are.",
    )


def _help(preset: Preset) -> str:
    from mlrun.reports.catalogue import preset_text

    flags = preset.general_flags.items()
    general = [(f"  {flag} {each.value}", each.meaning) for flag, each in flags if each.is_obeyed]
    return f"{preset_text(preset)}\n\nGeneral flags:\n{aligned(general, '<')}\n"
