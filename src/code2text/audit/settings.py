"""How far the audit of the real data goes."""

from pydantic import Field

from code2text.settings import Section


class AuditSettings(Section):
    enabled: bool = Field(True, description="Audit the real data.")
    max_rows: int = Field(
        100_000, ge=100, description="Training rows sampled for doubtful labels and the curve."
    )
    margin: float = Field(
        0.02, gt=0, lt=0.5, description="Margin on accuracy, at 95%, that the test set should give."
    )
    seed: int = Field(0, ge=0, description="Seed of the sample and the trainings.")
