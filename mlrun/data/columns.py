"""Finding the columns that a user names."""

import re
from collections.abc import Iterable, Sequence

from mlrun.data.attribute import Attribute
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import counted, listed

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")
_RANGE = r"(?i)(\d{1,9}|first|last) *- *(\d{1,9}|first|last)"


def pick_columns(attributes: Sequence[Attribute], choices: Iterable[str | int]) -> list[int]:
    """The positions, each once and in the order given, of names, numbers from 1, `first`, `last`
    and ranges such as `2-5` or `3-last`. A column's name wins over the other meanings."""
    names = [attribute.name for attribute in attributes]
    picked: list[int] = []
    for choice in map(str, choices):
        ends = re.fullmatch(_RANGE, choice.strip())
        if ends is None or choice in names:
            picked.append(pick_column(attributes, choice))
            continue
        low, high = (_numbered(end, len(names)) for end in ends.groups())
        if low > high:
            raise MlrunError(f"the range of columns '{choice}' runs backwards.")
        picked += range(low, high + 1)
    return list(dict.fromkeys(picked))


def pick_column(attributes: Sequence[Attribute], choice: str | int) -> int:
    names = [attribute.name for attribute in attributes]
    choice = str(choice)
    found = positions_of(choice, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise MlrunError(
            f"'{choice}' could be any of the columns {listed(names[at] for at in found)}.",
            "Give the exact name, or the column's number.",
        )
    if re.fullmatch(r"(?i)\d{1,9}|first|last", choice.strip()):
        return _numbered(choice.strip(), len(names))
    raise MlrunError(
        f"there is no column '{choice}'.{did_you_mean(choice, names)}",
        f"The columns are: {listed(names)}.",
    )


def positions_of(name: str, names: Sequence[str]) -> list[int]:
    """Where the name stands exactly, or failing that in another letter case or spacing."""
    if name in names:
        return [names.index(name)]
    wanted = folded(name)
    return [at for at, other in enumerate(names) if folded(other) == wanted]


def namesakes(wanted: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """The position in `names` of each wanted name; no position is given out twice."""
    exact = {name: at for at, name in reversed(list(enumerate(names)))}
    spare: dict[str, list[int]] = {}
    for name in exact.keys() - set(wanted):
        spare.setdefault(folded(name), []).append(exact[name])

    def find(name: str) -> int | None:
        if name in exact:
            return exact[name]
        alike = spare.pop(folded(name), [])
        return alike[0] if len(alike) == 1 else None

    return list(map(find, wanted))


def folded(name: str) -> str:
    return " ".join(plain_spelling(name).casefold().split())


def plain_spelling(text: str) -> str:
    """Without the differences that cannot be seen: kinds of space, and how accents are stored."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text).translate(_INVISIBLE)
    return text.strip()


def name_words(name: str) -> list[str]:
    """`PassengerId` and `passenger_id` are both passenger, id."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _numbered(word: str, count: int) -> int:
    number = int({"first": 1, "last": count}.get(word.lower(), word))
    if not 1 <= number <= count:
        raise MlrunError(
            f"there is no column {word}: the data has {counted(count, 'column')}.",
            "Columns are numbered from 1.",
        )
    return number - 1
