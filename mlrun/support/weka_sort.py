"""The order that Weka gives to tied values, which shows in its equations and rankings."""

from collections.abc import Sequence


def weka_order(keys: Sequence[float]) -> list[int]:
    """Positions by rising key, from a median-of-three quicksort, which is not stable."""
    order = list(range(len(keys)))

    def exchange(one: int, other: int) -> None:
        order[one], order[other] = order[other], order[one]

    ranges = [(0, len(keys) - 1)] if len(keys) else []
    while ranges:
        first, last = ranges.pop()
        middle = (first + last) // 2
        for one, other in ((first, middle), (first, last), (middle, last)):
            if keys[order[one]] > keys[order[other]]:
                exchange(one, other)
        if last - first < 3:
            continue
        pivot = keys[order[middle]]
        exchange(middle, last - 1)
        left, right = first + 1, last - 2
        while True:
            while keys[order[left]] < pivot:
                left += 1
            while keys[order[right]] > pivot:
                right -= 1
            if left >= right:
                break
            exchange(left, right)
            left, right = left + 1, right - 1
        exchange(left, last - 1)
        ranges += [(first, left - 1), (left + 1, last)]
    return order
