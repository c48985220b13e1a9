"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from code2text.config import Config

ConfigArgument = Annotated[str, typer.Argument(metavar="CONFIG", help="YAML file, local or s3://.")]
ConfigOption = Annotated[
    str | None, typer.Option("--config", help="Take settings from this YAML file.")
]
StoreOption = Annotated[
    str | None, typer.Option("--store", help="Folder or s3:// prefix, in place of the config's.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a setting. May be repeated."),
]


def run_config(uri: str, store: str | None, overrides: Sequence[str] | None) -> "Config":
    """The config of a pipeline command."""
    from code2text.config import load_config
    from code2text.settings import resolve_path

    in_store = [f"store={resolve_path(store, str(Path.cwd()))}"] if store else []
    return load_config(uri, [*(overrides or ()), *in_store])


def file_config(uri: str | None, overrides: Sequence[str] | None) -> "Config":
    """The settings of a command on files, which takes the notice and real data as arguments."""
    from code2text.config import load_config

    return load_config(uri, overrides or (), {"notice": {"path": "-"}, "real": {"train": "-"}})
