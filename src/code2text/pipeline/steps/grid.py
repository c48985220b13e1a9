"""Tokenise once per preprocessing mode, train every configuration, choose θ*."""

import time

from code2text.pipeline.held_out import read_held_out, read_trials, write_held_out, write_trials
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task

_FOLDER = {True: "preprocessed", False: "raw"}
_AXES = ("grid.dimensions", "grid.learning_rates", "grid.preprocessing")


def tokenise(task: Task) -> None:
    import polars as pl

    from code2text.classifier.wordpiece import WordPiece
    from code2text.evaluation.mixtures import real_sample

    config = task.config
    notice = load_notice(task)
    real = task.read("prepare", "train.parquet")
    splits = write_held_out(task, config.grid.held_out_rows, real, notice)
    splits["train"] = real_sample(real, config.grid.rows, config.grid.seed)
    for mode in config.grid.preprocessing:
        tokenizer = WordPiece.fit(
            splits["train"]["text"],
            config.train.report.model_copy(update={"preprocess": mode}),
            config.stop_words_in_use,
        )
        task.write_files(_FOLDER[mode], tokenizer.to_files())
        for split, rows in splits.items():
            ids = tokenizer.encode(rows["text"])
            flat = pl.DataFrame({"row": ids.owners, "tokens": ids.values})
            tokens = flat.group_by("row", maintain_order=True).agg("tokens")["tokens"]
            task.write(f"{_FOLDER[mode]}/{split}.parquet", rows.select("code", tokens))
    task.count(rows={split: rows.height for split, rows in splits.items()})


def train(task: Task) -> None:
    import polars as pl

    from code2text.classifier.ragged import Ragged
    from code2text.classifier.report_model import fit_report
    from code2text.classifier.training import label_ids
    from code2text.classifier.wordpiece import WordPiece
    from code2text.evaluation.grid import configurations
    from code2text.evaluation.trials import score_trial

    config = task.config
    notice = load_notice(task)
    codes, held_out = notice.leaves, read_held_out(task, "tokenise")
    seed, trials = config.grid.seed, []
    for theta in configurations(config.grid)[task.shard :: task.shards]:
        files = task.read_files("tokenise", _FOLDER[theta.preprocess])
        rows = {split: pl.read_parquet(files[f"{split}.parquet"]) for split in ("train", *held_out)}
        tokens = {split: Ragged.from_lists(frame["tokens"]) for split, frame in rows.items()}
        started = time.monotonic()
        model = fit_report(
            WordPiece.from_files(files),
            codes,
            (tokens["train"], label_ids(rows["train"], codes)),
            (tokens["val"], label_ids(rows["val"], codes)),
            theta.apply(config.train.report),
            seed,
            config.train.device,
        )
        seconds = time.monotonic() - started
        predicted = {split: model.predict_encoded(tokens[split]) for split in held_out}
        trials.append(
            score_trial(
                theta.name, seed, seconds, model, held_out, notice, config.evaluation, predicted
            )
        )
    write_trials(task, trials)


def choose(task: Task) -> None:
    from code2text.evaluation.grid import grid_result

    held_out = read_held_out(task, "tokenise")
    result = grid_result(read_trials(task, "grid"), held_out, task.config.grid)
    task.write_json("grid.json", result.model_dump())
    task.write_json("theta.json", result.chosen.model_dump())


def summarise(results: Results) -> list[str]:
    from code2text.evaluation.grid import GridResult

    result = GridResult(**results.read_json("choose", "grid.json"))
    top1 = result.chosen_point.test.groups["all"].top1.value
    return [f"Grid: {result.chosen.name}, chosen on validation; test top-1 {top1:.3f}."]


STEPS = [
    Step(
        name="tokenise",
        summary="Tokenise the grid's rows, once per preprocessing mode",
        stage="evaluation",
        run=tokenise,
        needs=("notice", "prepare"),
        settings=(
            *("grid.preprocessing", "grid.rows", "grid.held_out_rows", "grid.seed"),
            *("train.report.vocabulary", "train.report.max_tokens"),
            *("evaluation", "language", "stop_words"),
        ),
        enabled=lambda config: config.grid.enabled,
    ),
    Step(
        name="grid",
        summary="Train the report's model in each configuration",
        stage="evaluation",
        run=train,
        needs=("notice", "tokenise"),
        settings=(*_AXES, "grid.seed", "train.report", "evaluation"),
        enabled=lambda config: config.grid.enabled,
        shards=lambda config: config.grid.shard_count(),
    ),
    Step(
        name="choose",
        summary="Choose the configuration on validation",
        stage="evaluation",
        run=choose,
        needs=("tokenise", "grid"),
        settings=(*_AXES, "grid.tolerance"),
        enabled=lambda config: config.grid.enabled,
        summarise=summarise,
    ),
]
