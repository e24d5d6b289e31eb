"""Clusterers, and the measures of what they find."""
