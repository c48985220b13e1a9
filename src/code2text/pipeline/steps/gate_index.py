"""Index the real training texts once, for every step and shard that gates drafts."""

from typing import TYPE_CHECKING

from code2text.pipeline.corpora import corpus_names
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import load_notice
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    import polars as pl

    from code2text.gates.gate import Gates


def confidential_texts(task: Task) -> tuple["pl.Series", "pl.Series"]:
    """The raw training texts, those set aside for their code included, and the cleaned ones."""
    import polars as pl

    from code2text.corpus.cleaning import strip

    raw = pl.concat(
        task.read("prepare", f"{name}.parquet")["text"] for name in ("train", "set_aside")
    )
    return raw, strip(raw, task.config.cleaning)


def load_gates(task: Task) -> "Gates":
    """For a step that needs "notice" and "gate-index", and has "gates" among its settings."""
    from code2text.gates.gate import Gates
    from code2text.gates.index import RealIndex

    index = RealIndex.from_files(task.read_files("gate-index"))
    return Gates(load_notice(task), index, task.config.gates)


def run(task: Task) -> None:
    from code2text.gates.index import RealIndex
    from code2text.gates.prompted import public_texts

    public = public_texts(load_notice(task))
    raw, cleaned = confidential_texts(task)
    index = RealIndex.build(raw, public, task.config.gates, task.config.language, cleaned)
    task.write_files("", index.to_files())
    task.count(texts=len(index.copies.texts), passages=len(index.passages), names=len(index.names))


STEPS = [
    Step(
        name="gate-index",
        summary="Index the real texts for the gates",
        stage="inputs",
        run=run,
        needs=("notice", "prepare"),
        settings=(
            "language",
            "cleaning.strip_patterns",
            "gates.passage_words",
            "gates.whole_text_words",
            "gates.rare_below",
            "gates.public_words",
        ),
        enabled=lambda config: bool(corpus_names(config)),
    )
]
