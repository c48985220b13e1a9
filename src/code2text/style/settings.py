"""Settings of the style and privacy metrics."""

from pydantic import Field

from code2text.settings import Section


class StyleSettings(Section):
    enabled: bool = Field(False, description="Measure each corpus's style, diversity and privacy.")
    min_real: int = Field(
        50, ge=3, description="W2 and DCScore cover the codes with more real texts than this."
    )
    per_code: int = Field(
        30, ge=2, le=1000, description="Most texts of a code in each sample that is compared."
    )
    privacy_sample: int = Field(
        5000, ge=20, description="Most texts on each side of a distance or membership test."
    )
    seed: int = Field(0, ge=0, description="Seed of the samples.")
