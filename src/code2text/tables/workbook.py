"""xlsx workbooks. Every cell is read as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

import polars as pl

from code2text.errors import InputError
from code2text.tables.columns import Column, known_names, match_columns
from code2text.tables.layout import HEAD_ROWS, ROW, Header, find_header, without_empty_rows

MAX_UNZIPPED_BYTES = 1 << 30
MAX_SHEET_ROWS = 1_048_575  # Excel's own limits
MAX_CELL_CHARACTERS = 32_767
# Number formats that put zeros back: 0000, 00.00, "0"#
_ZEROS = re.compile(r'(?:"(?P<prefix>0+)")?(?P<digits>[0#]+)(?:\.(?P<decimals>0+))?')


def read_xlsx(
    content: bytes, uri: str, sheet: str | None, columns: Sequence[Column]
) -> pl.DataFrame:
    import fastexcel

    try:
        unzipped = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unzipped > MAX_UNZIPPED_BYTES:
            raise InputError(f"{uri}: over the limit of 1 GiB unzipped. Save it as Parquet or CSV.")
        book = fastexcel.read_excel(content)
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"{uri}: no sheet '{sheet}' among {', '.join(book.sheet_names)}.")
        loaded = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in ([sheet] if sheet else book.sheet_names)
        ]
        grids = {s.name: s.to_polars() for s in loaded if sheet or s.visible == "visible"}
    except (zipfile.BadZipFile, fastexcel.FastExcelError):
        raise InputError(
            f"{uri}: not a readable xlsx workbook. It may be cut short, protected by a password, "
            "or another format under that name."
        ) from None
    name, header = _choose_sheet(grids, known_names(columns), uri)
    frame = grids[name].select(pl.all().cast(pl.String).replace("", None))
    frame.columns = header.names
    frame = frame.with_columns(pl.int_range(1, pl.len() + 1).alias(ROW))[header.index + 1 :]
    frame = without_empty_rows(frame)
    found = match_columns(header.names, [c for c in columns if c.holds_codes], uri)
    for column in found.values():
        if frame[column].str.contains(r"^\d+(\.\d+)?$").any():
            shown = dict(_shown_numbers(content, uri, name, header, column))
            frame = frame.with_columns(
                pl.coalesce(
                    pl.col(ROW).replace_strict(shown, default=None, return_dtype=pl.String), column
                ).alias(column)
            )
    return frame


def write_xlsx(
    frame: pl.DataFrame,
    file: IO[bytes],
    uri: str,
    *,
    widths: Mapping[str, int] | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """`widths` lays the sheet out for people; `choices` gives a column a drop-down list."""
    import xlsxwriter

    lengths = frame.select(pl.col(pl.String).str.len_chars().max())
    if frame.height > MAX_SHEET_ROWS or any((n[0] or 0) > MAX_CELL_CHARACTERS for n in lengths):
        raise InputError(
            f"{uri}: a sheet holds {MAX_SHEET_ROWS:,} rows and a cell {MAX_CELL_CHARACTERS:,} "
            "characters at most. Write .parquet or .csv instead."
        )
    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        # The text format keeps a cell text when it is edited too, and a typed 01.10 a code.
        text = book.add_format({"num_format": "@", "text_wrap": bool(widths), "valign": "top"})
        for index, (name, dtype) in enumerate(frame.schema.items()):
            width = (widths or {}).get(name, 18)
            sheet.set_column(index, index, width, text if dtype == pl.String else None)
            sheet.write_string(0, index, name, book.add_format({"bold": True}))
            if choices and name in choices:
                rule = {"validate": "list", "source": list(choices[name])}
                sheet.data_validation(1, index, max(frame.height, 1), index, rule)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(frame.iter_rows(), 1):
            for index, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(number, index, value)
                elif value is not None:
                    sheet.write(number, index, value)


def _choose_sheet(grids: dict[str, pl.DataFrame], known: set[str], uri: str) -> tuple[str, Header]:
    headers = {
        name: header
        for name, grid in grids.items()
        if (header := find_header(grid.head(HEAD_ROWS).rows(), known))
    }
    if not headers:
        raise InputError(f"{uri}: the workbook is empty.")
    best = max(headers, key=lambda name: (headers[name].known, grids[name].height))
    twins = [name for name, header in headers.items() if header.cells == headers[best].cells]
    if len(twins) > 1:
        raise InputError(
            f"{uri}: the sheets {', '.join(twins)} have the same columns. Keep one, or name it "
            "in notice.sheet or real.sheet."
        )
    return best, headers[best]


def _shown_numbers(
    content: bytes, uri: str, sheet: str, header: Header, column: str
) -> Iterator[tuple[int, str]]:
    """Codes held as numbers, with the zeros of their format. Only openpyxl reads formats."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions it leaves out
        book: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        book[sheet].reset_dimensions()
        rows = list(book[sheet].iter_rows(min_row=header.index + 1))
    wanted = header.cells[header.names.index(column)]
    place = [i for i, cell in enumerate(rows[0]) if str(cell.value).strip() == wanted][:1]
    for cell in (row[i] for row in rows[1:] for i in place if i < len(row)):
        if cell.value is None or cell.data_type not in "nd":
            continue
        if form := _ZEROS.fullmatch(cell.number_format):
            decimals = len(form["decimals"] or "")
            width = form["digits"].count("0") + decimals + bool(decimals)
            yield cell.row, f"{form['prefix'] or ''}{cell.value:0{width}.{decimals}f}"
        elif cell.is_date or cell.value % 1:
            raise InputError(
                f"{uri}, row {cell.row}: the spreadsheet turned the code in '{column}' into a "
                f"number or a date ({cell.value}), and 01.10 can no longer be told from 1.1. "
                "Format the column as text and enter the codes again."
            )
