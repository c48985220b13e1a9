"""CPU time and memory of all the metrics, up to Insee's size. The classifier costs nothing here."""

import time
import tracemalloc

import numpy as np
import polars as pl
from scale_data import benchmark_folder, real_rows

from code2text.evaluation.metrics import evaluate
from code2text.notice.read import read_notice


def main():
    notice = read_notice(str(benchmark_folder() / "notice.parquet"))
    made_up = np.random.default_rng(0).dirichlet(np.ones(len(notice.leaves)), 10_000)
    made_up = made_up.astype(np.float32)

    def coded(size, split):
        rows = real_rows(size, split)
        return pl.DataFrame({"code": notice.resolve(rows["nace2025"]), "text": rows["libelle"]})

    print("| Test rows | Training rows | CPU seconds | Peak of arrays | All the probabilities |")
    print("|---|---|---|---|---|")
    for size in (50_000, 500_000):
        train, test = coded(3 * size, "train"), coded(size, "test")
        tracemalloc.start()
        started = time.process_time()
        evaluate(lambda texts: made_up[: len(texts)], notice.leaves, test, train, notice)
        seconds, (_, peak) = time.process_time() - started, tracemalloc.get_traced_memory()
        tracemalloc.stop()
        memory = f"{peak / 1e6:.0f} MB | {size * len(notice.leaves) * 4 / 1e6:,.0f} MB"
        print(f"| {size:,} | {3 * size:,} | {seconds:.1f} | {memory} |")


if __name__ == "__main__":
    main()
