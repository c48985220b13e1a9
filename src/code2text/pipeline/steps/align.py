"""Aligned generation: drafts to briefs, the LLM's code check, then composing and choosing."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.errors import InputError
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.gate_index import load_gates
from code2text.pipeline.steps.generate import ask_llm, describe_calls, template_inputs
from code2text.pipeline.steps.notice import configured_notice, read_contexts
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    import polars as pl

_DRAFT_FILES = {
    "gate": "corpus.parquet",
    "gate-retext": "corpus.parquet",
    "brief": "drafts.parquet",
}


def brief(task: Task) -> None:
    import polars as pl

    from code2text.align.briefs import BriefDrafter, Briefs
    from code2text.align.sample import sample_real
    from code2text.generation.naive import generate
    from code2text.generation.plan import make_plan, quotas, shard_of

    config, gates = task.config, load_gates(task)
    _guard(config)
    real, leaves = task.read("prepare", "train.parquet"), gates.notice.leaves
    per_code = config.align.briefs.per_code
    flat = {"plan": "distribution", "min_per_code": per_code, "total_texts": per_code * len(leaves)}
    settings = config.generation.model_copy(
        update=flat | {"examples": config.align.briefs.examples}
    )
    contexts = read_contexts(task, leaves)
    examples = task.read("prepare", "examples.parquet")
    plan = make_plan(contexts, real["code"], examples, settings, config.seed)
    own = quotas(shard_of(plan, task.shard, task.shards), contexts)
    briefs = Briefs(
        gates.notice,
        sample_real(real, config.cleaning, config.seed),
        config.stop_words_in_use,
        config.align.support,
    )
    drafter = BriefDrafter(briefs, settings, config.language, config.seed)
    drafts = ask_llm(task, lambda llm: generate(own, drafter, gates, llm))
    task.write("drafts.parquet", drafts.frame.with_columns(method=pl.lit("aligned")))
    task.count(**drafts.counts())


def code_check(task: Task) -> None:
    import polars as pl

    from code2text.align.code_check import check_codes, rivals
    from code2text.generation.plan import shard_of
    from code2text.llm.prompt import Prompt
    from code2text.style.samples import distinct

    config, drafts = task.config, _read_drafts(task)
    codes = shard_of(drafts["code"].value_counts(name="texts"), task.shard, task.shards)["code"]
    contexts = read_contexts(task, codes)
    contexts |= read_contexts(task, (code for own in contexts.values() for code in rivals(own)))
    prompt = Prompt.load(
        "code2text.align", "code_check", config.language, config.generation.templates
    )
    own = distinct(drafts.filter(pl.col("code").is_in(codes.implode())), config.align.seed)
    own = own.filter(pl.col("rank") < (config.align.llm_check_per_code or own.height))
    verdicts = ask_llm(task, lambda llm: check_codes(own, contexts, prompt, llm))
    task.write("verdicts.parquet", verdicts)
    task.count(
        checked=verdicts.height,
        elsewhere=verdicts.filter(pl.col("verdict") != pl.col("code")).height,
        failed=verdicts["verdict"].null_count(),
    )


def align(task: Task) -> None:
    from code2text.align import aligner

    config, drafts = task.config, _read_drafts(task)
    if task.ran("code-check"):
        verdicts = task.read("code-check", "verdicts.parquet")
        drafts = drafts.join(verdicts, on=["code", "text"], how="left", maintain_order="left")
    real = task.read("prepare", "train.parquet")
    aligned = aligner.align(real, drafts, load_gates(task), config.align, config.cleaning)
    task.write("corpus.parquet", aligned.corpus)
    task.write("rejected.parquet", aligned.rejected)
    task.count(**aligned.counts())


def _read_drafts(task: Task) -> "pl.DataFrame":
    """Every draft of the run that passed the gates."""
    import polars as pl

    from code2text.corpus.schema import CORPUS_SCHEMA

    frames = [task.read(step, name) for step, name in _DRAFT_FILES.items() if task.ran(step)]
    empty = pl.DataFrame(schema={**CORPUS_SCHEMA, "reason": pl.String})
    drafts = pl.concat([empty, *frames], how="diagonal_relaxed")
    return drafts.filter(pl.col("reason").is_null()).select(CORPUS_SCHEMA.names())


def _guard(config: Config) -> None:
    from code2text.llm.client import guard_llm

    if config.align.briefs.examples:
        guard_llm(config.llm)


def _check_briefs(config: Config) -> list[str]:
    _guard(config)
    codes, per_code = len(configured_notice(config).leaves), config.align.briefs.per_code
    calls = codes * -(-per_code // config.generation.texts_per_call)
    return [f"{codes * per_code:,} briefs in {calls:,} calls, and more to replace rejected texts"]


def _check_sources(config: Config) -> list[str]:
    generation = config.generation
    if not (generation.enabled or generation.drafts or config.retext.enabled or _briefs_on(config)):
        raise InputError("align has no drafts: set align.briefs.per_code or generation.drafts")
    return []


def _briefs_on(config: Config) -> bool:
    return config.align.enabled and config.align.briefs.per_code > 0


def _summarise_check(results: Results) -> list[str]:
    line = "code-check: the LLM assigns {elsewhere:,} of {checked:,} drafts to another code"
    return [line.format(**results.counts("code-check"))]


def _summarise(results: Results) -> list[str]:
    from code2text.align.summary import describe

    return describe(results.counts("align"))


STEPS = [
    Step(
        name="brief",
        summary="Ask the LLM for drafts, each to its own brief",
        stage="generation",
        run=brief,
        needs=("notice", "graph", "prepare", "gate-index"),
        settings=(
            *("align.briefs", "align.support", "cleaning", "gates", "llm"),
            *("generation.texts_per_call", "generation.temperature"),
            *("generation.max_chars", "generation.budget", "seed", "language", "stop_words"),
        ),
        inputs=template_inputs,
        enabled=_briefs_on,
        shards=lambda config: config.align.shards,
        check=_check_briefs,
        summarise=lambda results: describe_calls(results, "brief"),
    ),
    Step(
        name="code-check",
        summary="Ask the LLM which code each draft belongs to",
        stage="generation",
        run=code_check,
        needs=("notice", "graph", *_DRAFT_FILES),
        settings=("llm", "language", "align.llm_check_per_code", "align.seed"),
        inputs=template_inputs,
        enabled=lambda config: (
            config.align.enabled
            and config.align.llm_check
            and "code_check" not in config.align.skip
        ),
        shards=lambda config: config.align.shards,
        summarise=_summarise_check,
    ),
    Step(
        name="align",
        summary="Restyle the drafts, gate them, and choose the set closest to the real texts",
        stage="generation",
        run=align,
        needs=("notice", "prepare", "gate-index", *_DRAFT_FILES, "code-check"),
        settings=("align", "cleaning", "gates"),
        enabled=lambda config: config.align.enabled,
        check=_check_sources,
        summarise=_summarise,
    ),
]
