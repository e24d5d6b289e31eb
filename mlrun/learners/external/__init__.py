"""Estimators of other libraries."""
