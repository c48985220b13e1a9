"""How far the audit of the real data goes."""

from pydantic import Field

from code2text.settings import Section


class AuditSettings(Section):
    enabled: bool = Field(True, description="Audit the real data.")
    folds: int = Field(
        3, ge=2, le=10, description="Folds for the out-of-fold probabilities of doubtful labels."
    )
    max_rows: int = Field(
        100_000, ge=100, description="Training rows sampled for doubtful labels and the curve."
    )
    margin: float = Field(
        0.02, gt=0, lt=0.5, description="Margin on accuracy, at 95%, that the test set should give."
    )
    seed: int = Field(0, ge=0, description="Seed of the sample and the folds.")
