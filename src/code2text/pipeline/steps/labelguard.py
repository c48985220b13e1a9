"""Train the discriminator between the real texts and the gated drafts."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.errors import InputError
from code2text.pipeline.corpora import corpus_names
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.embed import cached_encoder, wants_labelguard
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.labelguard.model import LabelGuard


def load_labelguard(results: Results) -> "LabelGuard":
    """For a step that needs "labelguard"."""
    from code2text.labelguard.model import LabelGuard

    return LabelGuard.from_files(results.read_files("labelguard", "model"))


def run(task: Task) -> None:
    from code2text.labelguard.training import train_labelguard

    config = task.config
    guard, analysis = train_labelguard(
        task.read("prepare", "examples.parquet"),
        task.read("gate", "corpus.parquet"),
        cached_encoder(task),
        config.labelguard,
        config.stop_words_in_use,
    )
    task.write_files("model", guard.to_files())
    task.write_json("labelguard.json", analysis)
    task.count(**analysis["sample"])


def check(config: Config) -> list[str]:
    if "naive" not in corpus_names(config):
        raise InputError("LabelGuard learns from drafts: turn on generation, or give its `drafts`")
    return []


def summarise(results: Results) -> list[str]:
    return [
        "labelguard: {chosen}, accuracy {accuracy:.1%} with {false_positive_rate:.1%} false "
        "positives on {sample[validation]:,} texts".format(
            **results.read_json("labelguard", "labelguard.json")
        )
    ]


STEPS = [
    Step(
        name="labelguard",
        summary="Train LabelGuard to tell drafts from real texts",
        stage="generation",
        run=run,
        needs=("prepare", "gate", "embed-real", "embed-drafts"),
        settings=("labelguard", "embeddings.model", "language", "stop_words"),
        enabled=wants_labelguard,
        check=check,
        summarise=summarise,
    )
]
