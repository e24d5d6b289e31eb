"""Plumbing that every layer uses: errors, files, threads, progress and limits."""
