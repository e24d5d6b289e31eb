"""Collaborative filtering of (user, item, rating) rows."""
