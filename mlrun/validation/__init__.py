"""Validation schemes, the resampling loop and the metrics."""
