"""How many bits a set of rules and its mistakes take to write down (Quinlan, 1995)."""

from math import log2

_REDUNDANCY = 0.5
"""Many conditions say the same, so rules are charged only this share of their bits."""


def rule_bits(length: int, possible_conditions: float) -> float:
    length_bits = log2(length) + 2 * log2(log2(length)) if length > 1 else 0
    possible = max(possible_conditions, length)
    return _REDUNDANCY * (length_bits + _subset_bits(possible, length, length / possible))


def exception_bits(positive: float, total: float, covered_positive: float, covered: float) -> float:
    """The bits that name the false positives and false negatives. All arguments are weights."""
    uncovered = total - covered
    false_positives, false_negatives = covered - covered_positive, positive - covered_positive
    errors, expected_false_positives = false_positives + false_negatives, positive / total
    # The larger side is coded by its expected share of the errors, the smaller by its own.
    if covered > uncovered:
        in_covered, in_uncovered = expected_false_positives * errors, false_negatives
    else:
        in_covered, in_uncovered = false_positives, (1 - expected_false_positives) * errors
    bits = log2(total + 1)
    if covered > 0:
        bits += _subset_bits(covered, false_positives, in_covered / covered)
    if uncovered > 0:
        bits += _subset_bits(uncovered, false_negatives, in_uncovered / uncovered)
    return bits


def _subset_bits(size: float, chosen: float, chance: float) -> float:
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * log2(chance) - (size - chosen) * log2(1 - chance)
