"""datasketch's side of copy_gate.py. It runs in an environment of its own.

    python copy_gate_peer.py REAL.txt DRAFTS.txt OUT.json PERMUTATIONS THRESHOLD SHINGLE

Tuned for speed: the bulk generator, CRC-32 in place of SHA-1, one process a core, and the LSH
table on the smaller side (the drafts). RapidFuzz confirms its candidates.
"""

import json
import os
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from datasketch import MinHash, MinHashLSH
from rapidfuzz import fuzz, process

REAL, DRAFTS, OUT = map(Path, sys.argv[1:4])
PERMUTATIONS, THRESHOLD, SHINGLE = int(sys.argv[4]), float(sys.argv[5]), int(sys.argv[6])
WORKERS = os.cpu_count()


def minhashes(texts):
    shingles = (
        [text[i : i + SHINGLE] for i in range(max(1, len(text) - SHINGLE + 1))]
        for text in map(str.encode, texts)
    )
    return MinHash.generator(shingles, num_perm=PERMUTATIONS, hashfunc=zlib.crc32)


def search(worker):
    real = REAL.read_text(encoding="utf-8").split("\n")[worker::WORKERS]
    drafts = DRAFTS.read_text(encoding="utf-8").split("\n")
    table = MinHashLSH(threshold=THRESHOLD, num_perm=PERMUTATIONS)
    for row, minhash in enumerate(minhashes(drafts)):
        table.insert(row, minhash, check_duplication=False)
    found = set()
    for text, minhash in zip(real, minhashes(real), strict=True):
        if candidates := {row: drafts[row] for row in table.query(minhash) if row not in found}:
            matches = process.extract_iter(text, candidates, scorer=fuzz.ratio, score_cutoff=90)
            found.update(row for *_, row in matches)
    return found


if __name__ == "__main__":
    with ProcessPoolExecutor(WORKERS) as pool:
        OUT.write_text(json.dumps(sorted(set().union(*pool.map(search, range(WORKERS))))))
