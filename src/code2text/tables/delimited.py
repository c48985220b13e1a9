"""CSV, with commas, semicolons, tabs or bars.

The standard library's strict parser is used because it names the line at fault, where faster
ones let an unclosed quote swallow rows or put the row's text in their error.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

import polars as pl

from code2text.errors import InputError
from code2text.tables.layout import HEAD_ROWS, ROW, Header, find_header, without_empty_rows

DELIMITERS = ",;\t|"
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = r"'*[=+\-@\t\r]"
_NUMBER = r"^[+-]\d+([.,]\d+)?$"


def read_csv(
    file: IO[bytes], uri: str, encoding: str, known: set[str], batch_rows: int
) -> Iterator[pl.DataFrame]:
    lines = io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding, newline="")
    try:
        head = list(islice(lines, 10 * HEAD_ROWS))
        if head and head[0].count("\0") > 1:  # UTF-16 without its mark is valid UTF-8
            raise UnicodeError
        delimiter, header = _dialect(head, known, uri)
        yield from _batches(chain(head, lines), delimiter, header, uri, batch_rows)
    except UnicodeError:
        raise InputError(
            f"{uri}: the file's encoding is not {encoding}. Save it as 'CSV UTF-8' or, for a "
            "notice or real texts, give its encoding (cp1252 from Windows, utf-16...) in "
            "notice.encoding or real.encoding."
        ) from None


def write_csv(frame: pl.DataFrame, file: IO[bytes], *, header: bool) -> None:
    def as_text(cell: pl.Expr) -> pl.Expr:
        risky = cell.str.contains(f"^{_FORMULA}") & ~cell.str.contains(_NUMBER)
        return pl.when(risky).then("'" + cell).otherwise(cell).name.keep()

    names = pl.DataFrame({"name": frame.columns}).select(as_text(pl.col("name")))["name"]
    frame = frame.with_columns(as_text(pl.col(pl.String)))
    frame.columns = names.to_list()
    file.write(frame.write_csv(include_header=header).encode())


def _dialect(head: list[str], known: set[str], uri: str) -> tuple[str, Header]:
    """The delimiter that gives a header of expected names, and rows as wide as that header."""
    fits = []
    for delimiter in DELIMITERS:
        try:
            rows = list(islice(csv.reader(head, delimiter=delimiter), HEAD_ROWS))
        except csv.Error:
            continue
        if header := find_header(rows, known):
            width = len(header.cells)
            split = width > 1 or not any(mark in header.cells[0] for mark in DELIMITERS)
            regular = sum(len(row) == width for row in rows[header.index :])
            filled = sum(map(bool, header.cells))
            fits.append(((split, header.known, filled > 1, regular), delimiter, header))
    if not fits:
        raise InputError(f"{uri}: the file is empty, or is not a CSV file.")
    return max(fits, key=lambda fit: fit[0])[1:]


def _batches(
    lines: Iterable[str], delimiter: str, header: Header, uri: str, batch_rows: int
) -> Iterator[pl.DataFrame]:
    width = len(header.cells)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    cells: list[str] = []  # flat: a list per row would keep the garbage collector busy
    numbers: list[int] = []
    done = 0
    try:
        for _ in islice(reader, header.index + 1):
            done = reader.line_num
        for row in reader:
            if len(row) != width:
                if any(cell.strip() for cell in row[width:]):
                    raise InputError(
                        f"{uri}, line {done + 1}: {len(row)} fields under a header of {width}. "
                        f"Put double quotes around a text that holds {delimiter!r}."
                    )
                row = (row + [""] * width)[:width]
            cells += row
            numbers.append(done + 1)
            done = reader.line_num
            if len(numbers) == batch_rows:
                yield _frame(cells, numbers, header.names)
                cells, numbers = [], []
    except csv.Error as error:
        raise InputError(
            f"{uri}, line {done + 1}: not valid CSV ({error}). A double quote is probably left "
            'open; inside a quoted text, write it twice ("").'
        ) from None
    yield _frame(cells, numbers, header.names)


def _frame(cells: list[str], numbers: list[int], names: list[str]) -> pl.DataFrame:
    columns = [pl.Series(name, cells[i :: len(names)], pl.String) for i, name in enumerate(names)]
    frame = pl.DataFrame(columns).select(
        pl.all().str.replace(f"^'({_FORMULA})", "${1}").replace("", None)
    )
    return without_empty_rows(frame.with_columns(pl.Series(ROW, numbers, pl.Int64)))
