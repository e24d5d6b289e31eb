"""A comparison for the terminal."""

from collections.abc import Iterator, Sequence

from mlrun.experiments.comparison import Comparison
from mlrun.reports.comparison_tables import Block, comparison_blocks, problems
from mlrun.reports.report import joined, line_each, run_information, section
from mlrun.support.files import sample_note
from mlrun.support.text import aligned, one_line

_WIDTH = 120
_LONGEST_HEADING = 20


def comparison_text(comparison: Comparison, remarks: Sequence[str]) -> str:
    layout = comparison.layout
    data = [(s.name, f"{s.kind} of '{s.class_name}'", s.file) for s in layout.sources]
    notes = [
        note if note == sample_note(source.file) else f"{source.name}: {note}"
        for source in layout.sources
        for note in source.notes
    ]
    information = {
        "Data": aligned(data, "<"),
        "Test mode": one_line(layout.validation),
        "Notes": line_each([*notes, *remarks]),
    }
    return joined(
        run_information(information),
        *map(_section, comparison_blocks(comparison)),
        section("Runs without a result", line_each(problems(comparison))),
    )


def _section(block: Block) -> str:
    header, key = list(block.header), []
    if block.learners_across:
        for number, name in enumerate(block.header):
            if len(name) > _LONGEST_HEADING:
                header[number] = f"({number})"
                key.append(f"({number}) {name}")
    # Each cell keeps room for a mark, so that the figures line up.
    rows = [[header[0], *(f"{name}  " for name in header[1:])]]
    rows += [[name.text, *(f"{e.text} {e.mark:1}" for e in rest)] for name, *rest in block.rows]
    panels = map(aligned, _panels(rows))
    return section(block.title, *panels, line_each(key), line_each(block.notes))


def _panels(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """The table in parts that are narrow enough, each with the rows' names."""
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    start = 1
    for end in range(2, len(widths) + 1):
        if end == len(widths) or widths[0] + sum(widths[start : end + 1]) > _WIDTH + 2:
            yield [[row[0], *row[start:end]] for row in rows]
            start = end
