"""Instance-based learners and the neighbour search that they share."""
