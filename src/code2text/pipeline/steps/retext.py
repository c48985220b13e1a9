"""Code2ReText."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.gate_index import load_gates
from code2text.pipeline.steps.generate import ask_llm, describe_calls, load_drafter, template_inputs
from code2text.pipeline.steps.plan import foreseen_quotas, read_quotas
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.retext.judge import Judge


def load_judge(task: Task) -> "Judge":
    from code2text.embeddings.encoder import load_encoder
    from code2text.pipeline.steps.labelguard import load_labelguard
    from code2text.pipeline.steps.vectors import load_neighbours
    from code2text.retext.judge import Judge

    _guard(task.config)
    encoder, guard = load_encoder(task.config.embeddings), load_labelguard(task)
    return Judge(load_gates(task), encoder, guard, load_neighbours(task), task.config.retext)


def _guard(config: Config) -> None:
    from code2text.llm.client import guard_llm

    if config.retext.neighbours:
        guard_llm(config.llm)


def run(task: Task) -> None:
    from code2text.retext.loop import retext, share_of
    from code2text.retext.record import by_round

    drafter, judge = load_drafter(task.config), load_judge(task)
    quotas = share_of(read_quotas(task, task.shard, task.shards), task.config.retext.share)
    record = ask_llm(task, lambda llm: retext(quotas, drafter, judge, llm))
    record.check()
    drafts, rounds = record.drafts(), record.rounds()
    task.write("drafts.parquet", drafts.frame)
    task.write("rounds.parquet", rounds)
    task.write_bytes("transcripts.jsonl", record.transcripts())
    totals = by_round(rounds).select("round", "written", "rejected").rows()
    task.count(
        **drafts.counts(),
        rounds={str(n): {"written": written, "rejected": bad} for n, written, bad in totals},
    )


def _summarise(results: Results) -> list[str]:
    from code2text.retext.record import by_round

    line = (
        "  round {round}: {rate:.0%} of {written:,} texts rejected "
        "(middle half of {codes:,} codes: {low:.0%} to {high:.0%})"
    )
    rounds = by_round(results.read("retext", "rounds.parquet")).iter_rows(named=True)
    return [*describe_calls(results, "retext"), *(line.format(**row) for row in rounds)]


def _check(config: Config) -> list[str]:
    from code2text.generation.estimate import first_round
    from code2text.retext.loop import share_of

    _guard(config)
    settings = config.retext
    quotas = share_of(foreseen_quotas(config), settings.share)
    estimate = first_round(quotas, load_drafter(config), settings.texts_per_call)
    calls = settings.rounds * estimate.calls + (settings.rounds - 1) * len(quotas)
    return [f"{estimate} in round 1; about {calls:,} calls if all {settings.rounds} rounds run"]


STEPS = [
    Step(
        name="retext",
        summary="Write and restyle drafts until LabelGuard takes them for human",
        stage="generation",
        run=run,
        needs=(
            *("notice", "graph", "prepare", "gate-index", "plan"),
            *("embed-real", "vectors", "labelguard"),
        ),
        settings=("seed", "language", "llm", "generation", "gates", "retext", "embeddings.model"),
        inputs=template_inputs,
        enabled=lambda config: config.retext.enabled,
        shards=lambda config: config.retext.shards,
        check=_check,
        summarise=_summarise,
    )
]
