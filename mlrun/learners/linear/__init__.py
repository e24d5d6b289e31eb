"""Linear models, and the coding of a task as numbers that other numeric learners share."""
