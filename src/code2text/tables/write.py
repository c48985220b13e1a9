"""Writing a table for a user, in the format that its name says. A failure leaves no file."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path, PurePosixPath

import polars as pl

from code2text import store
from code2text.errors import InputError
from code2text.tables.delimited import write_csv
from code2text.tables.workbook import write_xlsx


def check_output(uri: str, *inputs: str | None) -> None:
    """Refuse, before any work, a name of no known format or one that would replace an input."""
    if _suffix(uri) not in (".parquet", ".csv", ".xlsx"):
        raise InputError(f"{uri}: an output's name must end in .parquet, .csv or .xlsx.")
    for source in filter(None, inputs):
        if _place(uri).is_relative_to(_place(source)):
            raise InputError(f"{uri}: this would write over the input {source}. Name another file.")


def write_table(frame: pl.DataFrame, uri: str) -> None:
    """In CSV and xlsx, a text that starts with = + - or @ stays text in a spreadsheet."""
    write_batches([frame], uri)


def write_batches(frames: Iterable[pl.DataFrame], uri: str) -> int:
    """Write one or more frames of the same columns as they come, and count their rows."""
    check_output(uri)
    remaining = iter(frames)
    first = next(remaining)
    batches = chain([first], (f.select(first.columns).cast(first.schema) for f in remaining))
    rows = 0
    with store.open_write(uri) as file:
        if _suffix(uri) == ".parquet":
            import pyarrow.parquet as pq

            with pq.ParquetWriter(file, first[:0].to_arrow().schema, compression="zstd") as writer:
                for batch in batches:
                    writer.write_table(batch.to_arrow())
                    rows += batch.height
        elif _suffix(uri) == ".csv":
            for batch in batches:
                write_csv(_flat(batch, uri), file, header=batch is first)
                rows += batch.height
        else:
            whole = pl.concat(batches)
            write_xlsx(_flat(whole, uri), file, uri)
            rows = whole.height
    return rows


def _flat(frame: pl.DataFrame, uri: str) -> pl.DataFrame:
    for name, dtype in frame.schema.items():
        if dtype.is_nested() or dtype == pl.Binary:
            raise InputError(f"{uri}: the column '{name}' does not fit in cells. Write .parquet.")
    return frame.with_columns(pl.selectors.by_dtype(pl.Categorical, pl.Enum).cast(pl.String))


def _suffix(uri: str) -> str:
    return PurePosixPath(uri).suffix.lower()


def _place(uri: str) -> PurePosixPath:
    return PurePosixPath(uri if "://" in uri else Path(uri).expanduser().resolve().as_posix())
