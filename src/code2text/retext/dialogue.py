"""The state of one code's loop."""

from dataclasses import dataclass, field
from operator import add
from typing import Annotated

from code2text.generation.drafts import Repeats
from code2text.generation.plan import Quota
from code2text.llm.request import Answer, Request


@dataclass(frozen=True)
class Attempt:
    """One text of one round."""

    text: str
    round: int
    examples: tuple[str, ...]
    """The real texts in the prompt of its first draft."""
    source: "Attempt | None" = None
    """What it is a rewrite of."""
    score: float | None = None
    reason: str | None = None

    @property
    def first_draft(self) -> str:
        return self.source.first_draft if self.source else self.text


@dataclass(frozen=True)
class Turn:
    """One call to the LLM."""

    role: str
    round: int
    request: Request
    answer: Answer


@dataclass
class Dialogue:
    """Nodes return changes. `judged` and `turns` only grow, so an accepted text is frozen."""

    quota: Quota
    round: int = 0
    drafting_calls: int = 0
    written: list[Attempt] = field(default_factory=list)
    """This round's texts."""
    to_restyle: list[Attempt] = field(default_factory=list)
    real: list[str] | None = None
    """What the Supervisor compares with. Looked up once, since rewrites keep their meaning."""
    instructions: list[str] = field(default_factory=list)
    improving: bool = True
    repeats: Repeats = field(default_factory=Repeats)
    judged: Annotated[list[Attempt], add] = field(default_factory=list)
    turns: Annotated[list[Turn], add] = field(default_factory=list)

    @property
    def missing(self) -> int:
        return self.quota.texts - sum(attempt.reason is None for attempt in self.judged)
