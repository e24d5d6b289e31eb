"""Guesses about a text from the cells of its first lines: whether each is a basket, and how."""

import re
from collections import Counter
from itertools import chain, pairwise

from mlrun.support.errors import MlrunError

Lines = list[list[str]]

COLUMN_TITLE = (
    r"(?i)(item|product|basket|transaction|order|tid|id|col(umn)?|v)(s|\(s\))?[ _.]?(id|\d*)"
)
_ID_TITLE = r"(?i)tid|id|(basket|transaction|order)[ _.]?id"
_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T][\d:]+)?"


def item_separator(head: str) -> str:
    """The one on the most lines. Spaces stand inside names too, so any other comes first."""
    lines = re.sub(r'"[^"\n]*"', "", head).split("\n")
    uses = {each: sum(each in line for line in lines) for each in "\t;|,"}
    return max(uses, key=uses.__getitem__) if any(uses.values()) else " "


def are_item_numbers(lines: Lines) -> bool:
    """FIMI's files list them rising, and in the dense ones all lines are equally long."""
    filled = [list(filter(None, line)) for line in lines]
    return len(lines) > 1 and all(
        len(line) > 2
        and all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in line)
        and all(a < b for a, b in pairwise(map(int, line)))
        for line in filled
    )


def are_baskets(lines: Lines) -> bool:
    """Baskets differ in length, have no gaps, and hold the same item at different places.
    A table's labels keep to their columns, or else recur within a row, as yes and no do."""
    filled = [[cell for cell in line if cell] for line in lines]
    if len(lines) < 2 or max(map(len, filled)) < 2:
        return False
    with_gaps = sum(
        line[: len(own)] != own for line, own in zip(lines[1:], filled[1:], strict=True)
    )
    with_repeats = sum(len(set(own)) < len(own) for own in filled)
    if 10 * with_gaps > len(lines):
        return False
    placed = Counter(chain.from_iterable(map(enumerate, filled)))
    places = Counter(cell for _, cell in placed)
    movable = sum(count for (_, cell), count in placed.items() if places[cell] > 1) / placed.total()
    width, of_that_width = Counter(map(len, lines)).most_common(1)[0]
    if of_that_width <= 0.6 * len(lines):
        return movable > 0 or of_that_width < 0.4 * len(lines)
    # Most lines are equally wide: a table, or baskets that were padded with empty cells.
    has_fractions = any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in places)
    if movable < 0.3 or 4 * with_repeats > len(lines) or has_fractions:
        return False
    lengths = len(set(map(len, filled)))
    never_recurs = all(places[cell] == 1 == placed[at, cell] for at, cell in enumerate(filled[0]))
    if never_recurs and len(filled[0]) == width:
        # The first line names columns, unless rows of different lengths say otherwise.
        return lengths > (1 if is_header(lines) else 3)
    if lengths > 1 or width == 2:
        return lengths > 1
    raise MlrunError(
        "this could be a list of items on each line, or a table with a meaning for each column.",
        "Say which with --shape baskets, --shape table or --shape pairs.",
    )


def is_header(lines: Lines) -> bool:
    """The first line is one if its cells are like item1 or TID, and stand on no other line."""
    titles = [cell for cell in lines[0] if cell]
    if len(titles) > 2 and titles == list(map(str, range(len(titles)))):
        return len(set(map(len, lines))) == 1 and bool(lines[0][-1])  # as pandas writes
    is_apart = set(titles).isdisjoint(chain.from_iterable(lines[1:]))
    return is_apart and all(re.fullmatch(COLUMN_TITLE, title) for title in titles)


def first_cell_role(lines: Lines, has_header: bool) -> str:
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
