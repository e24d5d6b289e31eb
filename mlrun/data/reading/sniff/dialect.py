"""What separates and what quotes the cells of delimited text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from mlrun.data.columns import folded
from mlrun.data.read_options import QUOTES, SEPARATOR_NAMES, ReadOptions, given_separator
from mlrun.data.reading.plan import Diagnostics, Dialect
from mlrun.data.reading.sources.delimited import head_lines, lines_from
from mlrun.data.reading.sources.records import cell_reader, tidied
from mlrun.data.reading.stated import Stated
from mlrun.data.source import Text
from mlrun.support.errors import MlrunError

_QUOTE_NOTES = {"'": "Cells are in single quotes", "": "Quotes are taken as part of the text"}
_OTHER_FORMATS = {
    r'\s*+(?:\[\s*+)?\{\s*+"[^"]*+"\s*+:': (
        "JSON",
        "Save it as CSV, or give mlrun's Python functions the result of pandas.read_json.",
    ),
    r"[-+.\d]++(?: ++\d++:[-+.\de]++){2,}+ *+\n": (
        "in the format of LIBSVM",
        "Save it as sparse ARFF, as Weka's LibSVMLoader does.",
    ),
}
_SAMPLED_ROWS = 200
_ONE_COLUMN_WITH_DECIMAL_COMMAS = r"[^\W\d][^,;\t\n]*+\n(?=[^,]*+,)(?:-?\d++(?:,\d++)?\n)++\n*"
_ALIGNED_NUMBERS = r"(?m)^ *+(?:[-+.?\d]++ ++)*?[-+.?\d]++ {2,}+[-+.?\d]"
_LEAST_AGREEMENT = 0.4
_LEAST_AGREEMENT_OF_SPACES = 0.9


def sniff_dialect(text: Text, stated: Stated, diagnostics: Diagnostics) -> tuple[Dialect, int]:
    """With the number of the first line that may belong to the table."""
    options, first_line = stated.options, 1 + (stated.options.skip_lines or 0)
    head = head_lines(text, first_line)
    separator = stated_separator(head[0]) if head else None
    first_line += separator is not None
    if options.separator:
        separator = given_separator(options.separator)
    elif separator is None:
        _refuse_other_formats(b"".join(head).decode())
        separator = _most_even(b"".join(head), stated)
        if separator != ",":
            name = SEPARATOR_NAMES[separator]
            diagnostics.notes.append(
                f"Cells are separated by a {name}; --separator says otherwise."
            )
    return find_dialect(
        lambda: lines_from(text, first_line), separator, options, diagnostics
    ), first_line


def stated_separator(line: bytes) -> str | None:
    """Spreadsheets obey a first line such as `sep=;`."""
    stated = re.fullmatch(r'(?i)"?sep=(.)"?\1*\n', line[:1000].decode(errors="ignore"))
    return stated[1] if stated else None


def find_dialect(
    pieces: Callable[[], Iterable[bytes]],
    separator: str,
    options: ReadOptions,
    diagnostics: Diagnostics,
) -> Dialect:
    """Cells are in double quotes, unless only single ones enclose cells, or unless tabs separate
    them and a quote closes in the middle of one. The `pieces` are the whole text."""
    present = {mark for piece in pieces() for mark in "\"'\\" if mark.encode() in piece}

    def has(mark: str, rest: str) -> bool:
        pattern = (re.escape(mark) + rest).encode()
        return mark in present and any(re.search(pattern, piece) for piece in pieces())

    edge = re.escape(separator[0])
    opens, closes = f"(?<![^{edge}\n ].)", f"(?![^{edge}\n])"
    escapes_double = has("\\", '"' if separator == " " else f'"(?:[^"{edge}\n]|"{closes})')
    quote = QUOTES[options.quote or "double"]
    if options.quote is None:
        stray = rf"(?<![^{edge}\n]')(?!(?:[^'\\\n]|\\.|'')*+'{closes})"
        closes_early = '(?<![^\t\n]")(?:[^"\t\n]|"")*+"[^\t\n]'
        if not has('"', opens) and has("'", f"{opens}[^'\n]*+'{closes}") and not has("'", stray):
            quote = "'"
        elif separator == "\t" and not escapes_double and has('"', closes_early):
            quote = ""
        if quote in _QUOTE_NOTES:
            diagnostics.notes.append(f"{_QUOTE_NOTES[quote]}; --quote says otherwise.")
    if options.escape or not quote:
        escapes = bool(quote) and options.escape == "backslash"
    elif quote == "'":
        escapes = has("\\", "['\"%]")
    else:
        doubled = rf'"(?<=[^\\{edge}\n]"")(?<!\\""")'
        escapes = escapes_double and not has('"', doubled)
    return Dialect(separator, quote, escapes, options.quote is not None)


def quotes_every_label(text: Text, header_line: int, dialect: Dialect) -> bool:
    """Whether names and labels are in quotes and NA never is, so that NA cannot be a label."""
    names = b'"[^"]*+"(?:%b"[^"]*+")++\n' % re.escape(dialect.separator.encode())
    if not re.fullmatch(names, head_lines(text, header_line)[0]):
        return False
    has_quotes = False
    for piece in lines_from(text, header_line + 1):
        if b"N" in piece and b'"NA"' in piece:  # one byte is much quicker to look for
            return False
        has_quotes = has_quotes or b'"' in piece
    return has_quotes


def _refuse_other_formats(head: str) -> None:
    if len(re.findall("[\x01-\x08]", head)) > head.count("\n"):
        raise MlrunError("this is not a table of text.", "Save it as CSV, Excel or ARFF.")
    for start, (kind, advice) in _OTHER_FORMATS.items():
        if re.match(start, head):
            raise MlrunError(f"this is {kind}, which mlrun does not read.", advice)


def _most_even(head: bytes, stated: Stated) -> str:
    """The separator that cuts the most rows into equally many cells."""
    text = head.decode()
    if re.fullmatch(_ONE_COLUMN_WITH_DECIMAL_COMMAS, text):
        return ";"
    present = [each for each in SEPARATOR_NAMES if each in text]
    first_line = folded(text.lstrip().partition("\n")[0].strip('"')[:1000])
    if first_line in map(folded, stated.expected_names):
        present = [each for each in present if each != " "]  # one column, whose texts have spaces
    if present in ([","], [",", " "]) and text.count(",") >= text.count("\n"):
        return ","

    def widths_by(separator: str) -> list[int]:
        dialect = find_dialect(lambda: [head], separator, stated.options, Diagnostics())
        rows = filter(None, cell_reader(tidied(head, dialect).decode(), dialect))
        sample = islice(rows, _SAMPLED_ROWS)
        return [len(cells) for cells in sample if not cells[0].startswith("#") or cells[1:]]

    agreements: dict[str, int] = {}
    for separator in present:
        widths = [] if separator == " " and agreements else widths_by(separator)
        most = max(Counter(width for width in widths if width > 1).values(), default=0)
        least = _LEAST_AGREEMENT_OF_SPACES if separator == " " else _LEAST_AGREEMENT
        if most and most >= least * (len(widths) - 1):
            # Commas in a title must not outvote the semicolons of the table.
            agreements[separator] = most + (separator != "," and _heads_table(widths, most))
    best = max(agreements, key=agreements.__getitem__, default=",")
    if best == "\t" and len(set(widths_by(" "))) == 1:
        # Tabs may only align the columns, in varying numbers or together with spaces.
        is_aligned = 2 * len(re.findall(_ALIGNED_NUMBERS, text)) > text.count("\n")
        return " " if is_aligned or len(set(widths_by("\t"))) > 1 else best
    return best


def _heads_table(widths: list[int], count: int) -> bool:
    """Whether rows of one width follow each other from the first row that is cut at all."""
    start = next(at for at, width in enumerate(widths) if width > 1)
    return widths[start] > 2 and len(set(widths[start : start + count])) == 1
