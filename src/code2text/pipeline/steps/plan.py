"""How many texts each code gets, for both generators."""

from typing import TYPE_CHECKING

from code2text.config import Config
from code2text.errors import InputError
from code2text.pipeline.results import Results
from code2text.pipeline.step import Step
from code2text.pipeline.steps.notice import configured_notice, load_notice, read_contexts
from code2text.pipeline.task import Task

if TYPE_CHECKING:
    from code2text.generation.plan import Quota


def run(task: Task) -> None:
    from code2text.generation.plan import make_plan

    plan = make_plan(
        read_contexts(task, load_notice(task).leaves),
        task.read("prepare", "train.parquet")["code"],
        task.read("prepare", "examples.parquet"),
        task.config.generation,
        task.config.seed,
    )
    task.write("plan.parquet", plan)
    task.count(codes=plan.height, texts=int(plan["texts"].sum()))


def read_quotas(results: Results, shard: int = 0, shards: int = 1) -> list["Quota"]:
    """For a step that needs "notice", "graph" and "plan"."""
    from code2text.generation.plan import quotas, shard_of

    plan = shard_of(results.read("plan", "plan.parquet"), shard, shards)
    return quotas(plan, read_contexts(results, plan["code"]))


def read_quota(results: Results, code: str) -> "Quota":
    """The quota of one code, spelled in any way."""
    import polars as pl

    from code2text.generation.plan import Quota

    notice = load_notice(results)
    leaf = notice.resolve(pl.Series([code]))[0]
    if leaf is None:
        raise InputError(f"--code {code} is not a leaf of the notice, as {notice.leaves[0]} is")
    planned = results.read("plan", "plan.parquet").filter(code=leaf)
    examples = [text for pool in planned["examples"] for text in pool]
    return Quota(read_contexts(results, [leaf])[leaf], int(planned["texts"].sum()), examples)


def foreseen_quotas(config: Config) -> list["Quota"]:
    """The plan straight from the user's files, for an estimate. Nothing is stored."""
    from code2text.corpus.prepare import read_files
    from code2text.generation.plan import make_plan, quotas

    notice = configured_notice(config)
    real = read_files(config.real, notice)["train"].rows
    contexts = {code: notice.context(code) for code in notice.leaves}
    return quotas(make_plan(contexts, real["code"], real, config.generation, config.seed), contexts)


def _check(config: Config) -> list[str]:
    from code2text.llm.probe import probe

    return [probe(config.llm)]


STEPS = [
    Step(
        name="plan",
        summary="Decide how many texts each code gets",
        stage="generation",
        run=run,
        needs=("notice", "graph", "prepare"),
        settings=("seed", "generation"),
        enabled=lambda config: config.generation.enabled or config.retext.enabled,
        check=_check,
    )
]
