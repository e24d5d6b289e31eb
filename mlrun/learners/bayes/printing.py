"""Naive Bayes models as text, laid out as Weka lays them out."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.learners.columns import cell_text
from mlrun.support.text import aligned, counted, decimals, one_line, readable

MOST_SHOWN = 1000
"""Of attributes, and of each one's labels or kernels."""

_DAY = 86_400_000
Line = tuple[str, Sequence[str]]


def estimates_text(
    title: str,
    kind: str,
    names: Sequence[str],
    prior: np.ndarray,
    attributes: Sequence[Attribute],
    lines_of: Callable[[int], Iterable[Line]],
    most: int = MOST_SHOWN,
) -> str:
    """A column for each class or cluster. `lines_of` gives the estimates of the attribute at a
    position."""
    heading: list[Line] = [
        ("", [kind]),
        ("Attribute", [one_line(name) for name in names]),
        ("", [f"({decimals(share, 2)})" for share in prior]),
    ]
    body: list[Line] = []
    for column, attribute in enumerate(attributes[:most]):
        body += [(one_line(attribute.name), []), *lines_of(column), ("", [])]
    names = ["  weight sum", *(name for name, _ in heading + body)]
    left = max(len(name) + (1 if name.endswith("mean (weight)") else 3) for name in names)
    width = max(len(cell) for _, cells in heading + body for cell in cells) + 1
    lines = [
        (name.ljust(indent) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        for part, indent in ((heading, left - 1), (body, left))
        for name, cells in part
    ]
    lines.insert(len(heading), "=" * (left + width * len(prior)))
    text = "\n".join([title, "", *lines]).rstrip()
    return text + _left_out(len(attributes) - most)


def multinomial_text(
    target: Attribute, prior: np.ndarray, words: Sequence[str], log_shares: np.ndarray
) -> str:
    labels = target.labels
    priors = zip(labels, (decimals(share, 2) for share in prior), strict=True)
    shares = np.exp(log_shares[:MOST_SHOWN]).tolist()
    rows = [(word, *(f"{s:.4g}" for s in row)) for word, row in zip(words, shares, strict=False)]
    parts = [
        _titled("The independent probability of a class", aligned(priors)),
        _titled("The probability of a word given the class", aligned([("", *labels), *rows]))
        + _left_out(len(words) - MOST_SHOWN),
    ]
    return "\n\n".join(parts)


def _titled(title: str, text: str) -> str:
    return f"{title}\n{'-' * len(title)}\n{text}"


def _left_out(more: int) -> str:
    return f"\n\nand {counted(more, 'more attribute')}" if more > 0 else ""


def nominal_lines(labels: Sequence[str], counts: np.ndarray) -> Iterator[Line]:
    for label, row in zip(labels[:MOST_SHOWN], counts, strict=False):
        yield f"  {one_line(label)}", [_weight(count) for count in row]
    if len(labels) > MOST_SHOWN:
        yield f"  and {len(labels) - MOST_SHOWN:,} more", []
    yield "  [total]", [_weight(total) for total in counts.sum(axis=0)]


def numeric_lines(
    attribute: Attribute, precision: float, moments: np.ndarray, like_weka: bool
) -> Iterator[Line]:
    number = decimals if like_weka else _number
    weights, means, deviations = moments.tolist()
    if attribute.type == "date":
        unit, precision_shown = " (days)", precision / _DAY
        yield "  mean", [cell_text(attribute, round(mean * precision, -3)) for mean in means]
    else:
        unit, precision_shown = "", precision
        yield "  mean", [number(mean * precision) for mean in means]
    yield f"  std. dev.{unit}", [number(each * precision_shown) for each in deviations]
    yield "  weight sum", [number(weight) for weight in weights]
    yield f"  precision{unit}", [number(precision_shown)] * len(weights)


def kernel_lines(
    precision: float,
    deviations: np.ndarray,
    kernels: Sequence[tuple[np.ndarray, np.ndarray]],
    like_weka: bool,
) -> Iterator[Line]:
    """`kernels` has each class's means, in precisions, and weights."""
    number = decimals if like_weka else _number
    yield "  [# kernels]", [str(len(steps)) for steps, _ in kernels]
    yield "  [std. dev]", [number(each * precision) for each in deviations.tolist()]
    yield "  [precision]", [number(precision)] * len(kernels)
    most = max(len(steps) for steps, _ in kernels)
    for at in range(min(most, MOST_SHOWN)):
        cells = [
            f"{number(steps[at] * precision)} ({number(weights[at])})" if at < len(steps) else "--"
            for steps, weights in kernels
        ]
        yield f"  K{at + 1}: mean (weight)", cells
    if most > MOST_SHOWN:
        yield f"  and {most - MOST_SHOWN:,} more", []


def _number(value: float) -> str:
    return readable(value, smallest=1e-4, digits=4)


def _weight(value: float) -> str:
    text = _number(value)
    return f"{text}.0" if text.isdigit() else text
