"""What the grid and the sweep both store: the rows that they are scored on, and their trials."""

from typing import TYPE_CHECKING

from code2text.errors import InputError
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    import polars as pl

    from code2text.evaluation.trials import Trial
    from code2text.notice.model import Notice


def write_held_out(
    task: Task, size: int, train: "pl.DataFrame", notice: "Notice"
) -> dict[str, "pl.DataFrame"]:
    """Drawn and marked once, so that no shard has to fold the training set again."""
    import polars as pl

    from code2text.evaluation.metrics import mark_held_out
    from code2text.evaluation.trials import SPLITS, draw_rows

    val, test = (draw_rows(task.read("prepare", f"{split}.parquet"), size) for split in SPLITS)
    if val.is_empty() or test.is_empty():
        raise InputError("The grid and the sweep need validation and test rows: see `real`.")
    marked = mark_held_out(pl.concat([val, test]), train, notice, task.config.evaluation)
    held_out = {"val": marked.head(val.height), "test": marked.tail(test.height)}
    for split, rows in held_out.items():
        task.write(f"{split}.parquet", rows)
    return held_out


def read_held_out(task: Task, step: str) -> dict[str, "pl.DataFrame"]:
    from code2text.evaluation.trials import SPLITS

    return {split: task.read(step, f"{split}.parquet") for split in SPLITS}


def write_trials(task: Task, trials: list["Trial"]) -> None:
    task.write_json("trials.json", [trial.model_dump() for trial in trials])
    task.count(trainings=len(trials))


def read_trials(task: Task, step: str) -> list["Trial"]:
    from code2text.evaluation.trials import Trial

    shards = range(len(task.manifests(step)))
    return [Trial(**trial) for i in shards for trial in task.read_json(step, "trials.json", i)]
