from typing import Annotated

import typer

from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(
    config: ConfigArgument,
    store: StoreOption = None,
    overrides: SetOption = None,
    out: Annotated[str | None, typer.Option(help="Also write the JSON to this file.")] = None,
) -> None:
    """Print each step's number of shards as JSON, 0 when it is off: a scheduler's fan-out."""
    import json

    from code2text.pipeline.declaration import PIPELINE
    from code2text.store import write_bytes

    settings = run_config(config, store, overrides)
    widths = json.dumps({name: step.width(settings) for name, step in PIPELINE.items()})
    print(widths)
    if out:
        write_bytes(out, widths.encode())
