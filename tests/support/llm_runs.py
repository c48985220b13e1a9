"""Pipeline runs on the bundled example, against the scripted LLM."""

import json
import subprocess
import threading

from tests.support.gating import example_rows, real_files
from tests.support.llm_server import HANG, serve
from tests.support.program import EXAMPLE, PROGRAM

IN_FLIGHT = 4


def write_config(folder, train=None, **sections):
    """The URL of the LLM is given later, with `--set`."""
    config = {
        "store": str(folder / "store"),
        "notice": {"path": str(EXAMPLE / "notice.csv")},
        "real": real_files(folder, example_rows() if train is None else train),
        "llm": {"model": "test", "allow_real_text": True, "concurrency": IN_FLIGHT},
        "generation": {"calls_per_chunk": 2},
        "audit": {"enabled": False},
        "train": {"enabled": False},
    }
    path = folder / "config.yaml"
    path.write_text(json.dumps(config | sections))
    return str(path)


def bodies(calls):
    return sorted(json.dumps(call.body, sort_keys=True) for call in calls)


def run_until_signal(reply, answers, signal, *arguments):
    """Signal the program once it has had `answers` answers and every slot waits for another.

    Returns the calls that were answered and the exit code.
    """
    stuck = threading.Event()

    def stalling(call):
        if call.number == answers + IN_FLIGHT - 1:
            stuck.set()
        return reply(call) if call.number < answers else HANG

    with serve(stalling) as server:
        command = [PROGRAM, *arguments, "--set", f"llm.url={server.url}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            while not stuck.wait(0.1):
                assert process.poll() is None, process.stderr.read()
            process.send_signal(signal)
            process.communicate()
    return server.calls[:answers], process.returncode
