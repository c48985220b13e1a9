"""The checks that every text of every round meets: LabelGuard, meaning, and the gates."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, Protocol, TypeVar

import numpy as np
import polars as pl

from code2text.embeddings.encoder import Encoder, Vectors, unit_rows
from code2text.errors import Code2TextError
from code2text.gates.gate import Gates
from code2text.generation.drafts import GATE_INPUT
from code2text.retext.dialogue import Attempt, Dialogue
from code2text.retext.settings import RetextSettings

log = logging.getLogger(__name__)
T = TypeVar("T")

STYLE, DRIFT, UNCHECKED = "labelguard", "drift", "unchecked"
_PROGRESS = 0.01  # The fall in mean score that makes a round without a new text worth another.


class Scorer(Protocol):
    def score(self, texts: Sequence[str], vectors: Vectors) -> Any: ...


class Searcher(Protocol):
    def search(self, code: str, vectors: Vectors, k: int) -> list[str]: ...


@dataclass
class Judge:
    gates: Gates
    encoder: Encoder
    guard: Scorer
    real: Searcher
    settings: RetextSettings
    # Only the encoder is known to be safe in several threads, and an endpoint gains from it.
    _turn: threading.Lock = field(default_factory=threading.Lock)

    async def score(self, state: Dialogue) -> dict[str, Any]:
        if not state.written:
            return {}
        try:
            written = await asyncio.to_thread(self._score, state.written)
        except Code2TextError:
            raise  # a service is down: stopping loses nothing, since the answers are saved
        except Exception as error:
            log.warning("LabelGuard failed (%s): its batch is rejected", type(error).__name__)
            written = [replace(attempt, reason=UNCHECKED) for attempt in state.written]
        return {"written": written}

    async def gate(self, state: Dialogue) -> dict[str, Any]:
        written = await self._in_turn(lambda: self._gate(state))
        to_restyle = _to_restyle(state.to_restyle, written)
        accepted = any(attempt.reason is None for attempt in written)
        closer = _mean_score(to_restyle) < _mean_score(state.to_restyle) - _PROGRESS
        return {
            "written": written,
            "judged": written,
            "to_restyle": to_restyle,
            "improving": state.round == 1 or accepted or closer,
        }

    async def neighbours(self, code: str, texts: list[str]) -> list[str]:
        if not self.settings.neighbours:
            return []
        vectors = await asyncio.to_thread(self.encoder.encode, texts)
        centre = unit_rows(vectors.mean(axis=0, keepdims=True))
        found = await self._in_turn(
            lambda: self.real.search(code, centre, self.settings.neighbours)
        )
        # Sorted, since a tie broken the other way would change the request and miss the journal.
        return sorted(" ".join(text.split()) for text in found)

    async def leaks(self, texts: Sequence[str]) -> list[bool]:
        return await self._in_turn(lambda: self.gates.leaks(texts)) if texts else []

    async def _in_turn(self, work: Callable[[], T]) -> T:
        def locked() -> T:
            with self._turn:
                return work()

        return await asyncio.to_thread(locked)

    def _score(self, written: list[Attempt]) -> list[Attempt]:
        texts = [attempt.text for attempt in written]
        # Meaning is compared in lower case: to a cased encoder, capitals look like a new subject.
        pairs = {
            n: (a.text.lower(), a.first_draft.lower()) for n, a in enumerate(written) if a.source
        }
        distinct = list(
            dict.fromkeys([*texts, *(text for pair in pairs.values() for text in pair)])
        )
        vector = dict(zip(distinct, self.encoder.encode(distinct), strict=True))
        similarity = {n: vector[text] @ vector[draft] for n, (text, draft) in pairs.items()}
        with self._turn:
            scores = self.guard.score(texts, np.stack([vector[text] for text in texts]))
        return [
            replace(attempt, score=float(score), reason=self._reason(score, similarity.get(n, 1.0)))
            for n, (attempt, score) in enumerate(zip(written, scores, strict=True))
        ]

    def _reason(self, score: float, similarity: float) -> str | None:
        if not np.isfinite([score, similarity]).all():
            return UNCHECKED
        if similarity < self.settings.min_similarity:
            return DRIFT
        return STYLE if score > self.settings.threshold else None

    def _gate(self, state: Dialogue) -> list[Attempt]:
        written = state.written
        if not written:
            return []
        texts = [attempt.text for attempt in written]
        columns = [[state.quota.context.code] * len(texts), texts, [a.examples for a in written]]
        gated = self.gates.reasons(pl.DataFrame(columns, schema=GATE_INPUT, orient="col"))
        # A gate's reason comes first, so that a leak is counted as one and is never restyled.
        reasons = [reason or attempt.reason for reason, attempt in zip(gated, written, strict=True)]
        return [
            replace(attempt, reason=reason)
            for attempt, reason in zip(written, state.repeats.mark(texts, reasons), strict=True)
        ]


def _to_restyle(before: list[Attempt], written: list[Attempt]) -> list[Attempt]:
    """The texts whose only fault is style. A rewrite that broke its text leaves the old one."""
    moved_on = {id(attempt.source) for attempt in written if attempt.reason in (None, STYLE)}
    kept_back = [attempt for attempt in before if id(attempt) not in moved_on]
    return kept_back + [attempt for attempt in written if attempt.reason == STYLE]


def _mean_score(attempts: list[Attempt]) -> float:
    return fmean([attempt.score or 0.0 for attempt in attempts] or [1.0])
