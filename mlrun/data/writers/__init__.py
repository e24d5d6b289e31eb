"""Writing data sets and columns as ARFF, CSV and Parquet."""
