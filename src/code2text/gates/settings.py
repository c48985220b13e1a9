"""The `gates` section of the config."""

from typing import Self

from pydantic import Field, model_validator

from code2text.corpus.settings import Patterns
from code2text.settings import Section


class GateSettings(Section):
    similarity: float = Field(
        0.9,
        ge=0.5,
        le=1,
        description="A draft at least this similar to a real text is a near copy.",
    )
    passage_words: int = Field(
        8, ge=3, le=50, description="Words in a row, shared with a real text, that make a passage."
    )
    whole_text_words: int = Field(
        3, ge=1, description="A rare real text of this many words may not sit inside a draft."
    )
    rare_below: int = Field(
        5,
        ge=2,
        description="A passage or a word is rare when fewer distinct real texts hold it.",
    )
    public_words: list[str] = Field(
        [], description="Trade words and acronyms that are never to be taken for names."
    )
    identifier_patterns: Patterns = Field(
        [], description="Regular expressions for identifiers that the built-in ones miss."
    )
    min_chars: int = Field(2, ge=1, description="Shortest text kept, in characters.")
    max_chars: int = Field(200, ge=1, le=5000, description="Longest text kept, in characters.")

    @model_validator(mode="after")
    def _lengths_leave_room(self) -> Self:
        if self.min_chars > self.max_chars:
            raise ValueError("min_chars is above max_chars: no text could be kept")
        return self
