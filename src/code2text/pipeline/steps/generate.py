"""NaiveCode2Text, and what the steps that ask the LLM have in common."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from code2text import store
from code2text.config import Config
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.gate_index import load_gates
from code2text.pipeline.steps.plan import foreseen_quotas, read_quotas
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.generation.drafter import Drafter
    from code2text.llm.client import LLM

T = TypeVar("T")
_CODES_NAMED = 5


def ask_llm(task: Task, work: Callable[["LLM"], Awaitable[T]]) -> T:
    """Run `work` with the step's journal, and count its calls and tokens."""
    from code2text.llm.client import run_with_llm

    # By seed, so that tonight's shards do not load the answers of every earlier night.
    journal = store.join(task.journal_folder, str(task.config.seed))
    result, counts = run_with_llm(task.config.llm, work, journal)
    task.count(**counts)
    return result


def template_inputs(config: Config) -> list[str]:
    return [config.generation.templates] if config.generation.templates else []


def load_drafter(config: Config) -> "Drafter":
    """Stops here, before any call, if the prompts' examples may not go to the LLM."""
    from code2text.generation.drafter import Drafter
    from code2text.llm.client import guard_llm

    if config.generation.examples:
        guard_llm(config.llm)
    return Drafter(config.generation, config.language, config.seed)


def describe_calls(results: Results, step: str) -> list[str]:
    counts = results.counts(step)
    read, written = counts.get("prompt_tokens", 0), counts.get("completion_tokens", 0)
    lines = [
        f"{step}: {counts['kept']:,} of {counts['planned']:,} planned texts, from "
        f"{counts['calls']:,} calls ({read:,} tokens read, {written:,} written)"
    ]
    if lacking := counts["shortfall"]:
        worst = sorted(lacking, key=lambda code: (-lacking[code], code))[:_CODES_NAMED]
        named = ", ".join(f"{code} ({lacking[code]})" for code in worst)
        lines.append(f"  {len(lacking):,} codes fall short, most of all {named}")
    return lines


def run(task: Task) -> None:
    from code2text.generation.naive import generate

    drafter = load_drafter(task.config)
    quotas, gates = read_quotas(task, task.shard, task.shards), load_gates(task)
    drafts = ask_llm(task, lambda llm: generate(quotas, drafter, gates, llm))
    task.write("drafts.parquet", drafts.frame)
    task.count(**drafts.counts())


def _check(config: Config) -> list[str]:
    from code2text.generation.estimate import first_round

    drafter, settings = load_drafter(config), config.generation
    estimate = first_round(foreseen_quotas(config), drafter, settings.texts_per_call)
    return [f"{estimate}; at most {settings.budget:g} times that to replace rejected texts"]


STEPS = [
    Step(
        name="generate",
        summary="Ask the LLM for drafts until each code has its kept texts",
        stage="generation",
        run=run,
        needs=("notice", "graph", "gate-index", "plan"),
        settings=("seed", "language", "llm", "generation", "gates"),
        inputs=template_inputs,
        enabled=lambda config: config.generation.enabled,
        shards=lambda config: config.generation.shards,
        check=_check,
        summarise=lambda results: describe_calls(results, "generate"),
    )
]
