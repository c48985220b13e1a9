"""The checks that every text of every round meets: LabelGuard, meaning, and the gates."""

import asyncio
import logging
import math
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import Any, Protocol, TypeVar

import numpy as np

from code2text.embeddings.encoder import Encoder, Vectors, unit_rows
from code2text.errors import Code2TextError
from code2text.gates.gate import Gates
from code2text.generation.drafts import gate_input
from code2text.llm.batching import Batcher
from code2text.retext.dialogue import Attempt, Dialogue
from code2text.retext.settings import RetextSettings
from code2text.text import fold_texts

log = logging.getLogger(__name__)
Verdict = TypeVar("Verdict")

STYLE, DRIFT, UNCHECKED = "labelguard", "drift", "unchecked"
_PROGRESS = 0.01  # The fall in mean score that makes a round without a new text worth another.
_ROWS_AT_ONCE = 2000


class Scorer(Protocol):
    def score(self, texts: Sequence[str], vectors: Vectors) -> Any: ...


class Searcher(Protocol):
    def search(self, code: str, vectors: Vectors, k: int) -> list[str]: ...


class Judge:
    """Codes that are waiting are checked together, since each check has a cost per call.

    The encoder is the exception: its rounding depends on the batch, and a verdict that changed
    on a resumed run would send the rest of that code's loop past the journal.
    """

    def __init__(
        self,
        gates: Gates,
        encoder: Encoder,
        guard: Scorer,
        real: Searcher,
        settings: RetextSettings,
    ) -> None:
        self.settings = settings
        self._encoder = encoder
        self._turn = threading.Lock()  # neither LabelGuard nor the gates promise thread safety
        self._scores = self._in_bulk(
            lambda rows: guard.score([text for text, _ in rows], np.stack([v for _, v in rows]))
        )
        self._reasons = self._in_bulk(
            lambda rows: zip(
                gates.reasons(gate_input(rows)), fold_texts(row[1] for row in rows), strict=True
            )
        )
        self._leaks = self._in_bulk(gates.leaks)
        self._search: Batcher[tuple[str, Vectors, int], list[str]] = Batcher(
            lambda queries: [real.search(*query) for query in queries], capacity=1
        )

    async def score(self, state: Dialogue) -> dict[str, Any]:
        if not (written := state.written):
            return {}
        try:
            vectors, similarities = await asyncio.to_thread(self._embed, written)
            rows = [(a.text, vector) for a, vector in zip(written, vectors, strict=True)]
            scores = await self._scores.submit(rows, len(rows))
            scored = [
                replace(attempt, score=float(score), reason=self._reason(score, similarity))
                for attempt, score, similarity in zip(written, scores, similarities, strict=True)
            ]
        except Code2TextError:
            raise  # a service is down: stopping loses nothing, since the answers are saved
        except Exception as error:
            log.warning("LabelGuard failed (%s): its batch is rejected", type(error).__name__)
            scored = [replace(attempt, reason=UNCHECKED) for attempt in written]
        return {"written": scored}

    async def gate(self, state: Dialogue) -> dict[str, Any]:
        if not state.written:
            return {"improving": state.round == 1}
        rows = [(state.quota.context.code, a.text, a.examples) for a in state.written]
        gated, folded = zip(*await self._reasons.submit(rows, len(rows)), strict=True)
        # A gate's reason comes first, so that a leak is counted as one and is never restyled.
        # Their duplicates depend on which codes were waiting, so the code finds its own.
        reasons = [
            attempt.reason if reason in (None, "duplicate") else reason
            for reason, attempt in zip(gated, state.written, strict=True)
        ]
        reasons = state.repeats.mark(folded, reasons)
        written = [replace(a, reason=why) for a, why in zip(state.written, reasons, strict=True)]
        to_restyle = _to_restyle(state.to_restyle, written)
        closer = _mean_score(to_restyle) < _mean_score(state.to_restyle) - _PROGRESS
        return {
            "written": written,
            "judged": written,
            "to_restyle": to_restyle,
            "improving": state.round == 1 or None in reasons or closer,
        }

    async def neighbours(self, code: str, texts: list[str]) -> list[str]:
        if not self.settings.neighbours:
            return []
        vectors = await asyncio.to_thread(self._encoder.encode, texts)
        centre = unit_rows(vectors.mean(axis=0, keepdims=True))
        found = await self._search.submit((code, centre, self.settings.neighbours))
        # Sorted, since a tie broken the other way would change the request and miss the journal.
        return sorted(" ".join(text.split()) for text in found)

    async def leaks(self, texts: Sequence[str]) -> list[bool]:
        return await self._leaks.submit(list(texts), len(texts)) if texts else []

    def _in_bulk(
        self, check: Callable[[list[Any]], Iterable[Verdict]]
    ) -> Batcher[list[Any], list[Verdict]]:
        def work(batches: list[list[Any]]) -> list[list[Verdict]]:
            with self._turn:
                verdicts = iter(check([row for rows in batches for row in rows]))
            return [list(islice(verdicts, len(rows))) for rows in batches]

        return Batcher(work, _ROWS_AT_ONCE)

    def _embed(self, written: list[Attempt]) -> tuple[list[Vectors], list[float]]:
        """Each text's vector, and its cosine to its first draft."""
        # Meaning is compared in lower case: to a cased encoder, capitals look like a new subject.
        pairs = [(a.text.lower(), a.first_draft.lower()) for a in written]
        compared = [text for pair in pairs if pair[0] != pair[1] for text in pair]
        distinct = list(dict.fromkeys([*(attempt.text for attempt in written), *compared]))
        vector = dict(zip(distinct, self._encoder.encode(distinct), strict=True))
        similarities = [1.0 if new == old else vector[new] @ vector[old] for new, old in pairs]
        return [vector[attempt.text] for attempt in written], similarities

    def _reason(self, score: float, similarity: float) -> str | None:
        if not math.isfinite(score + similarity):
            return UNCHECKED
        if similarity < self.settings.min_similarity:
            return DRIFT
        return STYLE if score > self.settings.threshold else None


def _to_restyle(before: list[Attempt], written: list[Attempt]) -> list[Attempt]:
    """The texts whose only fault is style. A rewrite that broke its text leaves the old one."""
    moved_on = {id(attempt.source) for attempt in written if attempt.reason in (None, STYLE)}
    kept_back = [attempt for attempt in before if id(attempt) not in moved_on]
    return kept_back + [attempt for attempt in written if attempt.reason == STYLE]


def _mean_score(attempts: list[Attempt]) -> float:
    return fmean([attempt.score or 0.0 for attempt in attempts] or [1.0])
