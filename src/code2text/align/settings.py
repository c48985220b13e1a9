"""The `align` section of the config."""

from typing import Literal

from pydantic import Field

from code2text.settings import Section

Part = Literal[
    "code_check",
    "typicality",
    "fillers",
    "phrases",
    "activities",
    "noise",
    "truncation",
    "selection",
]


class BriefSettings(Section):
    per_code: int = Field(
        30, ge=0, le=10_000, description="Drafts written to a brief, per code. 0: no briefs."
    )
    examples: int = Field(
        0, ge=0, le=50, description="Real texts shown in each prompt. With 0, the LLM sees none."
    )


class AlignSettings(Section):
    enabled: bool = Field(False, description="Build the aligned corpus in a run.")
    distribution: Literal["flat", "between", "real"] = Field(
        "between",
        description="P(Y): as many texts for each code (`flat`), in proportion to its real rows "
        "(`real`), or to their square root (`between`).",
    )
    size: int | None = Field(
        None, ge=1, le=1_000_000, description="Texts wanted. Default: as many as there are drafts."
    )
    min_per_code: int = Field(
        10, ge=0, le=10_000, description="Fewest texts wanted for a code, whatever `size` says."
    )
    candidates: int = Field(8, ge=1, le=100, description="Tries at composing for each text wanted.")
    max_uses: int = Field(
        40, ge=1, description="A code gets at most this many texts for each of its drafts."
    )
    support: int = Field(
        5, ge=2, description="Distinct real texts that must share a phrase for it to be learnt."
    )
    skip: list[Part] = Field([], description="Parts to turn off.")
    briefs: BriefSettings = Field(default_factory=BriefSettings, description="Drafts to briefs.")
    llm_check: bool = Field(
        True, description="In a run, the LLM checks the drafts' codes. Otherwise a classifier does."
    )
    llm_check_per_code: int | None = Field(
        None, ge=1, description="Most drafts of a code that the LLM checks. Default: all."
    )
    max_disagreement: float = Field(
        0.4,
        ge=0,
        le=1,
        description="An LLM that assigns a larger share of the drafts elsewhere is not believed.",
    )
    shards: int = Field(
        1, ge=1, le=256, exclude=True, description="Parts of the briefs and of the code check."
    )
    seed: int = Field(0, ge=0, description="Seed of composition and selection.")
