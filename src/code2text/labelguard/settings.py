"""Settings of the discriminator."""

from typing import Literal

from pydantic import Field

from code2text.settings import Section

Family = Literal["logistic", "svm", "xgboost", "mlp", "ngrams"]


class LabelGuardSettings(Section):
    enabled: bool = Field(False, description="Train LabelGuard. Code2ReText turns it on.")
    sample_size: int = Field(100_000, ge=20, description="Most texts on each side of the sample.")
    min_per_code: int = Field(
        5, ge=0, description="Texts drawn from every code before the rest is drawn at random."
    )
    validation_share: float = Field(
        0.2, ge=0.05, le=0.5, description="Share of the sample that compares the candidates."
    )
    families: list[Family] = Field(
        ["logistic", "svm", "xgboost", "mlp", "ngrams"],
        min_length=1,
        description="The families of candidates to train.",
    )
    tolerance: float = Field(
        0.005,
        ge=0,
        le=0.5,
        description="Candidates this close to the best accuracy compete on false positives.",
    )
    seed: int = Field(0, ge=0, description="Seed of the sample, the split and the training.")
