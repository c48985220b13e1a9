"""The `code2text` program, run as a user runs it."""

import subprocess
import sys
from importlib.resources import files
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("code2text"))
EXAMPLE = Path(str(files("code2text") / "example"))


def code2text(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
