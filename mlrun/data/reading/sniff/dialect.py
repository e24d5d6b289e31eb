"""What separates and what quotes the cells of delimited text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from mlrun.data.columns import folded
from mlrun.data.read_options import QUOTES, SEPARATOR_NAMES, ReadOptions, given_separator
from mlrun.data.reading.plan import Dialect, Remarks
from mlrun.data.reading.sources.records import cell_reader, tidied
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
_AGREEMENT = {" ": 0.9}
_LEAST_AGREEMENT = 0.4


def stated_separator(line: bytes) -> str | None:
    """Spreadsheets obey a first line such as `sep=;`."""
    stated = re.fullmatch(r'(?i)"?sep=(.)"?\1*\n', line[:1000].decode(errors="ignore"))
    return stated[1] if stated else None


def find_separator(
    head: bytes, options: ReadOptions, names: Sequence[str], remarks: Remarks
) -> str:
    """The one that cuts the most rows into equally many cells. `names` are the columns expected."""
    if options.separator:
        return given_separator(options.separator)
    text = head.decode()
    if len(re.findall("[\x01-\x08]", text)) > text.count("\n"):
        raise MlrunError("this is not a table of text.", "Save it as CSV, Excel or ARFF.")
    for start, (kind, advice) in _OTHER_FORMATS.items():
        if re.match(start, text):
            raise MlrunError(f"this is {kind}, which mlrun does not read.", advice)
    separator = _most_even(head, text, options)
    if separator == " " and folded(text.lstrip().partition("\n")[0].strip('"')) in map(
        folded, names
    ):
        return ","  # one column, whose texts have spaces
    if separator != ",":
        name = SEPARATOR_NAMES[separator]
        remarks.notes.append(f"Cells are separated by a {name}; --separator says otherwise.")
    return separator


def find_dialect(
    pieces: Iterable[bytes], separator: str, options: ReadOptions, remarks: Remarks
) -> Dialect:
    """Cells are in double quotes, unless only single ones enclose cells, or unless tabs separate
    them and a quote closes in the middle of one. The `pieces` are the whole text."""
    signs = _quote_signs(pieces, separator)
    quote = QUOTES[options.quote or "double"]
    if options.quote is None:
        if "in single quotes" in signs and signs.isdisjoint({"opens double", "stray single"}):
            quote = "'"
        elif separator == "\t" and "closes early" in signs and 'escaped "' not in signs:
            quote = ""
        if quote in _QUOTE_NOTES:
            remarks.notes.append(f"{_QUOTE_NOTES[quote]}; --quote says otherwise.")
    escapes = f"escaped {quote}" in signs and (quote == "'" or "doubled" not in signs)
    escapes = escapes if options.escape is None else options.escape == "backslash"
    return Dialect(separator, quote, escapes and bool(quote), options.quote is not None)


def quotes_every_label(pieces: Iterable[bytes], header: bytes, separator: str) -> bool:
    """Whether names and labels are in quotes and NA never is, so that NA cannot be a label."""
    edge = re.escape(separator.encode())
    if not re.fullmatch(b'"[^"]*+"(?:%b"[^"]*+")++\n' % edge, header):
        return False
    has_quoted_words = False
    for piece in pieces:
        if b'"NA"' in piece:
            return False
        has_quoted_words = has_quoted_words or b'"' in piece
    return has_quoted_words


def _quote_signs(pieces: Iterable[bytes], separator: str) -> set[str]:
    edge = re.escape(separator[0])
    opening, closing = f"(?<![^{edge}\n ].)", f"(?![^{edge}\n])"
    # Each sign has the bytes without which it cannot be there, since those are quick to look for.
    patterns = {
        "opens double": (b'"', f'"{opening}'),
        "closes early": (
            b'"' if separator == "\t" else None,
            '"(?<![^\t\n]")(?:[^"\t\n]|"")*+"[^\t\n]',
        ),
        'escaped "': (b"\\", rf'\\"(?:[^"{edge}\n]|"{closing})' if separator != " " else r'\\"'),
        "doubled": (b'"', rf'""(?<=[^\\{edge}\n]"")(?<!\\""")'),
        "in single quotes": (b"'", f"'{opening}[^'\n]*+'{closing}"),
        "stray single": (b"'", rf"'(?<![^{edge}\n]')(?!(?:[^'\\\n]|\\.|'')*+'{closing})"),
        "escaped '": (b"\\", r"""\\['"%]"""),
    }
    signs = set()
    for piece in pieces:
        present = {each for each in (b'"', b"'", b"\\") if each in piece}
        for sign, (needed, pattern) in patterns.items():
            is_moot = sign in signs or ("single" in sign and "opens double" in signs)
            if needed in present and not is_moot and re.search(pattern.encode(), piece):
                signs.add(sign)
    return signs


def _most_even(head: bytes, text: str, options: ReadOptions) -> str:
    if re.fullmatch(_ONE_COLUMN_WITH_DECIMAL_COMMAS, text):
        return ";"

    def widths_by(separator: str) -> list[int]:
        dialect = find_dialect([head], separator, options, Remarks())
        rows = filter(None, cell_reader(tidied(head, dialect).decode(), dialect))
        sample = islice(rows, _SAMPLED_ROWS)
        return [len(cells) for cells in sample if not cells[0].startswith("#") or cells[1:]]

    present = [each for each in SEPARATOR_NAMES if each in text]
    if present in ([], [","], [",", " "]) and text.count(",") >= text.count("\n"):
        return ","
    agreements: dict[str, int] = {}
    for separator in present:
        if separator == " " and agreements:
            continue
        widths = widths_by(separator)
        most = max(Counter(width for width in widths if width > 1).values(), default=0)
        if most and most >= _AGREEMENT.get(separator, _LEAST_AGREEMENT) * (len(widths) - 1):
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
