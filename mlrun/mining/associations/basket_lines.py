"""Text with one basket on each line, and telling it from a table."""

import re
from collections import Counter
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from mlrun.data.columns import plain_spelling
from mlrun.data.dataset import Dataset
from mlrun.data.read_options import ReadOptions
from mlrun.data.table import Table
from mlrun.data.tabular.dialect import Dialect, find_dialect
from mlrun.data.tabular.numbers import MISSING_AMONG_LABELS
from mlrun.data.tabular.pieces import after_lines, split_at_row, with_line_feeds
from mlrun.data.tabular.records import split_rows
from mlrun.data.texts import Numbering, shown
from mlrun.mining.associations.baskets import Baskets
from mlrun.mining.associations.margins import margin_length
from mlrun.mining.associations.table_items import holds_lists
from mlrun.support.errors import MlrunError
from mlrun.support.text import counted, listed

Lines = list[list[str]]

_HEAD_SIZE = 50_000
_PIECE_SIZE = 1_000_000
_LINES_FOR_TITLES = 100
_TITLE = r"(?i)(item|product|basket|transaction|order|tid|id|col(umn)?|v)(s|\(s\))?[ _.]?(id|\d*)"
_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T][\d:]+)?"
_ID_TITLE = r"(?i)tid|id|(basket|transaction|order)[ _.]?id"


class BasketLines(Dataset):
    """A row for each line, and no columns."""

    baskets: Baskets | None = None


def read_if_baskets(
    text: str, origin: str, options: ReadOptions, id: str | None, is_certain: bool
) -> BasketLines | None:
    """None if the text is a table. `id` is 'first' or 'none' where the user says whether each
    line begins with the basket's name."""
    text = "".join(with_line_feeds([text.removeprefix("\ufeff")]))
    # Excel's line that names the separator is no basket.
    skipped = options.skip_lines or int(text.startswith("sep="))
    text, first_line = text[after_lines(text, 0, skipped) :], skipped + 1
    text, above, margin_notes = _within_margins(text, options)
    first_line += above
    dialect, sample, notes = _sampled(text, options, first_line, origin)
    if {len(line) for line in sample} == {1} and holds_lists([line[0] for line in sample]):
        # A spreadsheet has saved each basket as one quoted cell.
        text, is_certain = re.sub(r'(?m)^"|"$', "", text), True
        dialect, sample, notes = _sampled(text, options, first_line, origin)
    is_certain = is_certain or (dialect.separator == " " and _are_item_numbers(sample))
    if not is_certain and not _are_baskets(sample):
        return None
    if not sample:
        raise MlrunError("there is no data: it is empty.")
    notes.append(f"Each line is a basket, with {dialect.separator!r} between its items.")
    notes += margin_notes
    has_header = _is_header(sample) if options.header is None else options.header
    if has_header:
        notes.append(f"Skipped the header, {listed(filter(None, sample[0]), 3)}; see --no-header.")
    if id is None and (leader := _leader(sample, has_header)):
        notes.append(f"A line's first cell is taken as its {leader}; --id none makes it an item.")
        id = "first"
    if id not in (None, "none", "first", "1"):
        raise MlrunError(f"--id takes first or none where each line is a basket, not '{id}'.")
    names, items, sizes = _coded(text, dialect, first_line, origin, int(id in ("first", "1")))
    owners = np.repeat(np.arange(len(sizes)), sizes) - has_header
    weights = np.ones(max(len(sizes) - has_header - (options.skip_footer or 0), 0))
    markers = _markers(options)
    kept = np.array([name not in markers for name in names], bool)[items]
    kept &= (owners >= 0) & (owners < len(weights))
    if missing := sorted(markers.intersection(names) - {""}):
        notes.append(f"Read {listed(missing)} as no item; --missing names the marks.")
    baskets = Baskets.of_names(names, owners[kept], items[kept], weights)
    name, table = Path(origin.removesuffix(".gz")).stem, Table((), np.empty((len(weights), 0)))
    return BasketLines(
        name, table, weights, origin, types_guessed=True, notes=tuple(notes), baskets=baskets
    )


def _within_margins(text: str, options: ReadOptions) -> tuple[str, int, list[str]]:
    """The text without titles and footnotes, the number of lines cut off above, and notes."""
    head = text[: after_lines(text, _HEAD_SIZE, 1)].split("\n")[:-1]
    # A title's comma must not be taken for what separates the items.
    separator = _separator("\n".join(head[len(head) // 4 : len(head) - len(head) // 4]))
    above, notes = 0, []
    if options.skip_lines is None:
        margin = margin_length(head, separator, bool(options.header))
        above = _lines_above_header(head, separator) or margin
    if above:
        titles = [line for line in head[:above] if line.strip(f" {separator}")]
        if _is_header([titles[-1].split(separator)]):
            above = head.index(titles.pop())
        if titles:
            notes.append(
                f"Skipped {counted(len(titles), 'line')} above the baskets, from "
                f"{shown(titles[0])}; --skip-lines says how many."
            )
        text = text[after_lines(text, 0, above) :]
    tail = text[text.rfind("\n", 0, -_HEAD_SIZE) + 1 :].split("\n")[-2::-1]
    if options.skip_footer is None and (below := margin_length(tail, separator)):
        notes.append(
            f"Left out the remarks below the baskets, from {shown(tail[below - 1])}; "
            "--skip-footer says how many."
        )
        text = text[: -sum(len(line) + 1 for line in tail[:below])]
    return text, above, notes


def _lines_above_header(head: list[str], separator: str) -> int:
    """Lone cells above a line such as item1,item2 are titles even with no blank line between."""
    lines = [
        [cell.strip('" ') for cell in line.split(separator)] for line in head[:_LINES_FOR_TITLES]
    ]
    start = next((at for at, line in enumerate(lines) if any(line[1:])), 0)
    are_items = any(re.fullmatch(_TITLE, line[0]) for line in lines[:start])
    return start if start and not are_items and _is_header(lines[start:]) else 0


def _coded(
    text: str, dialect: Dialect, line: int, origin: str, skipped: int
) -> tuple[list[str], np.ndarray, list[int]]:
    """The distinct cells, the position of every cell among them, and each line's number of cells.
    A piece at a time, since a cell takes far more memory as text."""
    numbering, members, sizes = Numbering(), [], list[int]()
    while text:
        piece, text = split_at_row(text, after_lines(text, _PIECE_SIZE, 1), dialect)
        rows = split_rows(piece, dialect, line, origin)
        lines = [row.cells[skipped:] for row in rows if not row.is_blank]
        members.append(numbering.codes(chain.from_iterable(lines)).astype(np.int32))
        sizes += map(len, lines)
        line += piece.count("\n")
    return list(map(plain_spelling, numbering.texts)), np.concatenate(members), sizes


def _sampled(
    text: str, options: ReadOptions, line: int, origin: str
) -> tuple[Dialect, Lines, list[str]]:
    """How cells are written, the first lines' cells, and notes for the report."""
    end = after_lines(text, _HEAD_SIZE, 1)
    dialect, notes = find_dialect(text[:end], text[:_PIECE_SIZE], _separator(text[:end]), options)
    rows = split_rows(split_at_row(text, end, dialect)[0], dialect, line, origin)
    lines, markers = (
        (map(str.strip, row.cells) for row in rows if not row.is_blank),
        _markers(options),
    )
    return dialect, [["" if cell in markers else cell for cell in own] for own in lines], notes


def _markers(options: ReadOptions) -> set[str]:
    return {"", *(options.missing or MISSING_AMONG_LABELS)}


def _separator(head: str) -> str:
    """The one on the most lines. Spaces stand inside names too, so any other comes first."""
    lines = re.sub(r'"[^"\n]*"', "", head).split("\n")
    uses = {each: sum(each in line for line in lines) for each in "\t;|,"}
    return max(uses, key=uses.__getitem__) if any(uses.values()) else " "


def _are_item_numbers(lines: Lines) -> bool:
    """FIMI's files list them rising, and in the dense ones all lines are equally long."""
    filled = [list(filter(None, line)) for line in lines]
    return len(lines) > 1 and all(
        len(line) > 2
        and all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in line)
        and all(a < b for a, b in pairwise(map(int, line)))
        for line in filled
    )


def _are_baskets(lines: Lines) -> bool:
    """A table's labels keep to their columns, or else recur within a row, as yes and no do."""
    filled = [[cell for cell in line if cell] for line in lines]
    if len(lines) < 2 or max(map(len, filled)) < 2:
        return False
    has_gaps = sum(line[: len(own)] != own for line, own in zip(lines[1:], filled[1:], strict=True))
    has_repeats = sum(len(set(own)) < len(own) for own in filled)
    if 10 * has_gaps > len(lines):
        return False
    placed = Counter(chain.from_iterable(map(enumerate, filled)))
    places = Counter(cell for _, cell in placed)
    wandering = sum(count for (_, cell), count in placed.items() if places[cell] > 1)
    wanders = wandering / placed.total()
    width, alike = Counter(map(len, lines)).most_common(1)[0]
    if alike <= 0.6 * len(lines):
        return wanders > 0 or alike < 0.4 * len(lines)
    if wanders < 0.3 or 4 * has_repeats > len(lines) or any(map(_is_fraction, places)):
        return False
    lengths = len(set(map(len, filled)))
    is_apart = all(places[cell] == 1 == placed[at, cell] for at, cell in enumerate(filled[0]))
    if is_apart and len(filled[0]) == width:
        # The first line names columns, unless rows of different lengths say otherwise.
        return lengths > (1 if _is_header(lines) else 3)
    if lengths > 1 or width == 2:
        return lengths > 1
    raise MlrunError(
        "this could be a list of items on each line, or a table with a meaning for each column.",
        "Say which with --shape baskets, --shape table or --shape pairs.",
    )


def _is_fraction(cell: str) -> bool:
    return re.fullmatch(r"-?\d*[.,]\d+", cell) is not None


def _is_header(lines: Lines) -> bool:
    titles = [cell for cell in lines[0] if cell]
    if len(titles) > 2 and titles == list(map(str, range(len(titles)))):
        return len(set(map(len, lines))) == 1 and bool(lines[0][-1])  # as pandas writes
    is_apart = set(titles).isdisjoint(chain.from_iterable(lines[1:]))
    return is_apart and all(re.fullmatch(_TITLE, title) for title in titles)


def _leader(lines: Lines, has_header: bool) -> str:
    """What the first cells evidently are, if they are not items."""
    if has_header and (not lines[0][0] or re.fullmatch(_ID_TITLE, lines[0][0])):
        return "name"
    lines = lines[has_header:]
    firsts = [line[0] for line in lines]
    if len(lines) < 3:
        return ""
    if all(line[0] == str(sum(map(bool, line[1:]))) for line in lines):
        return "number of items"
    if all(re.fullmatch(_DATE, first) for first in firsts):
        return "date"
    numbers = [re.fullmatch(r"(\D*)(\d{1,18})", first) for first in firsts]
    running = [(number[1], int(number[2])) for number in numbers if number]
    if len(running) < len(lines) or len({prefix for prefix, _ in running}) > 1:
        return ""
    is_running = all(b - a == 1 for (_, a), (_, b) in pairwise(running))
    others = set(chain.from_iterable(line[1:] for line in lines))
    is_apart = len(set(firsts)) == len(firsts) and others.isdisjoint(firsts)
    are_alike = any(re.fullmatch(rf"{re.escape(running[0][0])}\d+", other) for other in others)
    return "name" if (is_running and len(lines) >= 10) or (is_apart and not are_alike) else ""
