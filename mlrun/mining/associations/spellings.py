"""Items that were typed in more than one way."""

from collections import Counter
from itertools import chain
from unicodedata import normalize

import numpy as np

from mlrun.mining.associations.baskets import Baskets
from mlrun.support.text import listed

_SHORTEST_WORD = 3
_STYLES = (str.lower, str.upper, str.capitalize, str.title)


def spelt_alike(baskets: Baskets) -> tuple[Baskets, list[str]]:
    """The baskets with Milk and milk as one item, and a note if there were such."""
    spellings: dict[str, list[int]] = {}
    for at, item in enumerate(baskets.items):
        spellings.setdefault(normalize("NFKC", item).casefold().removesuffix("."), []).append(at)
    alike = [each for each in spellings.values() if len(each) > 1]
    alike = [each for each in alike if all(_is_typed(baskets.items[at]) for at in each)]
    if not alike:
        return baskets, []
    uses = Counter[int]()
    for at in chain.from_iterable(alike):
        uses[_style(baskets.items[at])] += baskets.counts[at]
    names = list(baskets.items)
    for each in alike:
        usual = max(each, key=lambda at: (uses[_style(baskets.items[at])], baskets.counts[at]))
        for at in each:
            names[at] = baskets.items[usual]
    owners = np.repeat(np.arange(len(baskets)), np.diff(baskets.starts))
    merged = (" and ".join(baskets.items[at] for at in each) for each in alike)
    note = f"Counted as one item, since only the typing differs: {listed(merged, 4)}."
    return Baskets.of_names(names, owners, baskets.members, baskets.weights), [note]


def _is_typed(name: str) -> bool:
    """Case tells codes apart, such as a and A, or xQz and Xqz, but not words."""
    words = [word for word in name.split() if not any(map(str.isdigit, word))]
    has_word = any(sum(map(str.isalpha, word)) >= _SHORTEST_WORD for word in words)
    return has_word and all(_style(word) < len(_STYLES) for word in words)


def _style(name: str) -> int:
    return next((at for at, spell in enumerate(_STYLES) if spell(name) == name), len(_STYLES))
