"""CSV, TSV, Excel and Parquet files, read into DataFrames by pandas."""
