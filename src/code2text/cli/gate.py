"""`code2text gate`: keep the drafts of any generator that pass the gates."""

from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


def command(
    notice: Annotated[str, typer.Option(help="The nomenclature's notice.")],
    real: Annotated[str, typer.Option(help="The real coded texts, which must not leak.")],
    drafts: Annotated[str, typer.Option(help="Codes and texts, from any generator.")],
    out: Annotated[str, typer.Option(help="Where to write the kept drafts.")],
    rejected: Annotated[
        str | None,
        typer.Option(help="Also write the others here, with their reason. They are confidential."),
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Keep the drafts that pass the gates."""
    from code2text.corpus.read import read_coded, read_drafts
    from code2text.gates.gate import build_file_gates
    from code2text.gates.reasons import describe_reasons
    from code2text.notice.read import read_notice
    from code2text.tables.write import check_output, write_table

    settings = file_config(config, overrides)
    check_output(out, notice, real, drafts)
    if rejected:
        check_output(rejected, notice, real, drafts, out)
    nomenclature = read_notice(notice, settings.notice)
    candidates = read_drafts(drafts, nomenclature)
    coded = read_coded(real, nomenclature, settings.real)
    gates = build_file_gates(
        nomenclature, coded, settings.gates, settings.cleaning, settings.language
    )
    gated = gates.apply(candidates)
    write_table(gated.kept, out)
    if rejected:
        write_table(gated.rejected, rejected)
    total, kept = candidates.height, gated.kept.height
    print(f"{total:,} drafts = {kept:,} kept + {gated.rejected.height:,} rejected")
    for line in describe_reasons(gated.reasons):
        print(line)
