"""Load the real texts' vectors into Qdrant, where one is configured."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.embed import cached_encoder, wants_labelguard
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.embeddings.neighbours import Neighbours


def load_neighbours(results: Results) -> "Neighbours":
    """For a step that needs "notice", "prepare", "embed-real" and "vectors"."""
    from code2text.embeddings.neighbours import Neighbours

    real = results.read("prepare", "examples.parquet")
    return Neighbours(real, load_notice(results), cached_encoder(results), results.config.qdrant)


def run(task: Task) -> None:
    from code2text.embeddings.qdrant import Collection, connect

    real = task.read("prepare", "examples.parquet")
    collection = Collection(connect(task.config.qdrant), real, cached_encoder(task))
    task.count(collection=collection.name, upserted=collection.load())


def check(config: Config) -> list[str]:
    from code2text.embeddings.qdrant import connect, explained

    with explained():
        collections = connect(config.qdrant).get_collections().collections
    return [f"Qdrant answers, and holds {len(collections)} collections"]


STEPS = [
    Step(
        name="vectors",
        summary="Load the real texts' vectors into Qdrant",
        stage="inputs",
        run=run,
        needs=("prepare", "embed-real"),
        settings=("embeddings.model",),
        enabled=lambda config: wants_labelguard(config) and bool(config.qdrant.url),
        always=True,
        check=check,
    )
]
