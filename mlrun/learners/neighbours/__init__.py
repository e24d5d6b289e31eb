"""Instance-based learners, the neighbour search that they share, and k-means.

A learner's `Space` holds a `Search`, which hands batches of queries to one of the `scanners`.
A scanner only rules rows out, by lower bounds from `kd_kernel`, `tiles` or an inverted index;
`exact_kernel` measures the rest, so every scanner finds the same neighbours. `votes` turns those
into predictions.
"""
