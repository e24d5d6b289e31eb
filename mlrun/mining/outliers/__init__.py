"""Detectors, which score each row by how unusual it is."""
