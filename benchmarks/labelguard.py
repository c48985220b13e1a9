"""LabelGuard on the benchmark's drafts with the truncation rule off, and the drafts' style.

    python benchmarks/labelguard.py --store DIR [--halves]

Results that the store already holds are not computed again.
"""

import argparse
import json
from pathlib import Path

import polars as pl

from code2text.config import load_config
from code2text.corpus.cleaning import clean
from code2text.evaluation.metrics import calibration_error
from code2text.labelguard.analysis import Metrics
from code2text.labelguard.sample import draw_sample
from code2text.labelguard.training import train_labelguard
from code2text.pipeline.runner import run_pipeline
from code2text.pipeline.steps.embed import cached_encoder
from code2text.pipeline.steps.labelguard import load_labelguard
from code2text.style.samples import halves, paired, stacked
from code2text.text import fold

CONFIG = Path(__file__).parents[1] / "configs" / "bodacc-naf2025.yaml"
CHANGES = ["cleaning.truncated_lengths=[]", "labelguard.enabled=true", "style.enabled=true"]


def print_candidates(analysis):
    for candidate in analysis["candidates"]:
        figures = [*candidate["train"].values(), *candidate["validation"].values()]
        print(f"| {candidate['name']} | {' | '.join(f'{x:.3f}' for x in figures)} |")
    print({key: analysis[key] for key in ("chosen", "accuracy", "false_positive_rate", "sample")})


def print_fresh_texts(results):
    """Validation chose and calibrated the model: these texts took no part in anything."""
    config, text = results.config, fold(pl.col("text"))
    real, drafts = (
        results.read("prepare", "examples.parquet"),
        results.read("gate", "corpus.parquet"),
    )
    used = draw_sample(real, drafts, config.labelguard).select(text).to_series().implode()
    test, _ = clean(results.read("prepare", "test.parquet"), config.cleaning)
    rows = stacked(paired(test.filter(~text.is_in(used)), drafts.filter(~text.is_in(used)), 0))
    texts, is_llm = rows["text"].to_list(), rows["synthetic"].to_numpy()
    scores = load_labelguard(results).score(texts, cached_encoder(results).encode(texts))
    print(f"{len(texts)} fresh texts: {Metrics.of(scores > 0.5, is_llm)}")
    error = calibration_error(abs(scores - 0.5) + 0.5, (scores > 0.5) == is_llm)
    print(f"calibration error {error:.3f}; at 0.70: {Metrics.of(scores > 0.7, is_llm)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--halves", action="store_true", help="train on real against real instead")
    options = parser.parse_args()
    config = load_config(str(CONFIG), [f"store={Path(options.store).resolve()}", *CHANGES])

    if options.halves:
        results = run_pipeline(config, "embed-real")
        sides = halves(results.read("prepare", "examples.parquet"), seed=0)
        print_candidates(train_labelguard(*sides, cached_encoder(results), config.labelguard)[1])
        return
    results = run_pipeline(config, "labelguard")
    analysis = results.read_json("labelguard", "labelguard.json")
    print_candidates(analysis)
    print(*analysis["curve"], *analysis["correlations"], sep="\n")
    print_fresh_texts(results)
    print(json.dumps(run_pipeline(config, "style").read_json("style", "style.json")))


if __name__ == "__main__":
    main()
