"""`code2text review`."""

from typing import TYPE_CHECKING, Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config
from code2text.errors import InputError

if TYPE_CHECKING:
    from code2text.config import Config
    from code2text.notice.model import Notice


def command(
    notice: Annotated[str, typer.Option(help="The nomenclature's notice.")],
    sheets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SHEET]...", help="Filled sheets to read, one per reviewer."),
    ] = None,
    corpus: Annotated[str | None, typer.Option(help="Coded texts to draw a sheet from.")] = None,
    real: Annotated[
        str | None, typer.Option(help="Real training rows: they define the zones.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(help="The new sheet (.xlsx), or the statistics (.json).")
    ] = None,
    margin: Annotated[
        float, typer.Option(min=0.001, max=0.5, help="Margin wanted on label precision, at 95%.")
    ] = 0.03,
    expected: Annotated[
        float, typer.Option(min=0.01, max=0.99, help="Precision expected; 0.5 is the worst case.")
    ] = 0.9,
    seed: Annotated[int, typer.Option(min=0, help="Seed of the sample.")] = 0,
    disagreements: Annotated[
        str | None, typer.Option(help="Write the rows on which reviewers disagree.")
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Export a sample for people to check, or read their filled sheets back."""
    from code2text.corpus.read import read_coded
    from code2text.evaluation.zones import assign_zones
    from code2text.notice.read import read_notice
    from code2text.review.sheet import draw_sample, write_sheet
    from code2text.tables.write import check_output

    settings = file_config(config, overrides)
    if disagreements:
        check_output(disagreements, notice, real, *sheets or ())
    nomenclature = read_notice(notice, settings.notice)
    if sheets and not corpus:
        _read_back(sheets, nomenclature, settings, out, disagreements)
        return
    if sheets or not corpus or not out:
        raise InputError("give --corpus and --out to export a sheet, or filled sheets to read them")
    zones = None
    if real:
        codes = read_coded(real, nomenclature, settings.real).rows["code"]
        zones = assign_zones(codes, nomenclature.leaves, settings.evaluation)
    # real.columns names the columns of the real file, which a synthetic corpus does not have.
    layout = settings.real if corpus == real else settings.real.for_corpus()
    sample = draw_sample(
        read_coded(corpus, nomenclature, layout).rows, zones, margin, expected, seed
    )
    write_sheet(sample, nomenclature, out)
    sizes = ", ".join(
        f"{zone} {n:,}" for zone, n in sample["zone"].value_counts().sort("zone").rows()
    )
    typer.echo(f"{out}: {sample.height:,} rows ({sizes}) for ±{100 * margin:g} points")


def _read_back(
    sheets: list[str], notice: "Notice", settings: "Config", out: str | None, disputes: str | None
) -> None:
    from code2text import store
    from code2text.review.sheet import read_sheet
    from code2text.review.statistics import summarise
    from code2text.tables.write import write_table

    if len(set(sheets)) < len(sheets):
        raise InputError("a sheet is given twice: give one per reviewer")
    if out and not out.lower().endswith(".json"):
        raise InputError(f"{out}: the statistics' name must end in .json.")
    layout = settings.real.without_layout()
    review, disputed = summarise({uri: read_sheet(uri, notice, layout) for uri in sheets})
    if out:
        store.write_bytes(out, review.model_dump_json(indent=1).encode())
    if disputes:
        write_table(disputed, disputes)
    typer.echo("\n".join(review.lines()))
