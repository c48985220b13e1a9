"""Keep the drafts that pass the gates: the naive and outside ones, then Code2ReText's."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.gate_index import load_gates
from code2text.pipeline.steps.notice import configured_notice
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    import polars as pl

    from code2text.gates.gate import Gates


def gate(task: Task) -> None:
    from code2text.corpus.read import read_drafts

    gates = load_gates(task)
    outside = [read_drafts(uri, gates.notice) for uri in task.config.generation.drafts]
    _gate(task, gates, "generate", outside)


def gate_retext(task: Task) -> None:
    _gate(task, load_gates(task), "retext", [])


def _gate(task: Task, gates: "Gates", generator: str, outside: list["pl.DataFrame"]) -> None:
    import polars as pl

    from code2text.corpus.schema import CORPUS_SCHEMA

    generated = [task.read(generator, "drafts.parquet")] if task.ran(generator) else []
    frames = [pl.DataFrame(schema=CORPUS_SCHEMA), *generated, *outside]
    gated = gates.apply(pl.concat(frames, how="diagonal_relaxed"))
    task.write("corpus.parquet", gated.kept)
    task.write("rejected.parquet", gated.rejected)
    asked = task.counts(generator)
    task.count(
        requested=asked.get("requested", 0) + sum(frame.height for frame in outside),
        kept=gated.kept.height,
        rejected=gated.rejected.height,
        failed=asked.get("failed", 0),
        reasons=gated.reasons,
        codes=gated.kept["code"].n_unique(),
        leaves=len(gates.notice.leaves),
    )


def _check(config: Config) -> list[str]:
    from code2text.corpus.read import read_drafts

    if not config.generation.drafts:
        return []
    notice = configured_notice(config)
    return [
        f"{uri}: {read_drafts(uri, notice).height:,} drafts" for uri in config.generation.drafts
    ]


def _summary(results: Results, step: str) -> list[str]:
    from code2text.gates.reasons import describe_reasons

    counts = results.counts(step)
    return [
        "{step}: {requested:,} texts requested = {kept:,} kept + {rejected:,} rejected + "
        "{failed:,} failed; {codes:,} of {leaves:,} codes have texts".format(step=step, **counts),
        *describe_reasons(counts["reasons"]),
    ]


STEPS = [
    Step(
        name="gate",
        summary="Keep the drafts that pass the gates",
        stage="generation",
        run=gate,
        needs=("notice", "gate-index", "generate"),
        settings=("gates",),
        inputs=lambda config: config.generation.drafts,
        enabled=lambda config: config.generation.enabled or bool(config.generation.drafts),
        check=_check,
        summarise=lambda results: _summary(results, "gate"),
    ),
    Step(
        name="gate-retext",
        summary="Keep Code2ReText's drafts that pass the gates",
        stage="generation",
        run=gate_retext,
        needs=("notice", "gate-index", "retext"),
        settings=("gates",),
        enabled=lambda config: config.retext.enabled,
        summarise=lambda results: _summary(results, "gate-retext"),
    ),
]
