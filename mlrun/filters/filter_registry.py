"""The filters by name. Apart from `filter.py`, so that a wrong name is refused without numpy."""

from typing import TYPE_CHECKING

from mlrun.spec.registry import Registry

if TYPE_CHECKING:
    from mlrun.filters.filter import Filter

filters: Registry["Filter"] = Registry("filter", "mlrun.filters", "filters")
