"""What the classifier benchmarks share: the data, and ways to call code2text or a peer."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from code2text.corpus.read import read_coded
from code2text.notice.read import read_notice

DATA = Path(os.environ["CODE2TEXT_DATA"], "bodacc-naf2025")
INPUTS = ("--notice", DATA / "notice.parquet", "--real", DATA / "train.parquet")


def load():
    """The notice, and the real rows by split."""
    notice = read_notice(str(DATA / "notice.parquet"))
    names = ("train", "val", "test")
    return notice, {name: read_coded(str(DATA / f"{name}.parquet"), notice).rows for name in names}


def run_code2text(*arguments):
    """Wall seconds, processor seconds and peak gigabytes of one command, start-up included."""
    command = [Path(sys.executable).with_name("code2text"), *map(str, arguments)]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--set", "language=fr"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"code2text {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def gated_drafts(work):
    """The file of the drafts that pass the gates, made once in `work`."""
    gated = work / "gated.parquet"
    if not gated.exists():
        run_code2text("gate", *INPUTS, "--drafts", DATA / "drafts.parquet", "--out", gated)
    return gated


def run_peer(python, folder, job, **arguments):
    """A job of classifier_peers.py, with `folder` as its working directory."""
    script = Path(__file__).resolve().with_name("classifier_peers.py")
    command = [Path(python).absolute(), script, job, json.dumps(arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])
