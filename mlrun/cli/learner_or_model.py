"""Commands that take either `--learner` or `--model`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from mlrun.api.settings import learner_unless_model
from mlrun.cli.learner_arguments import build_with_words, data_and_words
from mlrun.cli.options import Decorator
from mlrun.support.outputs import check_outputs
from mlrun.validation.learner import Learner, learners


def model_option(help: str) -> Decorator:
    return click.option("--model", type=click.Path(), metavar="FILE", help=help)


def data_and_learner(
    arguments: Sequence[str], spec: str | None, settings: Mapping[str, Any], *outputs: str
) -> tuple[str, Learner | None]:
    """`outputs` names the settings that are files to write, which must not replace a spec."""
    data, words = data_and_words(arguments)
    spec = learner_unless_model(spec, settings["model"])
    if spec is None and words:
        raise click.UsageError(f"No such option: {words[0]}")
    check_outputs([settings[name] for name in outputs], [spec, *settings["filters"]])
    return data, None if spec is None else build_with_words(learners, spec, words)
