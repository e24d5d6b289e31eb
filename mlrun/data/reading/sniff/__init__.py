"""The guesses, which together make a plan."""
