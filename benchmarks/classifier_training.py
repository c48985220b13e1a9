"""Training the report's model: code2text against torchtextclassifiers, tokeniser included."""

import argparse
import tempfile
import time

import polars as pl
from classifier_data import load, run_peer

from code2text.classifier.settings import ReportModelSettings, TrainSettings
from code2text.classifier.training import label_ids, train_classifier
from code2text.classifier.wordpiece import prepare
from code2text.stopwords import stop_words
from code2text.text import fold_texts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="Python of the peers' environment")
    parser.add_argument("--dimension", type=int, default=256)
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    args = parser.parse_args()
    notice, splits = load()
    codes, stops = notice.leaves, stop_words("fr")
    report = ReportModelSettings(dimension=args.dimension, max_epochs=args.epochs)
    settings = TrainSettings(report=report, device="cpu")
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in splits.items():
            text = prepare(rows["text"], True, fold_texts(stops))
            frame = pl.DataFrame({"text": text, "label": label_ids(rows, codes)})
            frame.write_parquet(f"{folder}/{name}.parquet")
        print("| Dimension | Seed | Peer, s | Ours, s | Ratio | Peer's top-1 | Our top-1 |")
        for seed in args.seeds:
            started = time.perf_counter()
            model = train_classifier(
                "report", notice, splits["train"], splits["val"], None, settings, seed, stops
            )
            seconds = time.perf_counter() - started
            predicted = model.predict_proba(splits["test"]["text"]).argmax(1)
            top1 = (predicted == label_ids(splits["test"], codes)).mean()
            peer = run_peer(
                args.peers,
                folder,
                "train_torchtextclassifiers",
                codes=len(codes),
                dimension=args.dimension,
                epochs=args.epochs,
                seed=seed,
            )
            print(
                f"| {args.dimension} | {seed} | {peer['seconds']:.1f} | {seconds:.1f} | "
                f"{peer['seconds'] / seconds:.1f} | {peer['top1']:.4f} | {top1:.4f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
