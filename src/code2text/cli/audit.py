"""`code2text audit`."""

from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


def command(
    notice: Annotated[str, typer.Option(help="The nomenclature's notice.")],
    real: Annotated[str, typer.Option(help="Real coded texts: the training set.")],
    val: Annotated[str | None, typer.Option(help="Validation rows.")] = None,
    test: Annotated[str | None, typer.Option(help="Test rows.")] = None,
    out: Annotated[
        str | None, typer.Option(help="Folder for audit.json and the rows at fault.")
    ] = None,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Audit real data: long tail, cut texts, duplicates, overlap, doubtful labels, test size."""
    from code2text import store
    from code2text.corpus.read import read_coded
    from code2text.notice.read import read_notice
    from code2text.tables.write import check_output

    settings = file_config(config, overrides)
    for name in ("codes", "conflicts", "doubtful_labels", "contested_labels") if out else ():
        check_output(store.join(str(out), f"{name}.parquet"), notice, real, val, test)
    nomenclature = read_notice(notice, settings.notice)
    splits = {}
    for name, uri in {"train": real, "val": val, "test": test}.items():
        if uri:
            coded = read_coded(uri, nomenclature, settings.real)
            splits[name] = coded.rows.with_columns(row=coded.row_numbers)

    # Only now: a wrong file is refused without the seconds that PyTorch takes to load.
    from code2text.audit.findings import findings
    from code2text.audit.run import audit

    audited = audit(nomenclature, splits, settings.audit, settings.evaluation, settings.train)
    typer.echo("\n".join(findings(audited.summary)))
    if out:
        store.make_private(out)
        for name in ("doubtful_labels", "contested_labels"):  # a small file gives neither
            store.remove(store.join(out, f"{name}.parquet"))
        store.write_files(out, audited.to_files())
        typer.echo(f"Details are in {out}; its Parquet files hold real text.")
