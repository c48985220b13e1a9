"""A data set of Insee's size, made by recombining the benchmark's texts.

    python benchmarks/scale_data.py FOLDER [--real 1500000] [--drafts 100000]

writes train, val, test, drafts and notice .parquet with the benchmark's columns. It is for
timing only: the texts have realistic lengths, words and code frequencies, but little sense.
"""

import argparse
import os
import shutil
from pathlib import Path

import numpy as np
import polars as pl

CUT = 140


def benchmark_folder() -> Path:
    return Path(os.environ["CODE2TEXT_DATA"]) / "bodacc-naf2025"


def recombine(rows: pl.DataFrame, text: str, code: str, size: int, seed: int) -> pl.DataFrame:
    """`size` rows: the given ones, then copies with a run of words taken from another text.

    The run replaces as many words, so lengths keep their distribution. Its donor is any text,
    since a rare code has too few of its own to make new ones from.
    """
    extra = size - rows.height
    if extra <= 0:
        return rows.select(text, code).sample(size, seed=seed)
    rng = np.random.default_rng(seed)
    words = rows[text].str.split(" ")
    counts = words.list.len().to_numpy().astype(np.int64)
    parts = [rows.select(text, code)]
    for done in range(0, extra, 100_000):
        base, donor = rng.integers(rows.height, size=(2, min(100_000, extra - done)))
        run = np.maximum(1, np.minimum(counts[base] // 2, counts[donor]))
        frame = pl.DataFrame(
            {
                "base": words.gather(base),
                "donor": words.gather(donor),
                code: rows[code].gather(base),
                "run": run,
                "at": rng.integers(1, np.maximum(1, counts[base] - run) + 1),
                "source": rng.integers(counts[donor] - run + 1),
            }
        )
        mixed = pl.concat_list(
            pl.col("base").list.head("at"),
            pl.col("donor").list.slice("source", "run"),
            pl.col("base").list.slice(pl.col("at") + pl.col("run")),
        )
        parts.append(frame.select(mixed.list.join(" ").str.head(CUT).alias(text), code))
    return pl.concat(parts).sample(fraction=1, shuffle=True, seed=seed)


def real_rows(size: int = 1_500_000, split: str = "train", seed: int = 0) -> pl.DataFrame:
    """Columns `libelle` and `nace2025` (undotted)."""
    rows = pl.read_parquet(benchmark_folder() / f"{split}.parquet")
    return recombine(rows, "libelle", "nace2025", size, seed)


def draft_rows(size: int = 100_000, seed: int = 0) -> pl.DataFrame:
    """Columns `label` and `code` (dotted)."""
    rows = pl.read_parquet(benchmark_folder() / "drafts.parquet")
    return recombine(rows, "label", "code", size, seed)


def write_scale_data(folder: Path, real: int = 1_500_000, drafts: int = 100_000) -> Path:
    """Validation and test keep Insee's proportions: 400,000 and 500,000 rows for 1.5M."""
    folder.mkdir(parents=True, exist_ok=True)
    for split, size in {"train": real, "val": real * 4 // 15, "test": real // 3}.items():
        real_rows(size, split).write_parquet(folder / f"{split}.parquet")
    draft_rows(drafts).write_parquet(folder / "drafts.parquet")
    shutil.copyfile(benchmark_folder() / "notice.parquet", folder / "notice.parquet")
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a data set of Insee's size.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--real", type=int, default=1_500_000)
    parser.add_argument("--drafts", type=int, default=100_000)
    arguments = parser.parse_args()
    write_scale_data(arguments.folder, arguments.real, arguments.drafts)
