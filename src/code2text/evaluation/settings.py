"""Settings of the metrics, the grid and the sweep."""

from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, model_validator

from code2text.settings import Section

T = TypeVar("T")


def _distinct(values: list[T]) -> list[T]:
    if len(set(values)) < len(values):
        raise ValueError("a value is listed twice")
    return values


Distinct = Annotated[list[T], AfterValidator(_distinct)]
Share = Annotated[float, Field(gt=0, le=1)]


class EvaluationSettings(Section):
    head_rows: PositiveInt = Field(
        default=50, description="A code with this many real training rows or more is in the head."
    )
    body_rows: PositiveInt = Field(
        default=10, description="A code with fewer real training rows than this is in the tail."
    )
    ranks: tuple[PositiveInt, PositiveInt] | None = Field(
        default=None,
        description="Zones by rank instead of by count: the last ranks of the head and the body.",
    )
    confidence: float = Field(
        default=0.7, ge=0, lt=1, description="A prediction over this probability is confident."
    )

    @model_validator(mode="after")
    def _zones_in_order(self) -> Self:
        if self.body_rows > self.head_rows:
            raise ValueError("body_rows must not exceed head_rows")
        if self.ranks and self.ranks[0] > self.ranks[1]:
            raise ValueError("ranks must give the head's last rank, then the body's")
        return self


class GridSettings(Section):
    enabled: bool = Field(
        default=False, description="Train the report's model in every configuration, and choose."
    )
    dimensions: Distinct[Annotated[int, Field(ge=2, le=4096)]] = Field(
        default=[32, 64, 128, 256, 512, 1024], min_length=1, description="Embedding sizes to try."
    )
    learning_rates: Distinct[Share] = Field(
        default=[1e-3, 5e-4, 1e-4], min_length=1, description="Learning rates to try."
    )
    preprocessing: Distinct[bool] = Field(
        default=[True, False], min_length=1, description="Preprocessing modes to try."
    )
    rows: PositiveInt = Field(
        default=50_000, description="Real training rows, at most: one per code, the rest at random."
    )
    held_out_rows: PositiveInt = Field(
        default=30_000, description="Validation rows and test rows, at most, drawn at random."
    )
    tolerance: float = Field(
        default=0.005,
        ge=0,
        le=1,
        description="The smallest model this close to the best validation top-1 is chosen.",
    )
    seed: NonNegativeInt = Field(default=0, description="Seed of the samples and the trainings.")
    shards: int = Field(
        default=36, ge=1, le=500, description="Pods, at most. Lower it when trainings are short."
    )

    def shard_count(self) -> int:
        size = len(self.dimensions) * len(self.learning_rates) * len(self.preprocessing)
        return min(self.shards, size)


class SweepSettings(Section):
    enabled: bool = Field(
        default=False, description="Measure accuracy against the share of synthetic rows."
    )
    alphas: Distinct[Share] = Field(
        default=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0],
        description="Shares of synthetic rows in a training set of fixed size.",
    )
    additions: Distinct[Share] = Field(
        default=[0.1, 0.25, 0.5, 1.0],
        description="Shares of each corpus to add to all the real rows.",
    )
    baselines: bool = Field(
        default=True, description="Also try oversampling, and the notice's items as training rows."
    )
    oversample_to: int = Field(
        default=50, ge=2, le=100_000, description="Oversampling brings each code up to these rows."
    )
    seeds: Distinct[NonNegativeInt] = Field(
        default=[0, 1, 2], min_length=1, description="Each training set is drawn once per seed."
    )
    rows: PositiveInt = Field(
        default=50_000,
        description="N, the fixed size; lowered to what the real rows and the corpora can fill.",
    )
    held_out_rows: PositiveInt = Field(
        default=30_000, description="Validation rows and test rows, at most, drawn at random."
    )
    max_loss: float = Field(
        default=0.01,
        ge=0,
        le=1,
        description="Validation top-1 that a recommendation may give up for a better tail.",
    )
    shards: int = Field(
        default=18, ge=1, le=500, description="Pods, at most. Lower it when trainings are short."
    )

    def shard_count(self, corpora: int) -> int:
        """Known before any data is read, so it counts the training sets that may be refused."""
        sets = 1 + 2 * self.baselines + corpora * (len(self.alphas) + len(self.additions))
        return min(self.shards, sets * len(self.seeds))
