"""`code2text train` on the benchmark, with and without the gated drafts, scored on test."""

import argparse
from pathlib import Path

from classifier_data import DATA, INPUTS, gated_drafts, load, run_code2text

from code2text.classifier.saved import load_classifier
from code2text.evaluation.metrics import evaluate

MODELS = ["report-real", "report-drafts", "best-real", "best-drafts"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the models")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    notice, splits = load()
    print("| Model | Top-1 | Head | Body | Tail | Unseen | Top-5 | ECE | Wall, s | CPU, s | GB |")
    for name in args.models:
        kind, rows = name.split("-")
        synthetic = ("--synthetic", gated_drafts(args.work)) if rows == "drafts" else ()
        wall, cpu, memory = run_code2text(
            *("train", *INPUTS, "--val", DATA / "val.parquet", *synthetic, "--model", kind),
            *("--set", f"train.seed={args.seed}", "--out", args.work / name),
        )
        model = load_classifier(str(args.work / name))
        scores = evaluate(model.predict_proba, model.codes, splits["test"], splits["train"], notice)
        figures = [
            *map(scores.top1, ("all", "head", "body", "tail")),
            scores.at(texts="unseen").top1,
            scores.overall.top5,
            scores.overall.calibration_error,
        ]
        cells = [name, *(f"{x:.3f}" for x in figures), f"{wall:.0f}", f"{cpu:.0f}", f"{memory:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
