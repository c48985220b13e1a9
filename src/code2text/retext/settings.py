"""The `retext` section."""

from pydantic import Field

from code2text.settings import Section


class RetextSettings(Section):
    """Code2ReText. The plan, the examples and the templates are those of `generation`."""

    enabled: bool = Field(default=False, description="Run the loop. It needs `labelguard`.")
    shards: int = Field(
        default=1, ge=1, le=256, exclude=True, description="Parts that can run side by side."
    )
    share: float = Field(
        default=1.0, gt=0, le=1, description="Share of each code's planned texts to write."
    )
    texts_per_call: int = Field(
        default=15, ge=1, le=50, description="Texts that the Actor writes or restyles in a call."
    )
    rounds: int = Field(default=5, ge=1, le=20, description="Most rounds, the first included.")
    threshold: float = Field(
        default=0.70, gt=0, le=1, description="LabelGuard rejects the texts that score over this."
    )
    neighbours: int = Field(
        default=30, ge=0, le=200, description="Similar real texts shown to the Supervisor."
    )
    instructions: int = Field(
        default=4, ge=1, le=20, description="Style instructions asked of the Supervisor."
    )
    min_similarity: float = Field(
        default=0.6,
        ge=-1,
        le=1,
        description="A rewrite whose cosine to its first draft is under this has drifted.",
    )
    temperature: float = Field(default=1.0, ge=0, le=2, description="Sampling temperature.")
