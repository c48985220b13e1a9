"""`code2text align`: restyle, gate and select the drafts of any generator."""

from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


def command(
    notice: Annotated[str, typer.Option(help="The nomenclature's notice.")],
    real: Annotated[str, typer.Option(help="The real coded texts to resemble, and not to leak.")],
    drafts: Annotated[str, typer.Option(help="Codes and texts, from any generator.")],
    out: Annotated[str, typer.Option(help="Where to write the aligned corpus.")],
    distribution: Annotated[
        str | None,
        typer.Option(help="Texts per code: flat, real, or between (the default)."),
    ] = None,
    size: Annotated[
        int | None, typer.Option(help="Texts wanted. Default: as many as there are drafts.")
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Restyle drafts like the real texts, gate them, and keep the closest set. Needs no LLM."""
    from code2text.align.aligner import align
    from code2text.align.summary import describe
    from code2text.corpus.read import read_coded, read_drafts
    from code2text.gates.gate import build_file_gates
    from code2text.notice.read import read_notice
    from code2text.tables.write import check_output, write_table

    flags = {"distribution": distribution, "size": size}
    given = [f"align.{name}={value}" for name, value in flags.items() if value is not None]
    settings = file_config(config, [*(overrides or ()), *given])
    check_output(out, notice, real, drafts)
    nomenclature = read_notice(notice, settings.notice)
    sources = read_drafts(drafts, nomenclature)
    coded = read_coded(real, nomenclature, settings.real)
    gates = build_file_gates(
        nomenclature, coded, settings.gates, settings.cleaning, settings.language
    )
    aligned = align(coded.rows, sources, gates, settings.align, settings.cleaning)
    write_table(aligned.corpus, out)
    print("\n".join(describe(aligned.counts())))
