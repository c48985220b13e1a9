"""The copy gate against datasketch's MinHash LSH, and against brute force on a sample.

    python benchmarks/copy_gate.py [--real 1500000] [--drafts 100000] [--no-peer]

Both sides get the same folded texts in a fresh process, and are timed from its start to their
answer: imports, compilation and indexing included. The peer is installed in a temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from scale_data import benchmark_folder, draft_rows, real_rows

PEER = "datasketch==2.0.0"
# Permutations, Jaccard threshold, shingle length: the best recall tried, then the best speed.
PEER_SETTINGS = (("128", "0.5", "3"), ("16", "0.6", "4"))
SAMPLE = 1_000
OURS = """
import json, sys
from pathlib import Path
import polars as pl
from code2text.gates.copies import CopyIndex
real, drafts = (pl.Series(Path(p).read_text(encoding="utf-8").split("\\n")) for p in sys.argv[1:3])
found = CopyIndex.build(real).near(drafts, 0.9)
Path(sys.argv[3]).write_text(json.dumps(found.nonzero()[0].tolist()))
"""


def measure(label, *command):
    """Peak memory is that of the largest process."""
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{label} failed")
    cpu, gigabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {gigabytes:.2f} GB", flush=True)
    return seconds


def write_inputs(folder, real_size, drafts_size):
    from code2text.text import fold

    real, drafts = real_rows(real_size), draft_rows(drafts_size)
    real.write_parquet(folder / "real.parquet")
    drafts.write_parquet(folder / "drafts.parquet")
    texts = {
        "real": real.select(fold(pl.col("libelle")).unique(maintain_order=True)),
        "drafts": drafts.select(fold(pl.col("label"))),
        # The worst case: drafts as long as real texts, and in the same boilerplate.
        "real-like": real_rows(drafts_size, "test").select(fold(pl.col("libelle"))),
    }
    for name, frame in texts.items():
        (folder / f"{name}.txt").write_text("\n".join(frame.to_series()), encoding="utf-8")


def brute_force(folder, name, found):
    from rapidfuzz import fuzz, process

    real, drafts = (
        (folder / f"{part}.txt").read_text(encoding="utf-8").split("\n") for part in ("real", name)
    )
    rows = np.random.default_rng(0).permutation(len(drafts))[:SAMPLE]
    matches = process.Matcher(real, fuzz.ratio).within(
        [drafts[row] for row in rows], score_cutoff=90 - 1e-6, workers=-1
    )
    copies = set(rows[np.diff(matches.indptr) > 0].tolist())
    print(
        f"brute force, {len(rows):,} of the {name}: {len(copies)} copies; the gate misses "
        f"{len(copies - found)} and adds {len(found.intersection(rows.tolist()) - copies)}"
    )


def run_peer(folder, our_seconds, ours):
    python, out = folder / "peer" / "bin" / "python", folder / "found.json"
    subprocess.run([sys.executable, "-m", "venv", folder / "peer"], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", PEER, "rapidfuzz"], check=True)
    script = Path(__file__).with_name("copy_gate_peer.py")
    for settings in PEER_SETTINGS:
        files = (folder / "real.txt", folder / "drafts.txt", out)
        seconds = measure(f"{PEER} {' '.join(settings)}", python, script, *files, *settings)
        theirs = set(json.loads(out.read_text()))
        print(
            f"  {seconds / our_seconds:.1f} times as long; it misses {len(ours - theirs):,} "
            f"copies, and finds {len(theirs - ours)} that the gate misses"
        )


def main():
    parser = argparse.ArgumentParser(description="Time the copy gate.")
    parser.add_argument("--real", type=int, default=1_500_000)
    parser.add_argument("--drafts", type=int, default=100_000)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # In another process: a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            pool.submit(write_inputs, folder, options.real, options.drafts).result()
        real, out = folder / "real.txt", folder / "found.json"
        found, seconds = {}, {}
        for name in ("drafts", "real-like"):
            command = (sys.executable, "-c", OURS, real, folder / f"{name}.txt", out)
            seconds[name] = measure(f"copy gate, {name}", *command)
            found[name] = set(json.loads(out.read_text()))
            print(f"  {len(found[name]):,} copies")
        measure(
            "code2text gate, every gate",
            *(Path(sys.executable).with_name("code2text"), "gate"),
            *("--notice", benchmark_folder() / "notice.parquet", "--out", folder / "kept.parquet"),
            *("--real", folder / "real.parquet", "--drafts", folder / "drafts.parquet"),
        )
        if not options.no_peer:
            run_peer(folder, seconds["drafts"], found["drafts"])
        for name, rows in found.items():
            brute_force(folder, name, rows)


if __name__ == "__main__":
    main()
