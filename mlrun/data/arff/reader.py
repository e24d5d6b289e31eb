"""An ARFF file as a table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from mlrun.data.arff.deferred import numbered
from mlrun.data.arff.gather import gather
from mlrun.data.arff.header import read_header
from mlrun.data.arff.lines import runs_of
from mlrun.data.arff.rows import Block, RowReader
from mlrun.data.retyping import looked_up, with_columns
from mlrun.data.source import Text
from mlrun.data.table import Table
from mlrun.support.threads import thread_map


class Relation(NamedTuple):
    name: str
    table: Table
    weights: np.ndarray


def read_arff(text: Text) -> Iterator[Relation]:
    """One of all the rows, or of a streamed text one for each piece that has rows."""
    text.forget_when_read()
    runs = runs_of(text.pieces())
    header, rest = read_header(runs, text.origin)
    reader = RowReader(header, text.origin)
    blocks = map(reader.collect_texts, thread_map(reader.scan, chain([rest], runs)))
    if not text.is_streamed:
        yield _relation(reader, blocks, text.size)
        return
    found_rows = False
    for block in blocks:
        if len(block.weights):
            found_rows = True
            yield _relation(reader, [block])
            for texts in reader.texts.values():
                del texts[1:]  # the first stays, since sparse rows leave it out
    if not found_rows:
        yield _relation(reader, [block])


def _relation(reader: RowReader, blocks: Iterable[Block], file_size: int = 0) -> Relation:
    attributes = list(reader.header.attributes)
    cells, weights = gather(blocks, len(attributes), file_size)
    table, recoded = Table(attributes, cells), {}
    for column, attribute in enumerate(attributes):
        if column in reader.texts:
            codes, texts = numbered(reader.texts[column])
            attributes[column] = replace(attribute, labels=texts)
            if len(texts) < len(codes):
                recoded[column] = looked_up(table.column(column), codes)
        elif not (attribute.is_numeric or attribute.labels) and (table.column(column) == 0).any():
            # An omitted cell means the first label. Where there is none, it means the empty one.
            attributes[column] = replace(attribute, labels=("",))
    return Relation(reader.header.relation, with_columns(table, attributes, recoded), weights)
