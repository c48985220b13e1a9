"""What the gates throw away, and what a small call costs.

python benchmarks/gate_verdicts.py
"""

import time
from importlib.resources import files

import polars as pl
from scale_data import benchmark_folder

from code2text.corpus.read import read_coded, read_drafts
from code2text.gates.gate import build_gates
from code2text.gates.reasons import describe_reasons
from code2text.notice.read import read_notice


def show(label, notice, real, drafts):
    gates = build_gates(notice, real)
    gated = gates.apply(drafts)
    common = real["code"].value_counts().filter(pl.col("count") >= 10)["code"].implode()
    tail = ~pl.col("code").is_in(common)
    print(f"{label}: {gated.kept.height:,} of {drafts.height:,} kept", end="; ")
    print(f"tail: {gated.kept.filter(tail).height:,} of {drafts.filter(tail).height:,}")
    print("\n".join(describe_reasons(gated.reasons)))
    started = time.process_time()
    for start in range(200):
        gates.reasons(drafts.slice(start, 10))
    print(f"  a call on 10 drafts: {(time.process_time() - started) * 5:.1f} ms of CPU")


if __name__ == "__main__":
    folder = benchmark_folder()
    notice = read_notice(str(folder / "notice.parquet"))
    real = read_coded(str(folder / "train.parquet"), notice).rows
    drafts = read_drafts(str(folder / "drafts.parquet"), notice)
    show("benchmark", notice, real, drafts)
    show("700 of its real rows", notice, real.sample(700, seed=0), drafts)

    example = files("code2text") / "example"
    notice = read_notice(str(example / "notice.csv"))
    rows = read_coded(str(example / "libelles.csv"), notice).rows
    rows = rows.unique("text", maintain_order=True).sample(fraction=1, shuffle=True, seed=0)
    show("example, held-out rows as drafts", notice, rows[:400], rows[400:])
