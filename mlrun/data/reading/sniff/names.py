"""A different name for each column."""

from collections import Counter
from collections.abc import Sequence

from mlrun.data.columns import folded, plain_spelling
from mlrun.data.reading.plan import Doubt, Remarks
from mlrun.data.reading.stated import Stated
from mlrun.support.text import listed


def names_from_titles(titles: Sequence[str], stated: Stated, remarks: Remarks) -> list[str]:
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
        remarks.notes.append(f"Some column names are empty or repeated, so {listed(made)}.")
    if stated.trained is not None and made:
        needed = {folded(attribute.name) for attribute in stated.trained.attributes}
        pairs = zip(titles, names, strict=True)
        repeated = {
            title for title, name in pairs if title and uses[title] > 1 and folded(name) in needed
        }
        remarks.doubts += [
            Doubt(
                f"several columns are called '{title}', so no name tells which of them "
                "the training "
                "data means.",
                "Give each its own name in both files. If the columns are in the same order in "
                "both, skip the header with --skip-lines and --no-header.",
            )
            for title in sorted(repeated)
        ]
    return names


def names_by_position(count: int, stated: Stated, remarks: Remarks) -> list[str]:
    """Without a header, the columns are the expected ones, of which the last may be absent."""
    names, expected = [f"column{number}" for number in range(1, count + 1)], stated.expected_names
    if names[0] not in expected and count in (len(expected), len(expected) - 1):
        names = expected[:count]
    remarks.notes.append(
        f"There is no header, so the columns are called {listed(names, 6)}; "
        "--header takes the first row as names."
    )
    return names
