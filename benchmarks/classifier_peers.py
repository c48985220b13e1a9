"""The peers of the classifier benchmarks. They run in an environment of their own:

uv venv peers
uv pip install -p peers torchtextclassifiers==2.0.0 transformers scikit-learn
uv pip install -p peers fasttext-community polars

`classifier_training.py` and `classifier_predict.py` call this file with a job and its arguments as
JSON, and read its last line.
"""

import json
import multiprocessing
import os
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def train_torchtextclassifiers(codes, dimension, epochs, seed):
    """Its texts come preprocessed, and its logger and progress bar are off: all in its favour."""
    import torch
    from torchTextClassifiers import ModelConfig, TrainingConfig, torchTextClassifiers
    from torchTextClassifiers.tokenizers import WordPieceTokenizer

    class Quiet(torchTextClassifiers):
        def save(self, path):
            """Ours is not timed saving either."""

    train, val, test = (pl.read_parquet(f"{name}.parquet") for name in ("train", "val", "test"))
    torch.manual_seed(seed)
    started = time.perf_counter()
    tokenizer = WordPieceTokenizer(vocab_size=10_000, output_dim=32)
    tokenizer.train(train["text"].to_list())
    model = Quiet(tokenizer, ModelConfig(embedding_dim=dimension, num_classes=codes))
    config = TrainingConfig(
        num_epochs=epochs,
        batch_size=128,
        lr=5e-4,
        raw_labels=False,
        patience_early_stopping=2,
        num_workers=0,
        trainer_params={"enable_progress_bar": False, "log_every_n_steps": 10**6},
    )
    model.train(
        np.array(train["text"].to_list()),
        train["label"].to_numpy(),
        config,
        np.array(val["text"].to_list()),
        val["label"].to_numpy(),
    )
    seconds = time.perf_counter() - started
    with torch.no_grad():
        predicted = model.predict(np.array(test["text"].to_list()))["prediction"]
    top1 = (np.asarray(predicted).ravel() == test["label"].to_numpy()).mean()
    return {"seconds": seconds, "top1": float(top1)}


def _preprocess(texts, stop_words):
    """Lower case, no accents, punctuation or stop words: in Polars, as fast as it gets."""
    plain = texts.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{M}", "")
    words = plain.str.extract_all(r"[\p{L}\p{N}]+")
    return words.list.filter(~pl.element().is_in(stop_words)).list.join(" ").to_list()


def train_fasttext(stop_words):
    """Words and word pairs: with character n-grams it would predict more slowly."""
    import fasttext

    train, test = pl.read_parquet("train.parquet"), pl.read_parquet("test.parquet")
    lines = zip(train["code"], _preprocess(train["text"], stop_words), strict=True)
    Path("train.txt").write_text("".join(f"__label__{code} {text}\n" for code, text in lines))
    model = fasttext.train_supervised(
        "train.txt", lr=1.0, epoch=10, wordNgrams=2, bucket=200_000, thread=1, verbose=0
    )
    model.save_model("fasttext.bin")
    labels, _ = model.predict(_preprocess(test["text"], stop_words))
    return {"top1": ("__label__" + test["code"] == pl.Series([one for (one,) in labels])).mean()}


def _predict_part(part, parts, stop_words):
    import fasttext

    table = pl.read_parquet("texts.parquet")
    table = table[part * table.height // parts : (part + 1) * table.height // parts]
    model = fasttext.load_model("fasttext.bin")
    labels, scores = model.predict(_preprocess(table["libelle"], stop_words), k=3)
    columns = {
        f"code_{rank}": pl.Series(codes) for rank, codes in enumerate(zip(*labels, strict=True))
    }
    table.with_columns(**columns, confidence=np.array(scores)).write_parquet(f"out{part}.parquet")


def predict_fasttext(stop_words, processes):
    """fastText predicts on one thread, so more cores take more processes."""
    if processes == 1:
        return _predict_part(0, 1, stop_words)
    with multiprocessing.get_context("spawn").Pool(processes) as pool:
        return pool.starmap(_predict_part, [(i, processes, stop_words) for i in range(processes)])


JOBS = {job.__name__: job for job in (train_torchtextclassifiers, train_fasttext, predict_fasttext)}

if __name__ == "__main__":
    print(json.dumps(JOBS[sys.argv[1]](**json.loads(sys.argv[2]))))
