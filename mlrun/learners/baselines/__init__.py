"""Learners that others have to beat."""
