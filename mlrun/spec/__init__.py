"""Declared options, registries, and the forms in which users write a spec."""
