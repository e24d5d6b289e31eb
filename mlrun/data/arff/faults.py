"""Saying what is wrong with a row whose shape the kernel refused."""

from collections.abc import Sequence
from itertools import islice, takewhile

from mlrun.data.arff.lines import Run, Token, line_tokens
from mlrun.data.arff.scan_kernel import Tokens
from mlrun.data.attribute import Attribute
from mlrun.data.texts import shown
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted

_SPARSE_ADVICE = "A sparse row looks like {0 1.5, 3 yes}, with rising indices that start from 0."


def shape_error(run: Run, start: int, attributes: Sequence[Attribute], origin: str) -> MlrunError:
    cursor = Tokens(run.text)
    cursor.position = start
    tokens = list(islice(line_tokens(run.text, cursor), 2 * len(attributes) + 1000))
    sparse = tokens[0].kind == "{"
    message, advice = (_sparse_fault if sparse else _dense_fault)(tokens, attributes) or (
        "this row ends in something that is not a weight.",
        "A weight is a number in braces at the end of the row, such as {2.5}.",
    )
    return MlrunError(message, advice, f"{origin}:{run.line_at(start)}")


def _dense_fault(tokens: list[Token], attributes: Sequence[Attribute]) -> tuple[str, str] | None:
    values = list(takewhile(lambda token: not token.is_brace, tokens))
    width = len(attributes)
    if len(values) < width:
        return (
            f"this row has {counted(len(values), 'value')} for {counted(width, 'attribute')}, "
            f"and ends at {shown(tokens[max(len(values) - 1, 0)].text)} with nothing for "
            f"{shown(attributes[len(values)].name)}.",
            "Write a missing value as ?, and put a value that has braces, quotes or % in quotes.",
        )
    if len(values) > width:
        return (
            f"this row has more values than the {counted(width, 'attribute')}: "
            f"{shown(values[width].text)} comes after the last, {shown(attributes[-1].name)}.",
            "Put a value that has spaces, commas or quotes in quotes. Decimals take a point.",
        )
    return None


def _sparse_fault(tokens: list[Token], attributes: Sequence[Attribute]) -> tuple[str, str] | None:
    previous = -1
    for index, value in zip(tokens[1::2], [*tokens[2::2], None], strict=False):
        if index.kind == "}":
            return None
        word = index.text
        if index.kind != "w" or not (word.isascii() and word.isdigit()):
            return f"{shown(word)} is not the index of an attribute.", _SPARSE_ADVICE
        if len(word) > 9 or int(word) >= len(attributes):
            last = len(attributes) - 1
            return f"the index {shown(word)} is past the last attribute, {last}.", _SPARSE_ADVICE
        if int(word) <= previous:
            return f"the index {word} comes after {previous}.", _SPARSE_ADVICE
        previous = int(word)
        if value is None or value.is_brace:
            name = shown(attributes[previous].name)
            return f"the index {word} ({name}) has no value.", _SPARSE_ADVICE
    return "this sparse row has no closing brace.", _SPARSE_ADVICE
