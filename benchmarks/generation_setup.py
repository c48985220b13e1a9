"""What the generation benchmarks share: the test server, and a config on the benchmark's data."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

SLOTS = 256
ROOT = Path(__file__).parents[1]


@contextmanager
def test_server(delay):
    """Its base URL. It runs in a process of its own, on loopback."""
    script = ROOT / "tests/support/llm_server.py"
    command = [sys.executable, script, "--port=0", f"--delay={delay}", f"--slots={SLOTS}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def server_stats(url):
    """From the first request to the last answer since the previous look: start-up is left out."""
    with urlopen(url.removesuffix("/v1") + "/stats") as response:
        return json.load(response)


def write_config(folder, url):
    data = Path(os.environ["CODE2TEXT_DATA"]).resolve() / "bodacc-naf2025"
    config = {
        "store": str(Path(folder, "store")),
        "language": "fr",
        "notice": {"path": str(data / "notice.parquet")},
        "real": {split: str(data / f"{split}.parquet") for split in ("train", "val", "test")},
        "llm": {"url": url, "model": "test", "allow_real_text": True, "concurrency": SLOTS},
    }
    path = Path(folder, "config.yaml")
    path.write_text(json.dumps(config))
    return str(path)


def code2text(*arguments):
    program = Path(sys.executable).with_name("code2text")
    subprocess.run([program, *arguments], check=True, stdout=subprocess.DEVNULL)


def run_side_by_side(step, config, settings, shards):
    """The shards share the server's slots, as pods do."""
    section = "generation" if step == "generate" else step
    settings = [*settings, f"--set={section}.shards={shards}"]
    settings.append(f"--set=llm.concurrency={SLOTS // shards}")
    for before in ("plan", "labelguard" if step == "retext" else "gate-index"):
        code2text("run", config, "--until", before, *settings)
    with ThreadPoolExecutor(shards) as pool:
        commands = [("step", step, config, f"--shard={n}", *settings) for n in range(shards)]
        list(pool.map(lambda command: code2text(*command), commands))
