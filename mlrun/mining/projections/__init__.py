"""Rows in fewer dimensions, and how much of their layout survives."""
