"""The graph of one code's loop, run for many codes at once.

actor -> labelguard -> gates -> end
  ^                      |
  +----- supervisor <----+
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from code2text.generation.drafter import Drafter
from code2text.generation.plan import Quota
from code2text.hashing import digest, stable_seed
from code2text.llm.client import LLM
from code2text.llm.tasks import gather
from code2text.progress import Progress
from code2text.retext.actor import Actor
from code2text.retext.dialogue import Dialogue
from code2text.retext.judge import Judge
from code2text.retext.record import Record
from code2text.retext.supervisor import Supervisor
from code2text.telemetry import switch_off_telemetry


def share_of(quotas: Sequence[Quota], share: float) -> list[Quota]:
    return [replace(quota, texts=math.ceil(round(quota.texts * share, 6))) for quota in quotas]


async def retext(quotas: Sequence[Quota], drafter: Drafter, judge: Judge, llm: LLM) -> Record:
    """Run each code's loop. A rerun replays it from the LLM's journal, so it has no checkpoint."""
    settings = judge.settings
    # Its own seed: with the naive generator's, the first round would repeat that corpus.
    drafter = Drafter(
        drafter.settings.model_copy(update={"temperature": settings.temperature}),
        drafter.language,
        stable_seed(drafter.seed, "retext"),
    )
    actor, supervisor = Actor(llm, drafter, settings), Supervisor(llm, drafter, judge, settings)
    progress = Progress("texts kept", sum(quota.texts for quota in quotas))

    async def after_gates(state: Dialogue) -> str:
        progress.advance(sum(attempt.reason is None for attempt in state.written))
        again = state.missing and state.improving and state.round < settings.rounds
        return "supervisor" if again else END

    builder = StateGraph(Dialogue)
    builder.add_sequence(
        [("actor", actor.write), ("labelguard", judge.score), ("gates", judge.gate)]
    )
    builder.add_node("supervisor", supervisor.advise)
    builder.add_edge(START, "actor")
    builder.add_conditional_edges("gates", after_gates, ["supervisor", END])
    builder.add_edge("supervisor", "actor")
    graph = builder.compile()

    async def converse(quota: Quota) -> Dialogue:
        end = await graph.ainvoke(Dialogue(quota), {"recursion_limit": 4 * settings.rounds + 1})
        return Dialogue(**end)

    switch_off_telemetry()
    # LangSmith caches the environment, which a caller may have made it read already.
    with tracing_context(enabled=False), progress:
        dialogues = await gather(map(converse, quotas))
    versions = [part.prompt.version for part in (drafter, actor, supervisor)]
    return Record(dialogues, llm.settings.model, digest(versions)[:8])
