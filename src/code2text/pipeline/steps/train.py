"""Each model on the real rows, then with the run's corpora. Two steps, so that a night that
writes a new corpus reuses the real-only models."""

import time
from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.corpora import CORPUS_STEPS, corpus_names, read_corpus
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    import polars as pl

_SETTINGS = ("train", "evaluation", "language", "stop_words")


def _train(task: Task, synthetic: "pl.DataFrame | None" = None) -> None:
    from code2text.classifier.training import train_classifier
    from code2text.evaluation.metrics import evaluate

    config, notice = task.config, load_notice(task)
    kind = config.train.models[task.shard]
    real, val, test = (task.read("prepare", f"{name}.parquet") for name in ("train", "val", "test"))
    stops = config.stop_words_in_use
    started = time.monotonic()
    model = train_classifier(
        kind, notice, real, val, synthetic, config.train, config.train.seed, stops
    )
    seconds = round(time.monotonic() - started, 1)
    scores = {
        split: evaluate(model.predict_proba, model.codes, rows, real, notice, config.evaluation)
        for split, rows in (("val", val), ("test", test))
        if rows.height
    }
    task.write_files("model", model.to_files())
    task.write_json(
        "metrics.json",
        {
            "model": kind,
            "training_set": "real" if synthetic is None else "real+synthetic",
            "real_rows": real.height,
            "synthetic_rows": 0 if synthetic is None else synthetic.height,
            "val": None,
            "test": None,
            **{split: evaluation.model_dump() for split, evaluation in scores.items()},
        },
    )
    counts = {f"{split}_top1": evaluation.top1() for split, evaluation in scores.items()}
    task.count(**{kind: {"training_seconds": seconds, **counts}})


def _summary(results: Results) -> list[str]:
    from code2text.classifier.scoreboard import scoreboard
    from code2text.evaluation.metrics import Evaluation

    steps = [step for step in ("train-real", "train") if results.ran(step)]
    scores, folders = {}, []
    for shard, kind in enumerate(results.config.train.models):
        for step in steps:
            metrics = results.read_json(step, "metrics.json", shard)
            if metrics["test"]:
                scores[f"{kind}, {metrics['training_set']}"] = Evaluation(**metrics["test"])
        folders.append(f"Model '{kind}': {results.uri(steps[-1], 'model', shard)}")
    return [*(scoreboard("Top-1 on test", scores) if scores else ()), *folders]


def _shards(config: Config) -> int:
    return len(config.train.models)


STEPS = [
    Step(
        name="train-real",
        summary="Train and score each classifier on the real rows alone",
        stage="evaluation",
        run=_train,
        needs=("notice", "prepare"),
        settings=_SETTINGS,
        enabled=lambda config: config.train.enabled,
        shards=_shards,
        summarise=lambda results: [] if results.ran("train") else _summary(results),
    ),
    Step(
        name="train",
        summary="Train and score each classifier on the real rows and the corpora",
        stage="evaluation",
        run=lambda task: _train(task, read_corpus(task)),
        needs=("notice", "prepare", *CORPUS_STEPS),
        settings=_SETTINGS,
        enabled=lambda config: config.train.enabled and bool(corpus_names(config)),
        shards=_shards,
        summarise=_summary,
    ),
]
