"""What is asked of a model and what comes back: always a list of short texts."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Message = dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Request:
    """A prompt that asks for `{"texts": [...]}` with `count` strings."""

    messages: list[Message]
    count: int
    seed: int
    holds_real_text: bool
    temperature: float = 1.0
    max_chars: int = 200
    """The local model gives up on a longer text. A server only knows what the prompt says."""
    examples: tuple[str, ...] = ()
    """Texts listed in the prompt for the answer to resemble. The local model goes on from them."""
    questions: tuple[str, ...] = ()
    """Texts listed in the prompt that each get one answer, in order. Another count then fails."""
    choices: tuple[str, ...] = ()
    """The only answers allowed, if any."""

    def schema(self) -> dict[str, Any]:
        # No maxLength: a grammar would enforce it by ending a text in the middle of a word.
        item = {"type": "string", **({"enum": list(self.choices)} if self.choices else {})}
        texts = {"type": "array", "items": item, "minItems": self.count, "maxItems": self.count}
        return {
            "type": "object",
            "properties": {"texts": texts},
            "required": ["texts"],
            "additionalProperties": False,
        }


class Failure(StrEnum):
    """Why a call gave no text."""

    UNREACHABLE = "unreachable"
    OVERLOADED = "overloaded"
    SERVER_ERROR = "server_error"
    TIMEOUT = "timeout"
    TOO_LONG = "prompt_too_long"
    SCHEMA_REFUSED = "schema_refused"
    REFUSED = "refused"
    CUT = "cut"
    EMPTY = "empty"
    MALFORMED = "malformed"
    MISCOUNTED = "miscounted"


@dataclass(frozen=True)
class Answer:
    """At most `count` texts, or none and the reason.

    To `questions` there is exactly one text each, and "" stands for an invalid one.
    """

    texts: tuple[str, ...] = ()
    failure: Failure | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    retry_after: float = 0

    @classmethod
    def of(cls, outcome: tuple[str, ...] | Failure, read: int, written: int) -> "Answer":
        if isinstance(outcome, Failure):
            return cls((), outcome, read, written)
        return cls(outcome, None, read, written)
