"""Learners that hold other learners."""
