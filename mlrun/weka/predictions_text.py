"""The table that -p and -classifications print."""

from collections.abc import Iterable

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.problem import Problem
from mlrun.data.table import Table
from mlrun.data.writers.weka_cells import rounding_speller, weka_quoted, weka_rows
from mlrun.reports.weka_layout import point_aligned
from mlrun.spec.component import configure
from mlrun.spec.options import option
from mlrun.spec.presets import Flag, Preset
from mlrun.spec.words import split_words
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.validation.predictions import Predictions
from mlrun.weka.inputs import columns_in
from mlrun.weka.invocation import Invocation

_Rows = Iterable[tuple[str, ...]]
_Layout = tuple[str, Iterable[str]]
"""The heading, and each row's line without the attributes that it shows."""

_FLAGS: dict[str, Flag] = {
    "-p": "attributes",
    "-distribution": {"distribution": True},
    "-decimals": "decimals",
    "-file": "file",
    "-suppress": {"suppress": True},
}
_PACKAGE = "weka.classifiers.evaluation.output.prediction"
_FORMATS = (
    Preset(f"{_PACKAGE}.PlainText", "", {}, _FLAGS),
    Preset(f"{_PACKAGE}.CSV", "", {"separator": ","}, _FLAGS | {"-use-tab": {"separator": "\t"}}),
)


class PredictionFormat(Record):
    attributes: str = option("0", "The range of attributes to show.")
    distribution: bool = option(False, "Show every class's probability.")
    decimals: int = option(3, "The most decimal places.", at_least=0, at_most=100)
    file: str | None = option(None, "A file that gets a copy.")
    suppress: bool = option(False, "Print only the title.")
    separator: str = option("", "What separates cells; nothing for aligned text.")

    @staticmethod
    def of(call: Invocation) -> "PredictionFormat | None":
        if (attributes := call.get("-p")) is not None:
            return PredictionFormat(attributes=attributes, distribution="-distribution" in call)
        if (text := call.get("-classifications")) is None:
            return None
        name, *words = split_words(text) or [""]
        preset = next((each for each in _FORMATS if name in each.spellings), None)
        if preset is None:
            advice = f"Use {_PACKAGE}.PlainText or .CSV."
            raise MlrunError(f"-classifications '{name}' is not supported.", advice)
        settings, others = preset.translate(words)
        if others:
            raise preset.refusal(others[0])
        return configure(PredictionFormat, settings)

    def columns(self, tested: Problem) -> Table:
        """The attributes to show, which never include the class."""
        dataset, target = tested.dataset, tested.task.target.name
        chosen = columns_in(dataset, self.attributes)
        return dataset.table.select([at for at in chosen if dataset.attributes[at].name != target])

    def table(self, predictions: Predictions, columns: Table) -> str:
        splits = predictions.splits
        numbers = np.arange(1, len(splits) + 1) - splits.searchsorted(splits)
        is_nominal = predictions.target.is_nominal
        answers = (self._of_classes if is_nominal else self._of_numbers)(predictions)
        rows = zip(map(str, numbers.tolist()), *answers, strict=True)
        names = [attribute.name for attribute in columns.attributes]
        shown = weka_rows(columns.take(predictions.rows), self.separator or ",") if names else []
        target = predictions.target
        if self.separator:
            heading, lines = self._delimited(target, rows, names)
            cells = (f"{self.separator}{each}" for each in shown)
        else:
            heading, lines = self._aligned(target, rows, names)
            cells = (f"({each})" for each in shown)
        return "\n".join([heading, *(map(str.__add__, lines, cells) if names else lines), ""])

    def _of_numbers(self, predictions: Predictions) -> list[np.ndarray]:
        actual, predicted = predictions.outcomes, predictions.predicted
        return list(map(rounding_speller(self.decimals), (actual, predicted, predicted - actual)))

    def _of_classes(self, predictions: Predictions) -> list[Iterable[str]]:
        spell, decisions = rounding_speller(self.decimals), predictions.decisions
        labels = list(enumerate(predictions.target.labels, 1))
        truths = np.array([*(f"{at}:{weka_quoted(label)}" for at, label in labels), "1:?"], object)
        names = np.array([f"{at}:{self._predicted_label(label)}" for at, label in labels], object)
        actual = np.fmax(predictions.outcomes, -1).astype(np.intp)
        errors = np.where((actual >= 0) & (actual != decisions), "+", "").tolist()
        if not self.distribution:
            return [truths[actual], names[decisions], errors, spell(predictions.answers.confidence)]
        shares = spell(predictions.predicted.ravel()).reshape(len(actual), -1)
        winners = np.arange(len(actual)), decisions
        shares[winners] = "*" + shares[winners]
        joined = map((self.separator or ",").join, shares.tolist())
        return [truths[actual], names[decisions], errors, joined]

    def _predicted_label(self, label: str) -> str:
        """Weka never quotes it. Here it is quoted where it would otherwise end a cell or a line."""
        return weka_quoted(label) if {"\n", "\r", self.separator} & set(label) else label

    @property
    def _last_heading(self) -> str:
        return "distribution" if self.distribution else "prediction"

    def _delimited(self, target: Attribute, rows: _Rows, names: list[str]) -> _Layout:
        headings = ["inst#", "actual", "predicted", "error"]
        if target.labels:
            headings += [self._last_heading, *[""] * (len(target.labels) - 1) * self.distribution]
        join = self.separator.join
        return join([*headings, *map(weka_quoted, names)]), map(join, rows)

    def _aligned(self, target: Attribute, rows: _Rows, names: list[str]) -> _Layout:
        width, heading = 7 + self.decimals, "    inst#     actual  predicted "
        if target.is_nominal:
            heading += f"error {self._last_heading}"
            lines = (f"{n:>9} {a:>{width}} {p:>{width}} {e:^5} {s} " for n, a, p, e, s in rows)
        else:
            heading += "     error"
            lines = (f"{n:>9} {' '.join(map(self._number, cells))} " for n, *cells in rows)
        return heading + f" ({','.join(names)})" * bool(names), lines

    def _number(self, text: str) -> str:
        width = 7 + self.decimals
        return text.rjust(width) if text == "?" else point_aligned(text, width, self.decimals)
