"""One function for each command, which returns a result and prints nothing."""
