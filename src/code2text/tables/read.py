"""Reading a user's table: a Parquet file or folder, CSV or xlsx, local or on S3."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

import polars as pl

from code2text import store
from code2text.errors import InputError
from code2text.tables.columns import CODE_AND_TEXT, Column, known_names
from code2text.tables.delimited import read_csv
from code2text.tables.layout import ROW, without_empty_margins
from code2text.tables.settings import TableSettings
from code2text.tables.workbook import read_xlsx

MAX_ROWS = 20_000_000
_PARQUET = (".parquet", ".pq")
_CSV = (".csv", ".tsv", ".txt")
_XLSX = (".xlsx", ".xlsm")


def read_table(
    uri: str,
    settings: TableSettings | None = None,
    columns: Sequence[Column] = CODE_AND_TEXT,
    *,
    numbered: bool = False,
    max_rows: int = MAX_ROWS,
) -> pl.DataFrame:
    """The whole table. CSV and xlsx cells are strings, and their empty rows are left out.

    `columns` are those expected: they help to find the header, the delimiter and the sheet.
    `numbered` adds the column `layout.ROW`, for messages.
    """
    batches = _batches(uri, settings or TableSettings(), columns, 250_000, max_rows)
    frame = without_empty_margins(pl.concat(batches, how="diagonal_relaxed"))
    return frame if numbered else frame.drop(ROW)


def read_batches(
    uri: str,
    settings: TableSettings | None = None,
    columns: Sequence[Column] = CODE_AND_TEXT,
    *,
    batch_rows: int = 100_000,
) -> Iterator[pl.DataFrame]:
    """The rows in order, however many: at least one batch, empty only if the table is."""
    schema = None
    for batch in _batches(uri, settings or TableSettings(), columns, batch_rows, None):
        if schema is None or batch.height:
            schema = schema or batch.schema
            yield batch.drop(ROW)


def _batches(
    uri: str, settings: TableSettings, columns: Sequence[Column], size: int, max_rows: int | None
) -> Iterator[pl.DataFrame]:
    suffix = PurePosixPath(uri).suffix.lower()
    if suffix in _CSV:
        rows = 0
        with store.open_read(uri) as file:
            for batch in read_csv(file, uri, settings.encoding, known_names(columns), size):
                rows += batch.height
                _check_size(uri, rows, max_rows)
                yield batch
    elif suffix in _XLSX:
        frame = read_xlsx(store.read_bytes(uri), uri, settings.sheet, columns)
        _check_size(uri, frame.height, max_rows)
        yield from frame.iter_slices(size) if frame.height else [frame]
    else:
        yield from _read_parquet(uri, size, max_rows)


def _read_parquet(uri: str, size: int, max_rows: int | None) -> Iterator[pl.DataFrame]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = 0
    names: set[str] | None = None
    for part, partition in _parquet_parts(uri).items():
        with store.open_read(part) as file:
            try:
                parquet = pq.ParquetFile(file)
                _check_size(uri, rows + parquet.metadata.num_rows, max_rows)
                names = names or set(parquet.schema_arrow.names)
                if names != set(parquet.schema_arrow.names):
                    raise InputError(f"{part}: its columns differ from the folder's other files.")
                empty = [parquet.schema_arrow.empty_table()]
                for batch in parquet.iter_batches(size) if parquet.metadata.num_rows else empty:
                    frame = pl.DataFrame(batch).with_columns(
                        *(pl.lit(v).alias(k) for k, v in partition.items() if k not in names),
                        pl.int_range(rows + 1, rows + pl.len().cast(pl.Int64) + 1).alias(ROW),
                    )
                    rows += frame.height
                    yield frame
            except (pa.ArrowException, OSError) as error:
                if getattr(error, "errno", None):  # the disk or the network, not the content
                    raise
                raise InputError(
                    f"{part}: not a readable Parquet file. It may be cut short, or another "
                    "format under that name."
                ) from None


def _parquet_parts(uri: str) -> dict[str, dict[str, str]]:
    """Each file, with the columns that its `key=value` folders stand for."""
    parts = {}
    for name in sorted(store.list_files(uri)):
        path = PurePosixPath(name)
        # Spark and Hive leave markers and unfinished files under names that start with _ or a dot.
        if path.suffix.lower() in _PARQUET and not any(p[0] in "._" for p in path.parts):
            pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder)
            parts[store.join(uri, name)] = {key: unquote(value) for key, value in pairs}
    if parts or PurePosixPath(uri).suffix.lower() in _PARQUET:
        return parts or {uri: {}}
    if not store.exists(uri):
        raise InputError(f"{uri}: no such file or folder.")
    raise InputError(f"{uri}: expected .parquet, .csv, .tsv, .xlsx or a folder of Parquet files.")


def _check_size(uri: str, rows: int, max_rows: int | None) -> None:
    if max_rows is not None and rows > max_rows:
        raise InputError(f"{uri}: over the limit of {max_rows:,} rows. Give a part of it.")
