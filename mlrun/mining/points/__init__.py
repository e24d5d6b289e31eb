"""Rows as points in a space: what clusters, outliers and projections share."""
