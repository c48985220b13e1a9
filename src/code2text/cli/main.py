"""The `code2text` program: its commands, logs and exit codes."""

import logging
import os
import signal
import sys
import threading
import traceback
from importlib import import_module
from types import FrameType

import typer

from code2text.errors import Code2TextError
from code2text.telemetry import switch_off_telemetry

_SECONDS_TO_STOP = 10
COMMANDS = {
    "Start": ("demo", "init", "check", "preview"),
    "Pipeline": ("run", "step", "status", "shards"),
    "Files": ("notice", "gate", "align", "train", "predict", "audit", "review"),
}

app = typer.Typer(
    help="Generate coded texts from a nomenclature's notice, gate them, and measure their use.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, which hold real text
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, names in COMMANDS.items():
    for name in names:
        app.command(name, rich_help_panel=panel)(import_module(f"code2text.cli.{name}").command)


def _terminate(number: int, _: FrameType | None) -> None:
    # Unwinding frees the shard's lease and removes partial files. But an exception at an
    # arbitrary point can leave a thread that never ends, hence the deadline.
    deadline = threading.Timer(_SECONDS_TO_STOP, os._exit, [128 + number])
    deadline.daemon = True
    deadline.start()
    raise SystemExit(128 + number)


def main() -> None:
    switch_off_telemetry()
    signal.signal(signal.SIGTERM, _terminate)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", level=logging.ERROR)
    logging.getLogger("code2text").setLevel(logging.INFO)
    try:
        app()
    except Code2TextError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except Exception as error:
        if os.environ.get("CODE2TEXT_DEBUG"):
            raise
        traceback.print_tb(error.__traceback__)
        print(
            f"error: unexpected {type(error).__name__}. Its message may quote real text, so it is "
            "hidden: set CODE2TEXT_DEBUG=1 to see it",
            file=sys.stderr,
        )
        sys.exit(1)
