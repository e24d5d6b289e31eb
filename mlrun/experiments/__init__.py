"""The grid of data sets and learners, its store, its executors and its tests."""
