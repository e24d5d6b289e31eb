# cython: infer_types=True, annotation_typing=False
"""A median-of-three quicksort, which is not stable. An item's key is its high 32 bits."""

from typing import Any


def _exchange_if_greater(items: Any, one: int, other: int) -> None:
    first, second = items[one], items[other]
    is_greater = first >> 32 > second >> 32
    items[one], items[other] = second if is_greater else first, first if is_greater else second


def quicksort(items: Any, first: int, last: int) -> None:
    """Only the shorter part recurses, which keeps the stack shallow."""
    while first < last:
        middle = (first + last) // 2
        _exchange_if_greater(items, first, middle)
        _exchange_if_greater(items, first, last)
        _exchange_if_greater(items, middle, last)
        if last - first < 3:
            return
        pivot = items[middle] >> 32
        items[middle], items[last - 1] = items[last - 1], items[middle]
        left, right = first + 1, last - 2
        while True:
            while items[left] >> 32 < pivot:
                left += 1
            while items[right] >> 32 > pivot:
                right -= 1
            if left >= right:
                break
            items[left], items[right] = items[right], items[left]
            left, right = left + 1, right - 1
        items[left], items[last - 1] = items[last - 1], items[left]
        if left - first < last - left:
            quicksort(items, first, left - 1)
            first = left + 1
        else:
            quicksort(items, left + 1, last)
            last = left - 1
