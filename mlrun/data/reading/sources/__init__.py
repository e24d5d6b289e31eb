"""Delimited text, workbooks, Parquet and DataFrames as batches of raw columns."""
