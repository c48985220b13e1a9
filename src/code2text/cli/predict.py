"""`code2text predict`: code a file of texts, a batch at a time."""

import gc
from collections.abc import Iterator
from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


def command(
    model: Annotated[str, typer.Argument(metavar="DIR", help="A trained model's folder.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="Parquet, CSV or xlsx.")],
    out: Annotated[str, typer.Option(help="Where to write the rows and their codes.")],
    top: Annotated[int, typer.Option(min=1, max=100, help="Codes to give for each text.")] = 3,
    column: Annotated[
        str | None, typer.Option(help="The column of texts, if its name does not tell.")
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Add the likeliest codes and their confidence to each row of a file."""
    # Collecting garbage among torch's objects, as they load and at exit, takes most of a second.
    gc.disable()
    import polars as pl

    from code2text.classifier.predictions import add_predictions
    from code2text.classifier.saved import load_classifier
    from code2text.corpus.read import find_text_column
    from code2text.errors import InputError
    from code2text.progress import Progress
    from code2text.tables.columns import TEXT_NAMES, Column, match_columns
    from code2text.tables.read import read_batches
    from code2text.tables.write import check_output, write_batches

    gc.freeze()
    gc.enable()
    settings = file_config(config, overrides).real
    check_output(out, file)
    classifier = load_classifier(model)
    given = column or settings.columns.text
    expected = [Column("text", TEXT_NAMES, given)]
    empty = 0

    def text_column(batch: pl.DataFrame) -> str:
        name = find_text_column(batch, file, given)
        if match_columns([name], expected, file):
            return name
        if " " in name.strip():  # a first text taken for a header would be left uncoded
            raise InputError(
                f"{file}: the first row reads like a text, not a header. Add a header that names "
                "the column 'text', or give its name with --column."
            )
        place = batch.columns.index(name) + 1
        print(f"{file}: no column is named 'text'; coding column {place}, the only one with words")
        return name

    def coded() -> Iterator[pl.DataFrame]:
        nonlocal empty
        name = None
        with Progress("rows") as progress:
            for batch in read_batches(file, settings, expected):
                name = name or text_column(batch)
                answered = add_predictions(classifier, batch, name, top)
                empty += answered["predicted_code"].null_count()
                progress.advance(batch.height)
                yield answered

    rows = write_batches(coded(), out)
    print(f"{out}: {rows:,} rows" + f", of which {empty:,} have no text and no code" * bool(empty))
