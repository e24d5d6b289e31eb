"""How much each column, or word, adds to a row's prediction."""
