"""Looking at a table for what would make its scores wrong: leaks, repeats, drift and the like."""
