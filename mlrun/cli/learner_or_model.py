"""Commands that take either `--learner` or `--model`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from mlrun.api.settings import learner_or_model_error
from mlrun.cli.learner_arguments import build_with_words, data_and_words
from mlrun.cli.options import Decorator
from mlrun.support.outputs import check_outputs
from mlrun.validation.learner import Learner, learners

_NO_LEARNER = "Missing option '--learner'. Try --learner J48, or list them all: mlrun learners"


def model_option(help: str) -> Decorator:
    return click.option("--model", type=click.Path(), metavar="FILE", help=help)


def data_and_learner(
    arguments: Sequence[str], spec: str | None, settings: Mapping[str, Any], *outputs: str
) -> tuple[str, Learner | None]:
    """`outputs` names the settings that are files to write, which must not replace a spec."""
    data, words = data_and_words(arguments)
    if spec is None and (words or settings["model"] is None):
        raise click.UsageError(f"No such option: {words[0]}" if settings["model"] else _NO_LEARNER)
    if spec is not None and settings["model"] is not None:
        raise learner_or_model_error()
    check_outputs([settings[name] for name in outputs], [spec, *settings["filters"]])
    return data, None if spec is None else build_with_words(learners, spec, words)
