from typing import Annotated

import typer

from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(
    config: ConfigArgument,
    store: StoreOption = None,
    until: Annotated[
        str | None, typer.Option(metavar="STEP", help="Run only this step and what it needs.")
    ] = None,
    overrides: SetOption = None,
) -> None:
    """Run or resume the pipeline on this machine."""
    from code2text.pipeline.runner import closing_summary, run_pipeline

    results = run_pipeline(run_config(config, store, overrides), until)
    print("\n".join(closing_summary(results)))
