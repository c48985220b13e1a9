import re
from typing import Annotated

import typer

from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(
    config: ConfigArgument,
    code: Annotated[str, typer.Option("--code", help="A leaf of the notice.")],
    retext: Annotated[bool, typer.Option("--retext", help="Show Code2ReText's dialogue.")] = False,
    store: StoreOption = None,
    overrides: SetOption = None,
) -> None:
    """Show a code's prompt, which holds real examples, and a few texts with their verdicts."""
    from code2text.pipeline.preview import preview_naive, preview_retext

    preview = preview_retext if retext else preview_naive
    for line in preview(run_config(config, store, overrides), code):
        # A real text could carry an escape sequence for the terminal.
        print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", line), flush=True)
