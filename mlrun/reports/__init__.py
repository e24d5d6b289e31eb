"""Results as text, JSON, CSV, plots and HTML."""
