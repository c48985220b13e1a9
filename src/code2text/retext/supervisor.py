"""The Supervisor compares rejected texts with real ones, and passes on style alone."""

from collections.abc import Sequence
from typing import Any

from rapidfuzz import fuzz

from code2text.generation.drafter import Drafter
from code2text.hashing import stable_seed
from code2text.llm.client import LLM
from code2text.llm.request import Request
from code2text.retext.dialogue import Dialogue, Turn
from code2text.retext.judge import STYLE, Judge
from code2text.retext.settings import RetextSettings
from code2text.text import fold_texts

_ACCEPTED_SHOWN = 3
# In bytes, so that it means about three words in Latin script and five or six Chinese signs.
_QUOTE_BYTES = 16
_NEARLY, _NEARLY_FROM = 85, 10  # percent, characters


class Supervisor:
    def __init__(self, llm: LLM, drafter: Drafter, judge: Judge, settings: RetextSettings) -> None:
        self._llm = llm
        self._drafter = drafter
        self._judge = judge
        self._settings = settings
        self.prompt = drafter.load_prompt("code2text.retext", "supervisor")

    async def advise(self, state: Dialogue) -> dict[str, Any]:
        """One call for the whole code, on this round alone: the history is never sent."""
        settings, context = self._settings, state.quota.context
        # Telling a server which texts are copies shows it real text, which `neighbours: 0` forbids.
        rejected = [
            (attempt.text[: self._drafter.settings.max_chars], attempt.reason)
            for attempt in state.written
            if attempt.reason == STYLE or (attempt.reason and settings.neighbours)
        ][: settings.texts_per_call]
        if not rejected:
            return {}
        if (real := state.real) is None:
            real = await self._judge.neighbours(context.code, [text for text, _ in rejected])
        request = Request(
            messages=self.prompt.messages(
                title=context.title,
                real=real,
                accepted=[a.text for a in state.written if not a.reason][:_ACCEPTED_SHOWN],
                rejected=rejected,
                instructions=state.instructions,
                count=settings.instructions,
            ),
            count=settings.instructions,
            seed=stable_seed(self._drafter.seed, context.code, "supervisor", state.round),
            holds_real_text=settings.neighbours > 0,
            temperature=settings.temperature,
        )
        answer = await self._llm.ask(request)
        seen = [*real, *(text for text, reason in rejected if reason != STYLE)]
        leaks = await self._judge.leaks(answer.texts)
        quoting = quotes(answer.texts, seen)
        safe = [
            t for t, *unsafe in zip(answer.texts, leaks, quoting, strict=True) if not any(unsafe)
        ]
        return {
            "real": real,
            "instructions": safe or state.instructions,
            "turns": [Turn("supervisor", state.round, request, answer)],
        }


def quotes(instructions: Sequence[str], real: Sequence[str]) -> list[bool]:
    """Whether each instruction holds one of the texts, nearly, or a few of its words in a row.

    The gates look for rare text only. What the Supervisor was shown may not pass, rare or not.
    """
    folded = fold_texts([*instructions, *real])
    shown = [_delimited(text) for text in folded[len(instructions) :] if text]
    runs = {run for text in shown for run in _runs(text)}
    return [
        not runs.isdisjoint(_runs(text)) or any(_holds(text, one) for one in shown)
        for text in map(_delimited, folded[: len(instructions)])
    ]


def _holds(instruction: str, text: str) -> bool:
    # One letter off is a disguise in a long text, and another word in a short one.
    if len(text) < _NEARLY_FROM:
        return text in instruction
    return fuzz.partial_ratio(text, instruction) >= _NEARLY


def _delimited(folded: str) -> str:
    """So that "bar" is not found in "barely". Scripts without spaces get none."""
    return f" {folded} " if folded.isascii() else folded


def _runs(text: str) -> set[bytes]:
    data = text.strip().encode()
    return {data[start : start + _QUOTE_BYTES] for start in range(len(data) - _QUOTE_BYTES + 1)}
