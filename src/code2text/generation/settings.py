"""The `generation` section."""

from typing import Literal

from pydantic import Field

from code2text.settings import InputPath, Section


class GenerationSettings(Section):
    """NaiveCode2Text, and the plan that Code2ReText shares with it."""

    enabled: bool = Field(default=True, description="Ask the LLM for drafts.")
    drafts: list[InputPath] = Field(
        default=[],
        exclude=True,
        description="Files of drafts from other generators, which go through the same gates.",
    )
    plan: Literal["exhaustive", "distribution"] = Field(
        default="exhaustive",
        description="`exhaustive` covers every item of the notice; `distribution` follows the "
        "real frequency of the codes.",
    )
    shards: int = Field(
        default=1, ge=1, le=256, exclude=True, description="Parts that can run side by side."
    )
    texts_per_call: int = Field(default=10, ge=1, le=50, description="Texts asked for in a call.")
    items_per_call: int = Field(
        default=5, ge=1, description="Exhaustive plan: items of the notice in a chunk."
    )
    calls_per_chunk: int = Field(default=5, ge=1, description="Exhaustive plan: calls per chunk.")
    total_texts: int = Field(
        default=50_000, ge=1, le=10_000_000, description="Distribution plan: texts in all."
    )
    min_per_code: int = Field(
        default=5, ge=0, description="Distribution plan: fewest texts for a code."
    )
    examples: int = Field(
        default=6,
        ge=0,
        le=50,
        description="Real texts of the code shown in each prompt. With 0, the LLM sees none.",
    )
    temperature: float = Field(default=1.0, ge=0, le=2, description="Sampling temperature.")
    max_chars: int = Field(
        default=200, ge=10, le=2000, description="The length that the prompts ask to stay under."
    )
    budget: float = Field(
        default=2.0,
        ge=1,
        le=20,
        description="Most texts asked for a code, as a multiple of the number it should keep.",
    )
    templates: InputPath | None = Field(
        default=None,
        exclude=True,
        description="A folder of prompt templates that replace the bundled ones of the same name.",
    )
