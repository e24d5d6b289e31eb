"""Clusters, association rules, outliers, projections and ratings."""
