from typing import Annotated

import typer

from code2text.cli import run
from code2text.cli.options import SetOption


def command(
    store: Annotated[str, typer.Option(help="Folder for the results.")] = "code2text-demo",
    overrides: SetOption = None,
) -> None:
    """Run the whole pipeline on the bundled example: no service, key or GPU."""
    from importlib.resources import files

    run.command(str(files("code2text") / "example" / "config.yaml"), store, None, overrides)
