"""Gradient-boosted trees: grown by LightGBM, kept as plain arrays."""
