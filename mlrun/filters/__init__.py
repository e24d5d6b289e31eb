"""Filters: transformations that are fitted on training rows."""
