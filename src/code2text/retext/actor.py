"""The Actor writes and restyles. It never sees LabelGuard, a score or the Supervisor's texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from code2text.generation.drafter import Drafter, call_sizes
from code2text.hashing import stable_seed
from code2text.llm.client import LLM
from code2text.llm.request import Request
from code2text.llm.tasks import gather
from code2text.retext.dialogue import Attempt, Dialogue, Turn
from code2text.retext.settings import RetextSettings


@dataclass(frozen=True)
class _Order:
    """A request, and for each text that it asks for, the real examples and the text behind it."""

    request: Request
    origins: Sequence[tuple[tuple[str, ...], Attempt | None]]


class Actor:
    def __init__(self, llm: LLM, drafter: Drafter, settings: RetextSettings) -> None:
        self._llm = llm
        self._drafter = drafter
        self._settings = settings
        self.prompt = drafter.load_prompt("code2text.retext", "restyle")

    async def write(self, state: Dialogue) -> dict[str, Any]:
        """Restyle what can be saved, and draft anew for the rest of what is missing."""
        now, size = state.round + 1, self._settings.texts_per_call
        fresh = call_sizes(state.missing - len(state.to_restyle), size)
        orders = [self._draft(state, state.drafting_calls + n, k) for n, k in enumerate(fresh)]
        for start in range(0, len(state.to_restyle), size):
            orders.append(self._restyle(state, state.to_restyle[start : start + size]))
        answers = await gather(self._llm.ask(order.request) for order in orders)
        answered = list(zip(orders, answers, strict=True))
        return {
            "round": now,
            "drafting_calls": state.drafting_calls + len(fresh),
            "turns": [Turn("actor", now, order.request, answer) for order, answer in answered],
            "written": [
                Attempt(text, now, examples, source)
                for order, answer in answered
                for text, (examples, source) in zip(answer.texts, order.origins, strict=False)
                if text
            ],
        }

    def _draft(self, state: Dialogue, number: int, count: int) -> _Order:
        request = self._drafter.request(state.quota, number, count, state.instructions)
        return _Order(request, [(request.examples, None)] * count)

    def _restyle(self, state: Dialogue, sources: list[Attempt]) -> _Order:
        drafts, drafter = [source.text for source in sources], self._drafter
        request = Request(
            messages=self.prompt.messages(
                title=state.quota.context.title,
                instructions=state.instructions,
                drafts=drafts,
                count=len(drafts),
                max_chars=drafter.settings.max_chars,
            ),
            count=len(drafts),
            questions=tuple(drafts),
            seed=stable_seed(drafter.seed, state.round, drafts),
            holds_real_text=False,  # the drafts passed the gates, and the instructions a filter
            temperature=self._settings.temperature,
            max_chars=drafter.settings.max_chars,
        )
        return _Order(request, [(source.examples, source) for source in sources])
