"""The sheet that a reviewer fills: drawing its sample, writing it, and reading it back."""

from math import ceil

import polars as pl

from code2text import store
from code2text.audit.margins import rows_needed
from code2text.errors import InputError
from code2text.evaluation.zones import ZONES
from code2text.hashing import digest
from code2text.notice.model import Notice
from code2text.tables.columns import Column, match_columns
from code2text.tables.layout import ROW
from code2text.tables.read import read_table
from code2text.tables.settings import TableSettings
from code2text.tables.workbook import MAX_CELL_CHARACTERS, write_xlsx
from code2text.text import fold

MIN_ZONE_ROWS = 30
VERDICTS = {
    "right": ("right", "yes", "y", "ok", "correct", "true", "1"),
    "wrong": ("wrong", "no", "n", "incorrect", "false", "0"),
    "unsure": ("unsure",),
}
_WIDTHS = {
    **{"text": 45, "code": 10, "title": 35, "verdict": 10, "right_code": 11, "comment": 20},
    **{"includes": 90, "excludes": 70, "zone": 7, "zone_rows": 10, "id": 15},
}
_READ_BACK = ("id", "zone", "zone_rows", "code", "text", "verdict", "right_code")


def draw_sample(
    corpus: pl.DataFrame, zones: pl.DataFrame | None, margin: float, expected: float, seed: int
) -> pl.DataFrame:
    """Enough rows for ±margin at the expected precision, and at least 30 of each zone.

    `zones` has `code, zone`. Each row carries its zone's size, which weights the result.
    """
    rows = corpus.select("code", "text").with_row_index("position")
    if zones is None:
        rows = rows.with_columns(zone=pl.lit("all"))
    else:
        rows = rows.join(zones.select("code", "zone"), on="code", maintain_order="left")
    rate = rows_needed(expected, margin, rows.height) / rows.height
    parts = []
    for zone in rows.sort("zone", "position").partition_by("zone"):
        size = min(zone.height, max(MIN_ZONE_ROWS, ceil(rate * zone.height - 1e-9)))
        parts.append(zone.sample(size, seed=seed).with_columns(zone_rows=zone.height))
    # Shuffled, so that a sheet left half done is still a random sample.
    sample = pl.concat(parts).sample(fraction=1, shuffle=True, seed=seed)
    # The letter keeps a spreadsheet from reading an id such as 12e345 as a number.
    ids = [f"r{digest(*row)[:12]}" for row in sample.select("position", "code", "text").rows()]
    return sample.drop("position").with_columns(id=pl.Series(ids))


def write_sheet(sample: pl.DataFrame, notice: Notice, uri: str) -> None:
    if not uri.lower().endswith(".xlsx"):
        raise InputError(f"{uri}: a review sheet's name must end in .xlsx.")
    if store.exists(uri):
        raise InputError(f"{uri} exists, and may hold a reviewer's work. Name another file.")
    includes = pl.concat_str("includes", "includes_also", separator="\n", ignore_nulls=True)
    notes = notice.frame.with_columns(includes=includes).select(
        "code", pl.col("title", "includes", "excludes").str.head(MAX_CELL_CHARACTERS)
    )
    blank = {name: pl.lit(None, pl.String) for name in ("verdict", "right_code", "comment")}
    sheet = sample.join(notes, on="code", maintain_order="left").with_columns(**blank)
    with store.open_write(uri) as file:
        choices = {"verdict": list(VERDICTS)}
        write_xlsx(sheet.select(list(_WIDTHS)), file, uri, widths=_WIDTHS, choices=choices)


def read_sheet(uri: str, notice: Notice, settings: TableSettings | None = None) -> pl.DataFrame:
    """`id, zone, zone_rows, code, text, verdict, right_code`; the verdict is null if left blank."""
    columns = [Column(name, (name.replace("_", ""),)) for name in _READ_BACK]
    table = read_table(uri, settings, columns, numbered=True)
    found = match_columns(table.columns, columns, uri)
    if lacking := [name for name in _READ_BACK if name not in found]:
        raise InputError(
            f"{uri}: no column {', '.join(lacking)}. A review sheet must keep the columns that "
            "`code2text review --corpus` wrote."
        )
    cells = {role: pl.col(name).cast(pl.String).str.strip_chars() for role, name in found.items()}
    sheet = table.select(ROW, **{role: cell.replace("", None) for role, cell in cells.items()})
    meanings = {word: verdict for verdict, said in VERDICTS.items() for word in said}
    verdict, right_code = pl.col("verdict"), pl.col("right_code")
    sheet = sheet.with_columns(
        fold(pl.col("id", "zone")),
        pl.col("zone_rows").str.replace_all(r"[.,]0$|[\s.,']", "").cast(pl.Int64, strict=False),
        code=notice.resolve(sheet["code"]),
        right_code=notice.resolve(sheet["right_code"]),
        verdict=fold(verdict).replace_strict(meanings, default=None, return_dtype=pl.String),
        has_verdict=verdict.is_not_null(),
        has_code=right_code.is_not_null(),
    )
    recoded = right_code != pl.col("code")
    for fault, problem in (
        (
            pl.any_horizontal(pl.col("id", "zone", "zone_rows").is_null()),
            "id, zone or zone_rows is lost",
        ),
        (~pl.col("zone").is_in(["all", *ZONES]) | (pl.col("zone_rows") < 1), "its zone was edited"),
        (~pl.col("id").is_first_distinct(), "it repeats an earlier row"),
        (pl.col("code").is_null(), "its code is not a leaf of this notice"),
        (pl.col("has_verdict") & verdict.is_null(), "the verdict is not right, wrong or unsure"),
        (pl.col("has_code") & right_code.is_null(), "right_code is not a leaf of the notice"),
        ((verdict == "right") & recoded, "the verdict is right, but right_code is another code"),
        ((verdict == "wrong") & ~recoded, "the verdict is wrong, but right_code is the same code"),
    ):
        if (faulty := sheet.filter(fault)).height:
            raise InputError(f"{uri}, row {faulty[ROW][0]}: {problem}. Correct that row.")
    implied = pl.when(recoded).then(pl.lit("wrong")).when(~recoded).then(pl.lit("right"))
    return sheet.with_columns(verdict.fill_null(implied)).select(_READ_BACK)
