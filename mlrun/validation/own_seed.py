"""Learners and filters that take a seed of their own, as Weka's do with -S."""

from typing import Any

from mlrun.spec.options import option


def own_seed_option() -> Any:
    """Declares the field `own_seed: int | None`, which marks a component that takes a seed."""
    return option(None, "A seed for its own draws, like Weka's -S; by default --seed.")


def seed_of(component: Any, seed: int) -> int:
    """Its own seed if it has one, which may be negative, or else that of the run."""
    return seed if component.own_seed is None else component.own_seed
