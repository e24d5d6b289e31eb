"""Charts: described without a library, then drawn as text or into a file."""
