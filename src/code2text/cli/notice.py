"""`code2text notice`."""

from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The notice: Parquet, CSV or xlsx.")],
    out: Annotated[str | None, typer.Option(help="Write it: .parquet, .csv or .xlsx.")] = None,
    code: Annotated[str | None, typer.Option(help="Show what was read for this leaf.")] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Read and check a nomenclature's notice."""
    import polars as pl

    from code2text.errors import InputError
    from code2text.notice.read import read_notice
    from code2text.tables.write import check_output, write_table

    if out:
        check_output(out, file)
    notice = read_notice(file, file_config(config, overrides).notice)
    leaf = code and notice.resolve(pl.Series([code]))[0]
    if code and not leaf:
        raise InputError(f"--code {code} is not a leaf of {file}, such as {notice.leaves[0]}.")
    if out:
        write_table(notice.frame, out)
    typer.echo(notice.describe())
    if leaf:
        context = notice.context(leaf)
        typer.echo(f"\n{leaf} {context.title}\nIncludes:")
        for item in context.items:
            typer.echo("\n    * ".join([f"  - {item.text}", *item.examples]))
        typer.echo("\n  - ".join(["Excludes:", *context.excludes]))
        typer.echo(f"Excluded codes: {', '.join(context.excluded_codes) or 'none'}")
