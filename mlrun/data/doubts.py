"""Stopping for the doubts about a data set that bear on the columns in use."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mlrun.data.dataset import Dataset
from mlrun.data.reading.plan import Doubt
from mlrun.support.errors import MlrunError

_MOST_NAMED = 20


def settled(
    dataset: Dataset, used: Collection[str] | None = None, is_trained: bool = False
) -> Dataset:
    """The data without its doubts. Those about its rows or the `used` columns, by default all, are
    one error or else warnings. The types cannot change for a model that `is_trained`."""
    if not dataset.doubts:
        return dataset
    doubts = [
        each
        for each in dataset.doubts
        if not each.is_shown and (used is None or each.column is None or each.column in used)
    ]
    if stops := [each for each in doubts if not each.is_warning]:
        raise _error(stops, dataset, is_trained)
    warnings = (f"{each.message} {each.advice}".strip() for each in doubts)
    return replace(dataset, doubts=(), warnings=(*dataset.warnings, *warnings))


def located_text(doubt: Doubt, dataset: Dataset) -> str:
    noun = "Row" if dataset.plan.skip_lines is None else "Line"
    return f"{noun} {doubt.line}: " * bool(doubt.line) + doubt.message


def advice_for(doubts: Sequence[Doubt], is_trained: bool = False) -> list[str]:
    """What settles these doubts, with options that are ready to paste."""
    advice = list(dict.fromkeys(filter(None, (each.advice for each in doubts))))
    if strays := [text for each in doubts for text in each.strays or ()]:
        advice.append(
            f"Correct the cells, or take them as missing values: --missing {_pasted(strays)}"
        )
    if not is_trained and (names := [each.column for each in doubts if each.column]):
        these = "these columns" if len(set(names)) > 1 else "this column"
        if labels := [each.column or "" for each in doubts if each.strays is not None]:
            advice.append(f"To read {these} as labels: --nominal-columns {_pasted(labels)}")
        advice.append(f"To leave {these} out: --ignore {_pasted(names)}")
    return advice


def _error(doubts: list[Doubt], dataset: Dataset, is_trained: bool) -> MlrunError:
    advice = advice_for(doubts, is_trained)
    if len(doubts) == 1:
        line, has_lines = doubts[0].line, dataset.plan.skip_lines is not None
        place = (f":{line}" if has_lines else f", row {line}") if line else ""
        return MlrunError(doubts[0].message, "\n  ".join(advice), dataset.origin + place)
    lines = [located_text(each, dataset) for each in doubts]
    more = [f"mlrun describe shows the other {len(lines) - _MOST_NAMED}."] * (
        len(lines) > _MOST_NAMED
    )
    return MlrunError(
        f"there are {len(doubts)} doubts about how to read this.",
        "\n  ".join([*lines[:_MOST_NAMED], *more, *advice]),
        dataset.origin,
    )


def _pasted(items: Iterable[str]) -> str:
    """A list as the value of one option in a shell."""
    import json
    import shlex

    items = list(dict.fromkeys(items))
    is_plain = not any(re.search(r",|^\[|[\x00-\x1f]", item) for item in items)
    return shlex.quote(",".join(items) if is_plain else json.dumps(items, ensure_ascii=False))
