"""A learner or filter as Weka names it inside a model: its class, and its flags with defaults."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mlrun.spec.component import HELD, Component
from mlrun.spec.options import options_of
from mlrun.spec.presets import Each, OneOf, Preset
from mlrun.support.text import java_double

_SEARCH = 'weka.core.neighboursearch.LinearNNSearch -A "weka.core.EuclideanDistance -R first-last"'
_TOKENIZER = r"""weka.core.tokenizers.WordTokenizer -delimiters " \r\n\t.,;:\'\"()?!" """.strip()

# The flags that Weka prints even at their defaults, in its order. A switch shows only if it is on.
# So does a flag whose default is `off`.
_PRINTED = {
    "trees.J48": "-C 0.25 -M 2",
    "rules.PART": "-C 0.25 -M 2",
    "rules.OneR": "-B 6",
    "rules.JRip": "-F 3 -N 2.0 -O 2 -S 1",
    "lazy.IBk": f"-K 1 -W 0 -X -E -I -F -A {shlex.quote(_SEARCH)}",
    "trees.REPTree": "-M 2 -V 0.001 -N 3 -S 1 -L -1 -P -I 0.0",
    "trees.RandomTree": "-K 0 -M 1.0 -V 0.001 -S 1 -depth off -B",
    "trees.M5P": "-N -U -R -M 4.0 -num-decimal-places 4",
    "trees.RandomForest": "-P 100 -I 100 -num-slots 1 -K 0 -M 1.0 -V 0.001 -S 1 -depth off -B",
    "functions.LinearRegression": "-S 0 -R 1.0E-8 -num-decimal-places 4",
    "functions.Logistic": "-R 1.0E-8 -M -1 -num-decimal-places 4",
    "meta.AdaBoostM1": "-P 100 -S 1 -I 10",
    "meta.Bagging": "-P 100 -S 1 -num-slots 1 -I 10",
    "supervised.attribute.Discretize": "-R first-last -precision 6",
    "supervised.instance.Resample": "-B 0.0 -S 1 -Z 100.0",
    "supervised.instance.ClassBalancer": "-num-intervals 10",
    "unsupervised.attribute.Discretize": "-B 10 -M -1.0 -R first-last -precision 6",
    "unsupervised.attribute.NominalToBinary": "-R first-last",
    "unsupervised.attribute.Remove": "-V -R ''",
    "unsupervised.attribute.Normalize": "-S 1.0 -T 0.0",
    "unsupervised.attribute.StringToWordVector": "-R 1 -W 1000 -prune-rate -1.0 -C -T -I -N 0 -L "
    "-stemmer weka.core.stemmers.NullStemmer -stopwords-handler weka.core.stopwords.Null -M 1 -O "
    f"-tokenizer {shlex.quote(_TOKENIZER)}",
    "unsupervised.attribute.NumericToNominal": "-R first-last -V",
    "unsupervised.attribute.StringToNominal": "-R last -V",
    "unsupervised.instance.Randomize": "-S 42",
    "unsupervised.instance.RemovePercentage": "-P 50.0 -V",
    "unsupervised.instance.Resample": "-S 1 -Z 100.0",
    "MultiFilter": "-S 1",
}


def class_with_options(component: Component) -> str:
    preset = component.registry.preset_of(component)
    if preset is None:
        return str(component)
    escaped = (re.sub(r"""["'\\]""", r"\\\g<0>", word) for word in _words(preset, component))
    text = f"{preset.weka_class} {joined_words(escaped)}"
    if held := getattr(component, HELD, None) or preset.fixed.get(HELD):
        name, _, options = class_with_options(component.registry.build(held)).partition(" ")
        text += f" -W {name}" + f" -- {options}" * bool(options)
    return text


def relation_after(relation: str, steps: Iterable[Component]) -> str:
    """Each filter adds its class and flags to a data set's name, after those that it holds."""
    for step in steps:
        preset = step.registry.preset_of(step)
        words = [preset.weka_class, *_words(preset, step)] if preset else [str(step)]
        relation = f"{relation_after(relation, getattr(step, 'filters', ()))}-{''.join(words)}"
    return relation


def joined_words(words: Iterable[str]) -> str:
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _words(preset: Preset, component: Component) -> Iterator[str]:
    options = options_of(type(component))
    now = {name: getattr(component, option.field) for name, option in options.items()}
    usual = {name: option.default for name, option in options.items()} | dict(preset.fixed)
    printed = _printed_flags(preset)
    if now.get("prune") is False:
        printed.pop("-C", None)
    for flag in [*(flag for flag in preset.flags if flag not in printed), *printed]:
        target, default = preset.flag(flag), printed.get(flag)
        if isinstance(target, Mapping):
            if target and all(
                usual.get(name) != value == now.get(name) for name, value in target.items()
            ):
                yield flag
        elif isinstance(target, Each):
            yield from (word for item in now[target.option] for word in (flag, _text(item)))
        elif isinstance(target, str) and target != HELD and now.get(target) != usual.get(target):
            yield from (flag, _text(now[target], is_real="." in (default or "")))
        elif default and (value := _translated_back(target, default, now, usual)) != "off":
            yield from (flag, value)


def _translated_back(
    target: Any, default: str, now: Mapping[str, Any], usual: Mapping[str, Any]
) -> str:
    """The value of a flag that is not just passed to an option."""
    if isinstance(target, OneOf):
        fits = (
            text for text, each in target.choices.items() if each and each.items() <= now.items()
        )
        return next(fits, default)
    settings = target(default) if callable(target) else {}
    return next(
        (_text(now[name]) for name in settings if now.get(name) != usual.get(name)), default
    )


def _printed_flags(preset: Preset) -> dict[str, str]:
    """Each flag with its default, which is empty for a switch."""
    words = iter(shlex.split(_PRINTED.get(preset.weka_class.split(".", 2)[2], "")))
    return {flag: "" if isinstance(preset.flag(flag), Mapping) else next(words) for flag in words}


def _text(value: Any, is_real: bool = False) -> str:
    if isinstance(value, Component):
        return class_with_options(value)
    if isinstance(value, tuple):
        return ",".join(map(_text, value))
    if isinstance(value, float):
        return java_double(value) if is_real or value % 1 else str(int(value))
    return str(value)
