"""The default learner: a blend of unlike learners."""
