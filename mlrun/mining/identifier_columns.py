"""Reading a table in which some columns are identifiers, whatever they look like."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words
from mlrun.data.dataset import Dataset
from mlrun.data.reading.stated import Stated
from mlrun.data.retyping import as_nominal

Chooser = Callable[[Sequence[Attribute]], Iterable[int]]
"""Picks the identifiers among a table's columns, by their names."""

ITEM_WORDS = "item|product|sku|stockcode|article|asin|isbn|movie|film|book|song|track|game"
PERSON_WORDS = "user|customer|cust|member|client|person"
TIME_WORDS = ".*(?:date|time|timestamp)|day|ts|when|(?:created|rated|updated)(?:at|on)?"

_SUFFIX = r"(?:s|id|no|nr|num|number|code|key|name|description)?"


def columns_named(attributes: Sequence[Attribute], words: str) -> list[int]:
    """The columns called one of the words, as `orderId`, `Order No` and `orders` are 'order'."""
    pattern = re.compile(f"(?:{words}){_SUFFIX}")
    names = ("".join(name_words(attribute.name)).rstrip("#") for attribute in attributes)
    return [at for at, name in enumerate(names) if pattern.fullmatch(name)]


def with_identifiers(stated: Stated, choose: Chooser) -> Stated:
    """The chosen columns are read as written: 1.10 is not 1.1, and 85123A is no fault among
    numbers."""
    return replace(stated, uses=lambda attributes: dict.fromkeys(choose(attributes), "keys"))


def identifier_codes(dataset: Dataset, column: int) -> tuple[tuple[str, ...], np.ndarray]:
    """A column's distinct values as text, and each row's position among them or NaN."""
    attribute, codes = as_nominal(dataset.attributes[column], dataset.table.column(column))
    return attribute.labels, codes
