# cython: infer_types=True, annotation_typing=False
"""A median-of-three quicksort, which is not stable. An item's key is its high 32 bits."""

from typing import Any


def _exchange_if_greater(items: Any, one: int, other: int) -> None:
    first, second = items[one], items[other]
    is_greater = first >> 32 > second >> 32
    items[one], items[other] = second if is_greater else first, first if is_greater else second


def quicksort(items: Any, stops: Any, first: int, last: int) -> None:
    """`stops` is room for twice the items. Only the shorter part recurses."""
    while first < last:
        middle = (first + last) // 2
        _exchange_if_greater(items, first, middle)
        _exchange_if_greater(items, first, last)
        _exchange_if_greater(items, middle, last)
        if last - first < 3:
            return
        pivot = items[middle] >> 32
        items[middle], items[last - 1] = items[last - 1], items[middle]
        # Scans from both ends stop at equal keys. Listing the stops first spares the processor
        # from guessing each comparison.
        half, rising, falling = len(stops) // 2, 0, 0
        for at in range(first + 1, last):
            key = items[at] >> 32
            stops[rising] = stops[half + falling] = at
            rising, falling = rising + (key >= pivot), falling + (key <= pivot)
        rising, falling, right = 0, falling - 2, last - 1
        while falling >= 0 and stops[rising] < stops[half + falling]:
            left, right = stops[rising], stops[half + falling]
            items[left], items[right] = items[right], items[left]
            rising, falling = rising + 1, falling - 1
        left = min(stops[rising], right)
        items[left], items[last - 1] = items[last - 1], items[left]
        if left - first < last - left:
            quicksort(items, stops, first, left - 1)
            first = left + 1
        else:
            quicksort(items, stops, left + 1, last)
            last = left - 1
