"""Ask, gate, and ask again until each code has its texts or has spent its budget."""

import asyncio
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from code2text.gates.gate import Gates
from code2text.generation.drafter import Drafter, call_sizes
from code2text.generation.drafts import ROW_SCHEMA, Drafts, Repeats, gate_input
from code2text.generation.plan import Quota
from code2text.llm.client import LLM
from code2text.llm.tasks import task_group
from code2text.progress import Progress
from code2text.text import fold_texts

# Asking for a little more than the keep rate predicts usually saves a round.
_MARGIN, _SPARE = 1.2, 2


@dataclass
class _Tally:
    quota: Quota
    kept: int = 0
    requested: int = 0
    calls: int = 0
    open_calls: int = 0
    round: int = 0


@dataclass
class _Call:
    tally: _Tally
    number: int
    count: int
    texts: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    answered: asyncio.Event = field(default_factory=asyncio.Event)


async def generate(quotas: Sequence[Quota], drafter: Drafter, gates: Gates, llm: LLM) -> Drafts:
    """Every text that the LLM wrote for these codes, with its verdict."""
    tallies = [_Tally(quota) for quota in quotas]
    with Progress("texts kept", sum(quota.texts for quota in quotas)) as progress:
        rows = await _Run(drafter, gates, llm, progress).fill(tallies)
    return Drafts.of(
        pl.DataFrame(rows, schema=ROW_SCHEMA, orient="row"),
        sum(tally.requested for tally in tallies),
        quotas,
        method="naive",
        model=llm.settings.model,
        prompt_version=drafter.prompt.version,
    )


class _Run:
    """Answers are gated in the order of their requests, while later ones are in flight.

    So no slot waits for a round to end, and yet the result does not depend on timing.
    """

    def __init__(self, drafter: Drafter, gates: Gates, llm: LLM, progress: Progress) -> None:
        self._drafter = drafter
        self._gates = gates
        self._llm = llm
        self._progress = progress
        self._repeats = Repeats()
        self._to_send: asyncio.Queue[_Call] = asyncio.Queue()
        self._to_gate: deque[_Call] = deque()
        self._rows: list[tuple[str, str, int, str | None]] = []

    async def fill(self, tallies: list[_Tally]) -> list[tuple[str, str, int, str | None]]:
        for tally in tallies:
            self._start_round(tally, tally.quota.texts)
        async with task_group() as group:
            # More than the slots, so that a request is ready when one frees up.
            senders = [
                group.create_task(self._send()) for _ in range(2 * self._llm.settings.concurrency)
            ]
            while self._to_gate:
                calls = await self._next_answered()
                self._settle(calls, await asyncio.to_thread(self._judge, calls))
            for sender in senders:
                sender.cancel()
        return self._rows

    def _start_round(self, tally: _Tally, texts: int) -> None:
        tally.round += 1
        tally.requested += texts
        for count in call_sizes(texts, self._drafter.settings.texts_per_call):
            call = _Call(tally, tally.calls, count)
            tally.calls += 1
            tally.open_calls += 1
            self._to_send.put_nowait(call)
            self._to_gate.append(call)

    async def _send(self) -> None:
        while True:
            call = await self._to_send.get()
            request = self._drafter.request(call.tally.quota, call.number, call.count)
            call.examples = request.examples
            call.texts = (await self._llm.ask(request)).texts
            call.answered.set()

    async def _next_answered(self) -> list[_Call]:
        # The gates are cheaper in bulk; towards the end, a top-up must not wait for others.
        size = 1 + min(self._llm.settings.concurrency, len(self._to_gate) // 4)
        calls = [self._to_gate.popleft() for _ in range(size)]
        for call in calls:
            await call.answered.wait()
        return calls

    def _judge(self, calls: list[_Call]) -> list[str | None]:
        drafts = gate_input(
            [(c.tally.quota.context.code, text, c.examples) for c in calls for text in c.texts]
        )
        return self._repeats.mark(fold_texts(drafts["text"]), self._gates.reasons(drafts).to_list())

    def _settle(self, calls: list[_Call], reasons: list[str | None]) -> None:
        verdicts = iter(reasons)
        for call in calls:
            tally, kept_before = call.tally, call.tally.kept
            for text in call.texts:
                reason = next(verdicts) or ("surplus" if tally.kept == tally.quota.texts else None)
                tally.kept += reason is None
                self._rows.append((tally.quota.context.code, text, tally.round, reason))
            self._progress.advance(tally.kept - kept_before)
            tally.open_calls -= 1
            if not tally.open_calls and (texts := self._top_up(tally)):
                self._start_round(tally, texts)

    def _top_up(self, tally: _Tally) -> int:
        missing = tally.quota.texts - tally.kept
        budget = int(tally.quota.texts * self._drafter.settings.budget) - tally.requested
        likely_needed = math.ceil(missing * _MARGIN * tally.requested / max(tally.kept, 1))
        return min(budget, likely_needed + _SPARE) if missing else 0
