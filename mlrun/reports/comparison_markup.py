"""A comparison's tables as Markdown and LaTeX, in which names stay text."""

import re
from collections.abc import Sequence

from mlrun.reports.comparison_tables import Block, Entry
from mlrun.support.text import one_line

_LATEX_SPELLINGS = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        # After a row's end, LaTeX would take these as arguments of the line break.
        **{character: "{" + character + "}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
    }
)


def markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        lines = [
            list(map(_markdown_text, block.header)),
            [":---", *["---:"] * (len(block.header) - 1)],
            *([_markdown_text(_marked(entry)) for entry in row] for row in block.rows),
        ]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        parts += [
            f"### {_markdown_text(block.title)}",
            table,
            *map(_markdown_paragraph, block.notes),
        ]
    return "\n\n".join(parts) + "\n"


def latex(blocks: Sequence[Block]) -> str:
    """Needs no package."""
    return "\n".join(map(_latex_table, blocks))


def _latex_table(block: Block) -> str:
    def line(texts: Sequence[str]) -> str:
        return " & ".join(map(_latex_text, texts)) + r" \\"

    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{_latex_text(block.title)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(block.header) - 1)}}}",
        r"\hline",
        line(block.header),
        r"\hline",
        *(line(list(map(_marked, row))) for row in block.rows),
        r"\hline",
        r"\end{tabular}",
        r"\par\smallskip\footnotesize",
        *(_latex_text(note) + r"\par" for note in block.notes),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _marked(entry: Entry) -> str:
    return f"{entry.text} {entry.mark}".rstrip(" ")


def _markdown_text(text: str) -> str:
    # The last two keep a name from becoming a link where bare addresses do.
    return re.sub(r"[\\`*_\[\]<>|&~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text))


def _markdown_paragraph(text: str) -> str:
    """A name at its start must not make it a heading, a list or code."""
    return re.sub(r"^(\d*)([-#+.)])", r"\1\\\2", _markdown_text(text).lstrip())


def _latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX_SPELLINGS))
