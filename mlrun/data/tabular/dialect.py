"""What separates and what quotes the cells of delimited text."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from mlrun.data.columns import folded
from mlrun.data.read_options import SEPARATOR_NAMES, ReadOptions, given_separator
from mlrun.data.source import LONGEST_LINE
from mlrun.support.errors import MlrunError

_QUOTES = {"double": '"', "single": "'", "none": ""}
_QUOTE_NOTES = {"'": "Cells are in single quotes", "": "Quotes are taken as part of the text"}

_SAMPLED_ROWS = 200
_ONE_COLUMN_WITH_DECIMAL_COMMAS = r"[^\W\d][^,;\t\n]*+\n(?=[^,]*+,)(?:-?\d++(?:,\d++)?\n)++\n*"
_ALIGNED_NUMBERS = r"(?m)^ *+(?:[-+.?\d]++ ++)*?[-+.?\d]++ {2,}+[-+.?\d]"
_AGREEMENT = {" ": 0.9}
_LEAST_AGREEMENT = 0.4


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    """Empty if nothing quotes."""
    escape: str | None = None
    is_quote_stated: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        """For both the csv module and pandas."""
        return {
            "delimiter": self.separator,
            "quotechar": self.quote or '"',
            "quoting": csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            "escapechar": self.escape,
        }

    def reader(self, text: str, strict: bool = False) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE, min(len(text), 2**31 - 1)))
        stream = io.StringIO(text, newline="\n")
        return csv.reader(stream, skipinitialspace=True, strict=strict, **self.settings)

    def leaves_na_unquoted(self, text: str) -> bool:
        """Whether a quoted header and quoted words stand beside a bare NA, and no quoted one."""
        edge = re.escape(self.separator)
        header, _, rows = text.partition("\n")
        if not re.fullmatch(f'"[^"]*+"(?:{edge}"[^"]*+")++', header) or '"NA"' in rows:
            return False
        is_bare = re.search(f"NA(?<![^{edge}\n]NA)(?![^{edge}\n])", rows)
        return bool(is_bare and re.search(r'"\w+"', rows))

    def tidied(self, text: str) -> str:
        """Where spaces separate, any run of spaces and tabs does, except at the ends of a line."""
        if self.separator != " ":
            return text
        return re.sub(r"(?m)^ ++|(?<! ) ++$", "", text.replace("\t", " "))


def find_dialect(
    head: str, text: str, stated: str | None, options: ReadOptions, names: Sequence[str] = ()
) -> tuple[Dialect, list[str]]:
    """By the options, a separator that the file states, or else the `text` that `head` starts.
    With a note on each unusual guess. `names` are those of the columns that are expected."""
    chosen = options.separator or stated
    if not chosen and len(re.findall("[\x01-\x08]", head)) > head.count("\n"):
        raise MlrunError("this is not a table of text.", "Save it as CSV, Excel or ARFF.")
    if not chosen and re.match(r"[-+.\d]++(?: ++\d++:[-+.\de]++){2,}+ *+\n", head):
        raise MlrunError(
            "this is in the format of LIBSVM, which mlrun does not read.",
            "Save it as sparse ARFF, as Weka's LibSVMLoader does.",
        )
    if not chosen and re.match(r'\s*+(?:\[\s*+)?\{\s*+"[^"]*+"\s*+:', head):
        raise MlrunError(
            "this is JSON, which mlrun does not read.",
            "Save it as CSV, or give mlrun's Python functions the result of pandas.read_json.",
        )
    separator = given_separator(chosen) if chosen else _guessed_separator(head, options.quote)
    first_line = folded(head.lstrip().partition("\n")[0].strip('"'))
    if separator == " " and not chosen and first_line in map(folded, names):
        separator = ","  # one column, whose texts have spaces
    dialect = _with_quotes(text, separator, options.quote)
    notes = []
    if separator != "," and not chosen:
        name = SEPARATOR_NAMES[separator]
        notes.append(f"Cells are separated by a {name}; --separator says otherwise.")
    if dialect.quote in _QUOTE_NOTES and not options.quote:
        notes.append(f"{_QUOTE_NOTES[dialect.quote]}; --quote says otherwise.")
    return dialect._replace(is_quote_stated=bool(options.quote)), notes


def _guessed_separator(head: str, quote: str | None) -> str:
    """The one that cuts the most rows into equally many cells."""
    if re.fullmatch(_ONE_COLUMN_WITH_DECIMAL_COMMAS, head):
        return ";"

    def widths_by(separator: str) -> list[int]:
        dialect = _with_quotes(head, separator, quote)
        rows: Iterator[list[str]] = filter(None, dialect.reader(dialect.tidied(head)))
        sample = islice(rows, _SAMPLED_ROWS)
        return [len(cells) for cells in sample if not cells[0].startswith("#") or cells[1:]]

    agreements: dict[str, int] = {}
    for separator in SEPARATOR_NAMES:
        if separator not in head or (separator == " " and agreements):
            continue
        widths = widths_by(separator)
        most = max(Counter(width for width in widths if width > 1).values(), default=0)
        if most and most >= _AGREEMENT.get(separator, _LEAST_AGREEMENT) * (len(widths) - 1):
            # Commas in a title must not outvote the semicolons of the table.
            agreements[separator] = most + (separator != "," and _heads_table(widths, most))
    best = max(agreements, key=agreements.__getitem__, default=",")
    if best == "\t" and len(set(widths_by(" "))) == 1:
        # Tabs may only align the columns, in varying numbers or together with spaces.
        is_aligned = 2 * len(re.findall(_ALIGNED_NUMBERS, head)) > head.count("\n")
        return " " if is_aligned or len(set(widths_by("\t"))) > 1 else best
    return best


def _heads_table(widths: list[int], count: int) -> bool:
    """Whether rows of one width follow each other from the first row that is cut at all."""
    start = next(at for at, width in enumerate(widths) if width > 1)
    return widths[start] > 2 and len(set(widths[start : start + count])) == 1


def _with_quotes(text: str, separator: str, chosen: str | None) -> Dialect:
    """Weka saves in single quotes, it and R escape with a backslash, and tabs need no quotes."""
    quote = '"' if chosen is None else _QUOTES[chosen]
    edge = re.escape(separator)
    opening, closing = f'"(?<![^{edge}\n ]")', f"(?![^{edge}\n])"
    in_single = f"'(?<![^{edge}\n ]')[^'\n]*+'{closing}"
    if chosen is None and not re.search(opening, text) and re.search(in_single, text):
        quote = "'"
    candidates = [Dialect(separator, quote)]
    if quote == "'" and re.search(r"""\\['"%]""", text):
        candidates.insert(0, Dialect(separator, quote, "\\"))
    elif quote == '"' and '\\"' in text:
        candidates.insert(separator != " ", Dialect(separator, quote, "\\"))
    if chosen is None and quote == '"' and separator == "\t":
        is_seldom_quoted = 2 * len(re.findall(opening, text)) < text.count("\n")
        candidates += [Dialect(separator, "")] * is_seldom_quoted
    fallback = Dialect(separator) if chosen is None else candidates[0]
    if candidates == [fallback]:
        return fallback
    return next((each for each in candidates if _fits(each, text)), fallback)


def _fits(dialect: Dialect, text: str) -> bool:
    """Whether every quote that closes does so at the end of a cell."""
    try:
        deque(dialect.reader(dialect.tidied(text), strict=True), 0)
    except csv.Error as error:
        return "end of data" in str(error)
    return True
