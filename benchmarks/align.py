"""Aligned generation on the benchmark: its targets, and what each part contributes.

    python benchmarks/align.py targets|parts|code-check [--held-out val] [--cache FOLDER]

Alignment sees train.parquet, the notice and the drafts. Tune with `--held-out val`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import get_args

import numpy as np
import polars as pl
from rapidfuzz import fuzz
from rapidfuzz.process import cdist
from scale_data import benchmark_folder
from scipy.stats import ks_2samp

from code2text.align.aligner import align
from code2text.align.centroids import Centroids
from code2text.align.sample import VOICE, sample_real
from code2text.align.settings import AlignSettings, Part
from code2text.align.verdicts import drop_misplaced
from code2text.corpus.read import read_coded, read_drafts
from code2text.corpus.settings import CleaningSettings
from code2text.embeddings.cache import CachedEncoder
from code2text.embeddings.settings import EmbeddingSettings
from code2text.gates.gate import Gated, build_gates
from code2text.notice.read import read_notice
from code2text.stopwords import stop_words
from code2text.style.samples import distinct, matched
from code2text.text import fold_texts

SEEDS = (0, 1, 2)
FOLDER = benchmark_folder()


def run_align(out, *flags):
    """The command, as a user runs it: seconds, seconds of CPU and GB at the peak."""
    files = {"notice": "notice", "real": "train", "drafts": "drafts"}
    command = [Path(sys.executable).with_name("code2text"), "align", "--out", out, *flags]
    command += [f"--{flag}={FOLDER / name}.parquet" for flag, name in files.items()]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*command, "--set", "language=fr"]).pid, 0)
    assert status == 0
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{seconds:.0f} s, {cpu:.0f} s of CPU, {usage.ru_maxrss / 2**20:.1f} GB"


class Bench:
    def __init__(self, held_out, cache):
        self.notice = read_notice(str(FOLDER / "notice.parquet"))
        self.train, self.val, self.held_out = (
            read_coded(str(FOLDER / f"{name}.parquet"), self.notice).rows
            for name in ("train", "val", held_out)
        )
        self.drafts = read_drafts(str(FOLDER / "drafts.parquet"), self.notice)
        self.gates = build_gates(self.notice, self.train, language="fr")
        self.plain = self.gates.apply(self.drafts).kept
        self.encoder = CachedEncoder(EmbeddingSettings(), cache)

    def judges(self, corpus):
        """The text judge over three samples, and the one on embeddings over the first."""
        from code2text.style.judges import embedding_judge, text_judge

        text = fmean(text_judge(self.held_out, corpus, seed=seed).accuracy for seed in SEEDS)
        return text, embedding_judge(self.held_out, corpus, self.encoder).accuracy

    def length_gap(self, corpus):
        """The Kolmogorov-Smirnov distance between lengths, on the judges' sample."""
        sides = matched(self.held_out, corpus, 30, 0).partition_by("synthetic")
        return float(ks_2samp(*(side["text"].str.len_chars() for side in sides)).statistic)

    def classifier(self, rows, seed):
        from code2text.classifier.settings import TrainSettings
        from code2text.classifier.training import train_classifier

        settings, stop = TrainSettings(), stop_words("fr")
        return train_classifier("report", self.notice, rows, self.val, None, settings, seed, stop)

    @cached_property
    def real_classifier(self):
        return self.classifier(self.train, 0)

    def top1(self, corpus, seed):
        return agreement(self.classifier(corpus, seed), self.held_out)

    def plain_like(self, corpus, seed):
        """As many gated drafts per code, repeated in turn where a code has too few."""
        drafts = distinct(self.plain, seed)
        sizes = dict(drafts["code"].value_counts().iter_rows())
        rank = pl.int_range(pl.len()).over("code") % pl.col("code").replace_strict(sizes)
        wanted = corpus.select("code", rank=rank)
        return wanted.join(drafts, on=["code", "rank"], maintain_order="left")

    def near_copies(self, corpus):
        """By brute force, apart from the gates' index. Copies count too."""
        real = sorted(set(fold_texts(self.train["text"])), key=len)
        texts, lengths, found = sorted(fold_texts(corpus["text"]), key=len), list(map(len, real)), 0
        for start in range(0, len(texts), 500):
            block = texts[start : start + 500]
            # A ratio of 90 needs lengths within 9/11 of each other.
            low, high = np.searchsorted(lengths, [0.8 * len(block[0]), 1.25 * len(block[-1]) + 1])
            scores = cdist(block, real[low:high], scorer=fuzz.ratio, score_cutoff=90)
            found += int(scores.any(axis=1).sum())
        return found


def agreement(model, rows):
    chosen = np.array(model.codes)[model.predict_proba(rows["text"]).argmax(axis=1)]
    return float(np.mean(chosen == rows["code"].to_numpy()))


def spread(values):
    return f"{fmean(values):.3f} ± {stdev(values):.3f}"


def line(label, *cells):
    cells = (f"{c:.3f}" if isinstance(c, float) else c for c in cells)
    print("|", " | ".join(map(str, (label, *cells))), "|", flush=True)


def targets(bench, scratch):
    from code2text.style.geometry import METRICS, REAL, per_code_geometry
    from code2text.style.privacy import membership_inference

    corpora = {"drafts": bench.plain}
    for distribution in ("between", "real"):
        out = f"{scratch}/{distribution}.parquet"
        print(distribution, run_align(out, "--distribution", distribution), flush=True)
        corpora[f"aligned, {distribution}"] = pl.read_parquet(out)
    each = corpora.values()
    line("", *corpora)
    line("Distinct texts", *(len(set(fold_texts(c["text"]))) for c in each))
    line("Codes", *(c["code"].n_unique() for c in each))
    line("Fewest for a code", *(c["code"].value_counts()["count"].min() for c in each))
    text, embedding = zip(*map(bench.judges, each), strict=True)
    line("Judge on n-grams", *text)
    line("Judge on embeddings", *embedding)
    frequent = bench.train["code"].value_counts().filter(pl.col("count") > 50)["code"]
    geometry = per_code_geometry(bench.held_out, corpora, bench.encoder, frequent.to_list())
    for metric in METRICS:
        means = dict(geometry.group_by("corpus").agg(pl.mean(metric)).iter_rows())
        line(f"{metric} (real texts: {means[REAL]:.3f})", *(means[name] for name in corpora))
    aligned = list(each)[1:]
    line("Top-1", "", *(spread([bench.top1(c, seed) for seed in SEEDS]) for c in aligned))
    plain = ([bench.top1(bench.plain_like(c, seed), seed) for seed in SEEDS] for c in aligned)
    line("Top-1 of as many plain drafts per code", "", *map(spread, plain))
    flat = (distinct(c, 0).filter(pl.col("rank") < 10) for c in each)
    head = (c.filter(pl.col("code").is_in(frequent.implode())) for c in flat)
    line("Coded as intended", *(agreement(bench.real_classifier, c) for c in head))
    line("Copies and near copies", *map(bench.near_copies, each))
    line(
        "Membership AUC", *(membership_inference(bench.train, bench.held_out, c).auc for c in each)
    )


def parts(bench, names):
    """Each part off in turn, at the smallest size that the targets allow."""
    line("Without", "Judge on n-grams", "Judge on embeddings", "Length gap", "Top-1")
    for part in names:
        settings = AlignSettings(size=15_000, skip=[] if part == "nothing" else [part])
        corpus = align(bench.train, bench.drafts, bench.gates, settings).corpus
        line(
            part,
            *bench.judges(corpus),
            bench.length_gap(corpus),
            spread([bench.top1(corpus, s) for s in SEEDS]),
        )
        if part == "nothing":
            plain = spread([bench.top1(bench.plain_like(corpus, s), s) for s in SEEDS])
            line(
                "everything (plain drafts)",
                *bench.judges(bench.plain),
                bench.length_gap(bench.plain),
                plain,
            )


def code_check(bench):
    """The classifier's check, on drafts of which one in ten was moved to another code."""
    notice, random = bench.notice, np.random.default_rng(0)
    siblings = {code: notice.context(code).siblings or notice.leaves for code in notice.leaves}
    kinds = random.choice(["right", "sibling", "any"], bench.plain.height, p=[0.9, 0.05, 0.05])
    codes = [
        code
        if kind == "right"
        else str(random.choice(siblings[code] if kind == "sibling" else notice.leaves))
        for code, kind in zip(bench.plain["code"], kinds, strict=True)
    ]
    drafts = bench.plain.with_columns(code=pl.Series(codes), kind=kinds)
    real = sample_real(bench.train, CleaningSettings(), 0).filter(pl.col("rank") < VOICE)
    centroids = Centroids(notice.leaves, notice.items_frame(), drafts, real)
    checked, _ = drop_misplaced(Gated(drafts, drafts[:0]), centroids, AlignSettings())
    rare = ~pl.col("code").is_in(bench.train["code"].implode())
    groups = {kind: pl.col("kind") == kind for kind in ("any", "sibling", "right")}
    for name, group in (groups | {"right, no real text": groups["right"] & rare}).items():
        line(name, 1 - checked.kept.filter(group).height / drafts.filter(group).height)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["targets", "parts", "code-check"])
    parser.add_argument("--held-out", choices=["test", "val"], default="test")
    parser.add_argument("--cache", help="keep the embeddings in this folder")
    parser.add_argument("--without", nargs="+", default=["nothing", *get_args(Part)])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.held_out, options.cache or scratch)
        if options.what == "targets":
            return targets(bench, scratch)
        return parts(bench, options.without) if options.what == "parts" else code_check(bench)


if __name__ == "__main__":
    main()
