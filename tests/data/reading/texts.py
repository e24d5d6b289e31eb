"""Reading a text as if it were the file t.csv."""

import math
from dataclasses import replace

import pytest

from mlrun.data.doubts import settled
from mlrun.data.load import Opened, datasets_of, load, read_in_chunks
from mlrun.data.read_options import ReadOptions
from mlrun.data.reading.schema import Schema
from mlrun.data.reading.stated import stated_by
from mlrun.data.retyping import as_texts
from mlrun.data.source import Text
from mlrun.support.errors import MlrunError, located


def schema_of(attributes):
    return Schema(tuple(attributes[:-1]), attributes[-1])


def chunks(text, like=None, is_streamed=False, **options):
    """Each line is a block of its own, so that a text can be cut anywhere."""
    stated = stated_by(ReadOptions(**options))
    if like is not None:
        stated = replace(stated, trained=like if isinstance(like, Schema) else schema_of(like))
    lines = (text if isinstance(text, bytes) else text.encode()).splitlines(keepends=True)
    content = Text(lambda: iter(lines), "t.csv", options.get("encoding"), is_streamed)
    with located("t.csv"):
        source = Opened("text", content, "t.csv", is_streamed=is_streamed)
        return [settled(each) for each in datasets_of(source, stated)]


def read(text, like=None, **options):
    (dataset,) = chunks(text, like, **options)
    return dataset


def in_chunks(path):
    """As predict reads it, for a model that was trained on this very file."""
    return list(read_in_chunks(path, ReadOptions(), schema_of(load(path).attributes)))


def columns(dataset):
    """Numbers as floats, dates and labels as text, None where missing."""
    result = {}
    for at, attribute in enumerate(dataset.attributes):
        values = dataset.table.column(at)
        cells = values.tolist() if attribute.type == "numeric" else as_texts(attribute, values)
        result[attribute.name] = [
            None if math.isnan(value) else cell for value, cell in zip(values, cells, strict=True)
        ]
    return result


def refusal(action, *arguments, **options):
    with pytest.raises(MlrunError) as caught:
        action(*arguments, **options)
    return str(caught.value)
