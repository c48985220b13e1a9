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
    members: int = Field(
        3, ge=1, le=32, description="Networks averaged. Each adds to the time to train and predict."
    )
    dimension: int = Field(128, ge=2, le=2048, description="Size of a word's vector.")
    learning_rate: float = Field(4e-3, gt=0, le=1, description="The peak of the schedule.")
    prior: float = Field(
        0.5,
        ge=0,
        le=1,
        description="Weight of the codes' real frequencies: 1 is the plain posterior, and less "
        "favours rare codes.",
    )
    use_notice: bool = Field(True, description="Also learn from the notice's titles and items.")
    vocabulary: int = Field(300_000, ge=100, le=5_000_000, description="Most n-grams kept.")
    max_words: int = Field(64, ge=1, le=1024, description="Words and marks read from a text.")
    batch_size: int = Field(256, ge=1, le=65_536, description="Rows per step.")
    epochs: int = Field(12, ge=1, le=1000, description="Passes over the rows, for each member.")
    min_steps: int = Field(150, ge=1, description="A small set is reread for this many steps.")
    max_steps: int = Field(
        10_000, ge=1, description="A large set stops here, once it has been read whole."
    )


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
