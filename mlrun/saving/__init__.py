"""Model files: versioned data, with no pickle."""
