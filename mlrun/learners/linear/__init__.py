"""Linear models and networks."""
