"""Reading a table in which some columns are identifiers, whatever they look like."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.load import load
from mlrun.data.read_options import ReadOptions
from mlrun.data.retyping import as_nominal
from mlrun.data.source import BLOCK_SIZE
from mlrun.support.errors import MlrunError, located

Chooser = Callable[[Sequence[Attribute]], Iterable[int]]
"""Picks the identifiers among a table's columns, by their names."""

ITEM_WORDS = "item|product|sku|stockcode|article|asin|isbn|movie|film|book|song|track|game"
PERSON_WORDS = "user|customer|cust|member|client|person"
TIME_WORDS = ".*(?:date|time|timestamp)|day|ts|when|(?:created|rated|updated)(?:at|on)?"

_SUFFIX = r"(?:s|id|no|nr|num|number|code|key|name|description)?"
_LINES_FOR_NAMES = 100


def columns_named(attributes: Sequence[Attribute], words: str) -> list[int]:
    """The columns called one of the words, as `orderId`, `Order No` and `orders` are 'order'."""
    pattern = re.compile(f"(?:{words}){_SUFFIX}")
    names = ("".join(name_words(attribute.name)).rstrip("#") for attribute in attributes)
    return [at for at, name in enumerate(names) if pattern.fullmatch(name)]


def load_identified(
    source: object,
    options: ReadOptions,
    choose: Chooser,
    suffices: Callable[[Dataset], bool],
    other_text: Callable[[str, str], Dataset | None] = lambda _text, _origin: None,
) -> Dataset:
    """The data, with the chosen columns read as written: 1.10 is not 1.1, and 85123A is no fault
    among numbers. Where a cell of another column is at fault, a text with every column as labels
    is taken if it `suffices`. `other_text` may claim a text that is not a table."""
    # A pipe cannot be read again.
    is_final = isinstance(source, str | os.PathLike) and not os.path.isfile(source)  # noqa: PTH113

    def read_text(text: str, origin: str) -> Dataset:
        nonlocal is_final
        is_final = True
        other = other_text(text, origin)
        return _read_table(text, origin, options, choose, suffices) if other is None else other

    def chosen_in(dataset: Dataset) -> list[int]:
        with located(dataset.origin):
            return list(choose(dataset.attributes))

    try:
        dataset = load(source, options, read_text=read_text)
    except MlrunError:
        if is_final:
            raise
        dataset = load(source, _all_labels(options))
    else:
        guessed = (at for at in ([] if is_final else chosen_in(dataset)) if dataset.is_guessed(at))
        if not any(dataset.attributes[at].is_numeric for at in guessed):
            return dataset
    return load(source, _with_labels(options, dataset.attributes, chosen_in(dataset)))


def identifier_codes(dataset: Dataset, column: int) -> tuple[tuple[str, ...], np.ndarray]:
    """A column's distinct values as text, and each row's position among them or NaN."""
    attribute, codes = as_nominal(dataset.attributes[column], dataset.table.column(column))
    return attribute.labels, codes


def _read_table(
    text: str,
    origin: str,
    options: ReadOptions,
    choose: Chooser,
    suffices: Callable[[Dataset], bool],
) -> Dataset:
    from mlrun.data.tabular.delimited import read_delimited
    from mlrun.data.tabular.pieces import after_lines

    if re.match(r"[^:\n]+::[^:\n]+::", text) and not options.separator:
        # As MovieLens has it.
        text, options = text.replace("::", "\t"), replace(options, separator="\t")

    def pieces() -> Iterator[str]:
        start = 0
        while start < len(text):
            end = after_lines(text, start + BLOCK_SIZE, 1)
            yield text[start:end]
            start = end

    head = text[: after_lines(text, 0, _LINES_FOR_NAMES + (options.skip_lines or 0))]
    try:
        attributes = read_delimited([head], origin, _all_labels(options)).attributes
    except MlrunError:
        # The head may end inside a quoted cell.
        attributes = read_delimited(pieces(), origin, _all_labels(options)).attributes
    typed = _with_labels(options, attributes, choose(attributes))
    try:
        return read_delimited(pieces(), origin, typed, file_size=len(text))
    except MlrunError:
        labelled = read_delimited(pieces(), origin, _all_labels(options), file_size=len(text))
        if suffices(labelled):
            return labelled
        raise


def _all_labels(options: ReadOptions) -> ReadOptions:
    return replace(
        options,
        nominal_columns=("first-last",),
        numeric_columns=(),
        string_columns=(),
        date_columns=(),
    )


def _with_labels(
    options: ReadOptions, attributes: Sequence[Attribute], chosen: Iterable[int]
) -> ReadOptions:
    names = (attributes[at].name for at in chosen)
    return replace(options, nominal_columns=(*options.nominal_columns, *names))
