"""Tables whose column types must be found from their values: CSV, Excel, Parquet."""
