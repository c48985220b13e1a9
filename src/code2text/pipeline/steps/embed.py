"""Embed the real texts, and the gated drafts, into the store's cache."""

import logging
from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.embeddings.cache import CachedEncoder

logger = logging.getLogger(__name__)


def wants_labelguard(config: Config) -> bool:
    return config.labelguard.enabled or config.retext.enabled


def cached_encoder(results: Results) -> "CachedEncoder":
    """For a step that has "embeddings.model" among its settings."""
    from code2text.embeddings.cache import CachedEncoder

    return CachedEncoder(results.config.embeddings, results.cache_folder)


def check_encoder(config: Config) -> list[str]:
    from code2text.embeddings.encoder import load_encoder

    settings = config.embeddings
    if not settings.url:
        return [f"embeddings: {settings.model} runs in-process"]
    dimension = load_encoder(settings).encode(["test"]).shape[1]
    return [f"embeddings: the endpoint serves {settings.model}, {dimension:,} dimensions"]


def _embed(task: Task, step: str, name: str) -> None:
    # In the order of the codes, so that a reader of one code opens few of the cache's files.
    texts = task.read(step, name).sort("code", "text")["text"].unique(maintain_order=True)
    start, stop = (len(texts) * shard // task.shards for shard in (task.shard, task.shard + 1))
    encoder = cached_encoder(task)
    for uri in encoder.fill(texts[start:stop].to_list()):
        task.wrote_elsewhere(uri)
    # Not a count: those make the fingerprint, which a warm cache must not change.
    logger.info("%d of %d texts were not in the cache", encoder.embedded, stop - start)
    task.count(texts=stop - start)


STEPS = [
    Step(
        name="embed-real",
        summary="Embed the real texts",
        stage="inputs",
        run=lambda task: _embed(task, "prepare", "examples.parquet"),
        needs=("prepare",),
        settings=("embeddings.model",),
        enabled=wants_labelguard,
        shards=lambda config: config.embeddings.shards,
        check=check_encoder,
    ),
    Step(
        name="embed-drafts",
        summary="Embed the gated drafts",
        stage="generation",
        run=lambda task: _embed(task, "gate", "corpus.parquet"),
        needs=("gate",),
        settings=("embeddings.model",),
        enabled=wants_labelguard,
        shards=lambda config: config.embeddings.shards,
    ),
]
