"""Requests per second against a server with 256 slots and 50 ms per answer, beside the peers.

    python benchmarks/generation.py PEERS_FOLDER [--widths 64 256 512] [--requests 2000]

The peers are installed under PEERS_FOLDER, one environment each, unless they are there already.
They get the prompts of our own first round, ready rendered.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from generation_setup import SLOTS, run_side_by_side, server_stats, test_server, write_config

from code2text.config import load_config
from code2text.generation.drafter import call_sizes
from code2text.llm.client import run_with_llm
from code2text.pipeline.runner import run_pipeline
from code2text.pipeline.steps.generate import load_drafter
from code2text.pipeline.steps.plan import read_quotas

PEERS = {
    "curator": "bespokelabs-curator==0.1.31",
    "data_designer": "data-designer==0.9.7",
    "distilabel": "distilabel[openai]==1.5.3 requests",
}
QUIET = {
    "TELEMETRY_ENABLED": "false",
    "NEMO_TELEMETRY_ENABLED": "false",
    "CURATOR_VIEWER": "0",
    "CURATOR_DISABLE_RICH_DISPLAY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
}


def install(peers):
    for name, requirement in PEERS.items():
        if not (peers / name).exists():
            subprocess.run([sys.executable, "-m", "venv", peers / name], check=True)
            pip = peers / name / "bin/pip"
            subprocess.run([pip, "install", "-q", *requirement.split()], check=True)


def run_peer(peers, name, prompts, url, width):
    # Two peers count tokens with a table that they would download; one of them ships a copy.
    tables = next(peers.glob("curator/lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
    script = Path(__file__).with_name("generation_peers.py")
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w+") as log:
        done = subprocess.run(
            [peers / name / "bin/python", script, name, prompts, url, str(width), home],
            env={"PATH": os.environ["PATH"], "HOME": home, "TIKTOKEN_CACHE_DIR": tables, **QUIET},
            cwd=home,
            stdout=log,
            stderr=log,
            timeout=120,
        )
        if done.returncode:
            log.seek(0)
            sys.exit(f"{name} failed:\n{log.read()[-3000:]}")


def report(label, url):
    stats = server_stats(url)
    rate = stats["answers"] / stats["seconds"]
    print(f"{label:<42} {stats['answers']:>6} requests {rate:>7.0f} per second", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("peers", type=Path)
    parser.add_argument("--only", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument(
        "--widths", nargs="+", type=int, default=[64, SLOTS, 2 * SLOTS], help="in flight"
    )
    parser.add_argument("--requests", type=int, default=2000, help="sent through each peer")
    options = parser.parse_args()
    install(peers := options.peers.resolve())
    with tempfile.TemporaryDirectory() as folder, test_server(delay=0.05) as url:
        config = load_config(path := write_config(folder, url))
        drafter = load_drafter(config)
        requests = [
            drafter.request(quota, number, count)
            for quota in read_quotas(run_pipeline(config, until="plan"))
            for number, count in enumerate(call_sizes(quota.texts, 10))
        ][: options.requests]
        prompts = Path(folder, "prompts.json")
        prompts.write_text(
            json.dumps([{m["role"]: m["content"] for m in r.messages} for r in requests])
        )

        run_with_llm(config.llm, lambda llm: llm.ask_all(requests, "calls"), f"{folder}/journal")
        report("code2text: client and journal", url)
        for shards in (1, 2):
            run_side_by_side("generate", path, [f"--store={folder}/{shards}"], shards)
            report(f"code2text: step with gates, {shards} shard(s)", url)
        for name in options.only:
            for width in options.widths:
                run_peer(peers, name, prompts, url, width)
                report(f"{name}, {width} in flight", url)


if __name__ == "__main__":
    main()
