"""The one reader and writer of users' tables: Parquet, CSV and xlsx."""
