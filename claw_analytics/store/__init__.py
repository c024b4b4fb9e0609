"""The report folder: Parquet tables, and SQL over them."""
