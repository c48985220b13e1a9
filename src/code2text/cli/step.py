from typing import Annotated

import typer

from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(
    name: Annotated[str, typer.Argument(help="A step, as `status` lists them.")],
    config: ConfigArgument,
    shard: Annotated[int | None, typer.Option(help="From 0. Default: every shard.")] = None,
    store: StoreOption = None,
    overrides: SetOption = None,
) -> None:
    """Run one step: what a container does."""
    from code2text.pipeline.declaration import PIPELINE, find_step
    from code2text.pipeline.ledger import Ledger
    from code2text.pipeline.runner import run_step

    run_step(Ledger(run_config(config, store, overrides), PIPELINE), find_step(name), shard)
