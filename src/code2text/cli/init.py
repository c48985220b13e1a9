from typing import Annotated

import typer


def command(
    path: Annotated[str, typer.Argument(help="The file to write.")] = "code2text.yaml",
) -> None:
    """Write a commented starter config."""
    from importlib.resources import files

    from code2text import store
    from code2text.errors import InputError

    if store.exists(path):
        raise InputError(f"{path} exists: remove it, or give another name")
    store.write_bytes(path, (files("code2text") / "starter.yaml").read_bytes())
    print(f"Wrote {path}. Name your notice and real data in it, then: code2text check {path}")
