"""Which columns belong to the table, and a different name for each."""

from collections import Counter
from collections.abc import Collection, Sequence

from mlrun.data.columns import folded, plain_spelling
from mlrun.data.reading.plan import Diagnostics, Doubt
from mlrun.data.reading.sniff.header import Header
from mlrun.data.reading.sniff.survey import Survey
from mlrun.data.reading.stated import Stated
from mlrun.support.text import listed

_SHARE_FOR_A_REMARK = 0.2


def unused_columns(survey: Survey, diagnostics: Diagnostics) -> set[int]:
    """A column without a title has to be filled in a fifth of the rows."""
    most = _SHARE_FOR_A_REMARK * survey.row_count
    unused = {at for at, count in survey.filled.items() if survey.header.rows and count <= most}
    diagnostics.notes += [
        f"Left out column {at + 1}, which has no name and is nearly empty; give it a name to "
        "keep it."
        for at in sorted(unused)
        if survey.filled[at]
    ]
    return unused


def column_names(
    header: Header, unused: Collection[int], stated: Stated, diagnostics: Diagnostics
) -> dict[int, str]:
    """By their positions."""
    if header.first_line and not header.rows:
        return dict(enumerate(_names_by_position(len(header.titles), stated, diagnostics)))
    titles = {at: title for at, title in enumerate(header.titles) if at not in unused}
    return dict(
        zip(titles, _names_from_titles([*titles.values()], stated, diagnostics), strict=True)
    )


def _names_from_titles(
    titles: Sequence[str], stated: Stated, diagnostics: Diagnostics
) -> list[str]:
    """A second `x` is `x_2`, and a column without a title takes its number."""
    titles = [plain_spelling(" ".join(title.splitlines())) for title in titles]
    taken, uses = set(titles), Counter[str]()
    names, made = [], []
    for number, title in enumerate(titles, start=1):
        name = stem = title or ("row" if number == 1 else f"column{number}")
        uses[stem] += 1
        if uses[stem] > 1 or not title:
            while name in taken:
                name = f"{stem}_{max(uses[stem], 2)}"
                uses[stem] += name in taken
            taken.add(name)
            made.append(f"column {number} is '{name}'")
        names.append(name)
    if made:
        diagnostics.notes.append(f"Some column names are empty or repeated, so {listed(made)}.")
    needed = {folded(each.name) for each in stated.trained.attributes} if stated.trained else ()
    used = {title for title, name in zip(titles, names, strict=True) if folded(name) in needed}
    diagnostics.doubts += [
        Doubt(
            f"several columns are called '{title}', so no name tells which of them the training "
            "data means.",
            "Give each its own name in both files. If the columns are in the same order in both, "
            "skip the header with --skip-lines and --no-header.",
        )
        for title in sorted(used)
        if uses[title] > 1
    ]
    return names


def _names_by_position(count: int, stated: Stated, diagnostics: Diagnostics) -> list[str]:
    """Without a header, the columns are the expected ones, of which the last may be absent."""
    names, expected = [f"column{number}" for number in range(1, count + 1)], stated.expected_names
    if names[0] not in expected and count in (len(expected), len(expected) - 1):
        names = expected[:count]
    diagnostics.notes.append(
        f"There is no header, so the columns are called {listed(names, 6)}; "
        "--header takes the first row as names."
    )
    return names
