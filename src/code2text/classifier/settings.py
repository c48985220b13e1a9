"""The `train` section of the config."""

from typing import Literal

from pydantic import Field

from code2text.settings import Section

ModelKind = Literal["report", "best"]


class ReportModelSettings(Section):
    """The defaults are the report's θ*."""

    dimension: int = Field(256, ge=2, le=4096, description="Size of a token's embedding.")
    learning_rate: float = Field(5e-4, gt=0, le=1, description="Adam's rate.")
    preprocess: bool = Field(True, description="Remove punctuation and stop words.")
    vocabulary: int = Field(10_000, ge=100, le=500_000, description="WordPiece tokens to learn.")
    max_tokens: int = Field(32, ge=3, le=1024, description="Tokens read from a text.")
    batch_size: int = Field(128, ge=1, le=65_536, description="Rows per step.")
    max_epochs: int = Field(15, ge=1, le=1000, description="Most epochs.")
    patience: int = Field(
        2, ge=1, le=1000, description="Epochs without a lower validation loss before stopping."
    )
    min_epoch_steps: int = Field(
        100, ge=1, le=100_000, description="An epoch rereads a small set until it has these steps."
    )


class BestModelSettings(Section):
    pass


class TrainSettings(Section):
    enabled: bool = Field(True, description="Train classifiers with and without the corpora.")
    models: list[ModelKind] = Field(
        ["report", "best"], min_length=1, description="The models that a run trains."
    )
    seed: int = Field(0, ge=0, lt=2**31, description="Seeds the weights and the order of rows.")
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", exclude=True, description="Where to train; `auto` takes a GPU if there is one."
    )
    report: ReportModelSettings = Field(
        default_factory=ReportModelSettings, description="The report's model."
    )
    best: BestModelSettings = Field(
        default_factory=BestModelSettings, description="The best model."
    )
