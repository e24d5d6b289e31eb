"""The declarations at the top of an ARFF file."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mlrun.data.arff.lines import Run, Token, java_number, line_tokens
from mlrun.data.arff.scan_kernel import Tokens
from mlrun.data.attribute import Attribute
from mlrun.data.texts import shown
from mlrun.data.timestamps import ISO_PATTERN
from mlrun.support.errors import MlrunError, did_you_mean

MOST_ATTRIBUTES = 1_000_000
MOST_LABELS = 2_000_000
"""Of all attributes together. `LabelIndex` has just enough bits for these two limits."""
MOST_HEADER_LINES = 3_000_000

_RUNS_COUNTED_AHEAD = 250
_MOST_LOOSE_WORDS = 1000
_NUMERIC_TYPES = ("numeric", "real", "integer")
_QUOTE_ADVICE = "Put a name that has spaces, commas, braces, quotes or % in quotes."


class Header(NamedTuple):
    relation: str
    attributes: tuple[Attribute, ...]
    lines: dict[str, int]
    """Where each attribute is declared."""


def read_header(runs: Iterator[Run], origin: str) -> tuple[Header, Run]:
    """The header, and what is left of the run in which it ends."""
    declarations = _Declarations()
    for run in _within_limits(runs, origin):
        cursor = Tokens(run.text)
        line = run.first_line
        while (start := cursor.position) < len(run.text):
            try:
                header = declarations.add(line_tokens(run.text, cursor), cursor, line)
            except MlrunError as error:
                error.where = f"{origin}:{line}"
                raise
            line += run.text.count(b"\n", start, cursor.position)
            if header:
                return header, Run(run.text[cursor.position :], line)
    raise MlrunError("there is no @data line.", "Put one between the header and the rows.", origin)


def _within_limits(runs: Iterator[Run], origin: str) -> Iterator[Run]:
    """The runs of the header. Counting is far quicker than reading, so it goes ahead."""
    counted: deque[Run] = deque()
    attributes_left, labels_left = MOST_ATTRIBUTES, MOST_LABELS
    for run in runs:
        cursor = Tokens(run.text)
        attributes, labels = cursor.count_declared(attributes_left, labels_left)
        attributes_left, labels_left = attributes_left - attributes, labels_left - labels
        has_ended = cursor.position < len(run.text)
        line = run.line_at(cursor.position) - (not has_ended)
        for what, most, left in (
            ("header lines", MOST_HEADER_LINES, MOST_HEADER_LINES - line),
            ("attributes", MOST_ATTRIBUTES, attributes_left),
            ("nominal values", MOST_LABELS, labels_left),
        ):
            if left < 0:
                where = f"{origin}:{min(line, MOST_HEADER_LINES + 1)}"
                raise MlrunError(f"there are more {what} than the limit of {most:,}.", "", where)
        counted.append(run)
        if has_ended:
            break
        if len(counted) > _RUNS_COUNTED_AHEAD:
            yield counted.popleft()
    yield from counted


class _Declarations:
    def __init__(self) -> None:
        self.relation: str | None = None
        self.attributes: list[Attribute] = []
        self.lines: dict[str, int] = {}

    def add(self, tokens: Iterator[Token], cursor: Tokens, line: int) -> Header | None:
        """Take in the whole of one line, as `tokens` from `cursor`. The last gives the header."""
        first = next(tokens, None)
        if first is None:
            return None
        keyword = first.text.lower()
        if self.relation is None:
            if keyword != "@relation":
                raise MlrunError(
                    f"an ARFF file starts with @relation, not {shown(first.text)}.",
                    "Start comments with %. If this is a CSV file, name it .csv.",
                )
            self.relation = " ".join(token.text for token in _rest(tokens))
        elif keyword == "@attribute":
            self._declare(tokens, cursor, line)
        elif keyword != "@data":
            suggestion = did_you_mean(keyword[:20], ["@attribute", "@data"])
            raise MlrunError(f"expected @attribute or @data, not {shown(first.text)}.{suggestion}")
        elif not self.attributes:
            raise MlrunError("no attribute is declared before @data.")
        elif surplus := next(tokens, None):
            raise MlrunError(f"{shown(surplus.text)} follows @data.", "Start a new line for it.")
        else:
            return Header(self.relation, tuple(self.attributes), self.lines)
        return None

    def _declare(self, tokens: Iterator[Token], cursor: Tokens, line: int) -> None:
        name, kind = next(tokens, None), next(tokens, None)
        if name is None or kind is None or name.is_brace:
            raise MlrunError("@attribute needs a name and a type.", _QUOTE_ADVICE)
        if name.text in self.lines:
            raise MlrunError(
                f"{shown(name.text)} is declared on line {self.lines[name.text]} already.",
                "Give each attribute its own name.",
            )
        if kind.kind == "{":
            attribute = Attribute(name.text, "nominal", self._labels(name.text, tokens, cursor))
            rest = _rest(tokens)
        else:
            attribute, rest = _typed(name.text, kind.text, _rest(tokens))
        if rest:
            _check_ending(attribute, rest)
        self.attributes.append(attribute)
        self.lines[name.text] = line

    def _labels(self, name: str, tokens: Iterator[Token], cursor: Tokens) -> tuple[str, ...]:
        labels: list[str] = []
        while True:
            labels += cursor.plain_words()
            token = next(tokens, None)
            if token is None or token.kind == "{":
                raise MlrunError(
                    f"the values of {shown(name)} have no closing brace.",
                    "Keep them on one line, and quote a value that has braces, quotes or %.",
                )
            if token.kind == "}":
                return _unrepeated(name, labels)
            labels.append(token.text)


def _unrepeated(name: str, labels: list[str]) -> tuple[str, ...]:
    if len(set(labels)) < len(labels):
        repeated = next(label for label, count in Counter(labels).items() if count > 1)
        raise MlrunError(
            f"{shown(name)} declares the value {shown(repeated)} twice.",
            "Remove one. A value that has spaces needs quotes.",
        )
    return tuple(labels)


def _rest(tokens: Iterator[Token]) -> list[Token]:
    rest = list(islice(tokens, _MOST_LOOSE_WORDS))
    if next(tokens, None):
        raise MlrunError("this declaration does not end.", "Give each its own line.")
    return rest


def _typed(name: str, written: str, rest: list[Token]) -> tuple[Attribute, list[Token]]:
    """An attribute that is not nominal, and the tokens after its type."""
    kind = written.lower()
    if kind in _NUMERIC_TYPES:
        return Attribute(name), rest
    if kind == "string":
        return Attribute(name, "string"), rest
    if kind == "date":
        from mlrun.data.arff.dates import DatePattern

        pattern = rest.pop(0).text if rest and not rest[0].is_brace else ISO_PATTERN
        return Attribute(name, "date", date_format=DatePattern(pattern).text), rest
    if kind == "relational":
        raise MlrunError(
            f"{shown(name)} is a relational attribute, which mlrun does not read.",
            "Flatten the data first, to one value in each cell.",
        )
    suggestion = did_you_mean(kind[:20], [*_NUMERIC_TYPES, "string", "date"])
    raise MlrunError(
        f"{shown(written)}, after {shown(name)}, is not a type.{suggestion}",
        f"The types are numeric, {{a,b,c}}, string and date. {_QUOTE_ADVICE}",
    )


def _check_ending(attribute: Attribute, rest: list[Token]) -> None:
    """Allow a weight of 1, and after a numeric type a remark such as a range."""
    kinds = "".join(token.kind for token in rest)
    if kinds.endswith(("{w}", "{'}")):
        if java_number(rest[-2].text) != 1:
            raise MlrunError(
                f"{shown(attribute.name)} has the weight {shown(rest[-2].text)}, and mlrun does "
                "not weight attributes.",
                "Remove the weight, or make it {1}.",
            )
        rest, kinds = rest[:-3], kinds[:-3]
    if rest and (attribute.type != "numeric" or "{" in kinds):
        raise MlrunError(
            f"{shown(rest[0].text)} follows the type of {shown(attribute.name)}.",
            "Start a comment with %. Put a name or date pattern that has spaces in quotes.",
        )
