"""The gated corpora of a run, by name."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.results import Results

if TYPE_CHECKING:
    import polars as pl

STEP_OF_CORPUS = {"naive": "gate", "retext": "gate-retext", "aligned": "align"}
CORPUS_STEPS = tuple(STEP_OF_CORPUS.values())


def corpus_names(config: Config) -> list[str]:
    """The corpora that this config makes."""
    from code2text.pipeline.declaration import PIPELINE  # which imports the steps that call this

    return [name for name, step in STEP_OF_CORPUS.items() if PIPELINE[step].width(config)]


def read_corpora(results: Results) -> dict[str, "pl.DataFrame"]:
    return {
        name: results.read(step, "corpus.parquet")
        for name, step in STEP_OF_CORPUS.items()
        if results.ran(step)
    }


def read_corpus(results: Results) -> "pl.DataFrame":
    """All the corpora as one, each text once: what a run trains on and releases."""
    import polars as pl

    from code2text.corpus.schema import CORPUS_SCHEMA
    from code2text.text import fold

    corpora = [corpus.select(CORPUS_SCHEMA.names()) for corpus in read_corpora(results).values()]
    merged = pl.concat([pl.DataFrame(schema=CORPUS_SCHEMA), *corpora], how="vertical_relaxed")
    return merged.filter(fold(pl.col("text")).is_first_distinct())
