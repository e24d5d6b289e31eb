"""Matching networks, which learn to compare rows."""
