"""A command-line experiment runner in the Weka style."""
