"""From the text of a cell to its value, given how the column is spelt."""
