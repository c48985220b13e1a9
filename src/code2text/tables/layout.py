"""Where the table is in a grid of cells: under a title, among empty rows and columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from code2text.tables.columns import words

ROW = "__row__"  # the row number that the user's editor shows
HEAD_ROWS = 50
UNNAMED = "column_"


@dataclass(frozen=True)
class Header:
    index: int
    cells: list[str]
    known: int  # how many of its names the reader expects

    @property
    def names(self) -> list[str]:
        seen: Counter[str] = Counter()
        names = []
        for position, cell in enumerate(self.cells, 1):
            name = cell or f"{UNNAMED}{position}"
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
        return names


def find_header(head: Sequence[Sequence[str | None]], known: set[str]) -> Header | None:
    """The row with the most expected names or, failing that, the first that is nearly full."""
    rows = [[(cell or "").strip() for cell in row] for row in head]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        return None
    short = list({cell for row in rows for cell in row if len(cell) < 60})
    expected = {c for c, said in zip(short, words(short), strict=True) if "".join(said) in known}
    counts = [len(expected.intersection(row)) for row in rows]
    if any(counts):
        index = max(range(len(rows)), key=lambda i: (counts[i], filled[i]))
    else:
        enough = min(max(filled), max(2, max(filled) - 1))
        index = next(i for i, count in enumerate(filled) if count >= enough)
    return Header(index, rows[index], counts[index])


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(pl.any_horizontal(pl.exclude(ROW).str.strip_chars() != ""))


def without_empty_margins(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the columns that have neither a name nor a value."""
    unnamed = (column for column in frame if column.name.startswith(UNNAMED))
    return frame.drop(column.name for column in unnamed if column.null_count() == len(column))
