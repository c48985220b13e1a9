"""The one way to ask a model: consent, journal, concurrency, retries and the early stop."""

import asyncio
import gc
import logging
import os
import random
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Protocol, TypeVar

from code2text.hashing import digest, stable_seed
from code2text.llm.endpoint import guard_real_text
from code2text.llm.health import OUTAGES, Health, explain
from code2text.llm.journal import Journal
from code2text.llm.limit import AdaptiveLimit
from code2text.llm.request import Answer, Failure, Request
from code2text.llm.settings import LLMSettings
from code2text.llm.tasks import gather
from code2text.progress import Progress

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_WAIT = 0.5
"""Seconds before the first retry of a server's fault; doubled each time."""
_HOPELESS = (Failure.TOO_LONG, Failure.SCHEMA_REFUSED, Failure.REFUSED)


class Model(Protocol):
    async def complete(self, request: Request) -> Answer: ...
    async def close(self) -> None: ...


class LLM:
    def __init__(self, model: Model, settings: LLMSettings, journal: Journal | None) -> None:
        self.settings = settings
        self.health = Health(settings.model)
        self._model = model
        self._journal = journal
        self._identity = digest(settings.model_dump())
        self._usage: Counter[str] = Counter()
        # Held through retries and until the answer is saved: a kill loses this many at most.
        self._admitted = asyncio.Semaphore(settings.concurrency)
        self._limit = AdaptiveLimit(settings.concurrency)

    async def ask(self, request: Request) -> Answer:
        """The answer, or a failure of this call. Raises when going on would be pointless."""
        if request.holds_real_text:
            guard_llm(self.settings)
        key = digest(self._identity, vars(request))
        if self._journal and (answer := self._journal.get(key)):
            self._usage["calls_replayed"] += 1
        else:
            async with self._admitted:
                answer = await self._persist(request)
                # Failures are not saved: they would outlive the repair of the server.
                if self._journal and not answer.failure:
                    await self._journal.save(key, answer)
        self._usage["calls"] += 1
        self._usage["prompt_tokens"] += answer.prompt_tokens
        self._usage["completion_tokens"] += answer.completion_tokens
        self.health.record(answer.failure)
        return answer

    async def ask_all(self, requests: Sequence[Request], label: str) -> list[Answer]:
        """The answers in order, with a progress bar."""
        with Progress(label, len(requests)) as progress:

            async def ask(request: Request) -> Answer:
                answer = await self.ask(request)
                progress.advance(1)
                return answer

            return await gather(map(ask, requests))

    def counts(self) -> dict[str, int]:
        """Calls and tokens, replayed ones included, and failed calls by cause."""
        failed = {f"calls_failed_{cause}": n for cause, n in self.health.failures.items()}
        return {"calls": 0, **self._usage, **failed}

    async def _persist(self, request: Request) -> Answer:
        read = written = attempts = 0
        while True:
            answered_before = self.health.answered
            async with self._limit.slot() as ticket:
                answer = await self._model.complete(request)
                if answer.failure is Failure.OVERLOADED:
                    self._limit.overloaded(ticket)
                elif answer.failure is None:
                    self._limit.succeeded()
            read, written = read + answer.prompt_tokens, written + answer.completion_tokens
            if answer.failure in (None, *_HOPELESS) or attempts == self.settings.retries:
                return replace(answer, prompt_tokens=read, completion_tokens=written)
            self._usage["retries"] += 1
            if answer.failure in OUTAGES:
                wait = min(FIRST_WAIT * 2**attempts, 30) * random.uniform(1, 1.5)
                await asyncio.sleep(max(wait, answer.retry_after))
            else:
                # The same seed would bring the same bad answer.
                request = replace(request, seed=stable_seed(request.seed, "again"))
            # A busy server that still answers others has not failed.
            if answer.failure is not Failure.OVERLOADED or self.health.answered == answered_before:
                attempts += 1


def guard_llm(settings: LLMSettings) -> None:
    guard_real_text(
        settings,
        "llm",
        "generate without real examples (generation.examples: 0, and retext.neighbours: 0)",
    )


@asynccontextmanager
async def open_llm(settings: LLMSettings, journal: str | None = None) -> AsyncIterator[LLM]:
    """`journal` is a folder or S3 prefix for the answers, which may quote real text."""
    saved = Journal(journal) if journal else None
    model = _open_model(settings)
    llm = LLM(model, settings, saved)
    try:
        yield llm
    finally:
        await model.close()
        if saved:
            await saved.flush()
    if saved:
        saved.compact()
    llm.health.check()
    for cause, calls in llm.health.failures.items():
        log.warning("%d calls failed: %s", calls, explain(cause))


def run_with_llm(
    settings: LLMSettings, work: Callable[[LLM], Awaitable[T]], journal: str | None = None
) -> tuple[T, dict[str, int]]:
    """From code that is not async: what `work` returns, and the counts of calls and tokens."""

    # Not returned by the task: Python 3.11 builds the repr of that result, for seconds.
    outcome: list[tuple[T, dict[str, int]]] = []

    async def main() -> None:
        async with open_llm(settings, journal) as llm:
            outcome.append((await work(llm), llm.counts()))

    # Calls in flight outlive young collections, and each full one then walks every loaded
    # library: at Python's default threshold that is a quarter of the time.
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        asyncio.run(main())
    finally:
        gc.set_threshold(*thresholds)
    return outcome[0]


def _open_model(settings: LLMSettings) -> Model:
    if settings.url is not None:
        from code2text.llm.remote import RemoteModel

        return RemoteModel(settings)
    from code2text.llm.local import LocalModel

    if "OPENAI_BASE_URL" in os.environ:
        log.info("The LLM runs locally; llm.url: ${OPENAI_BASE_URL} would use that server")
    return LocalModel(settings)
