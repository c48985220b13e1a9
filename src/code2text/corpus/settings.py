"""Where the real data is, how to split it, and which rows may serve as examples."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from code2text.settings import InputPath, Section
from code2text.tables.settings import TableSettings


def _valid_patterns(patterns: list[str]) -> list[str]:
    for number, pattern in enumerate(patterns, 1):
        import polars as pl  # its engine runs them, and refuses some that `re` accepts

        try:
            pl.Series([""]).str.contains(pattern)
        except pl.exceptions.PolarsError:
            raise ValueError(
                f"pattern {number} is not a regular expression (look-around is not supported)"
            ) from None
    return patterns


Patterns = Annotated[list[str], AfterValidator(_valid_patterns)]


class RealColumns(Section):
    """Names of the real data's columns, for those that are not recognised."""

    code: str | None = Field(None, description="Column of codes.")
    text: str | None = Field(None, description="Column of texts.")
    group: str | None = Field(None, description="Column that a split by group keeps together.")
    time: str | None = Field(None, description="Column that a split by time sorts on.")


class SplitSettings(Section):
    """How the splits that are not given are taken out of `real.train`."""

    by: Literal["stratified", "group", "time"] = Field(
        "stratified",
        description="stratified: at random within each code. group: a value of columns.group "
        "stays on one side. time: the latest rows by columns.time are held out.",
    )
    val: float = Field(0.1, gt=0, lt=0.5, description="Share of rows for validation.")
    test: float = Field(0.2, gt=0, lt=0.5, description="Share of rows for the test set.")
    duplicates: Literal["near", "exact", "ignore"] = Field(
        "near", description="Which duplicate texts are kept on one side."
    )
    seed: int = Field(0, ge=0, description="Seed of the split.")


class RealSettings(TableSettings):
    train: InputPath = Field(
        "", exclude=True, description="Real coded texts: Parquet, CSV or xlsx. Required for a run."
    )
    val: InputPath | None = Field(
        None, exclude=True, description="Validation rows. By default, split from train."
    )
    test: InputPath | None = Field(
        None, exclude=True, description="Test rows. By default, split from train."
    )
    columns: RealColumns = Field(default_factory=RealColumns)
    split: SplitSettings = Field(default_factory=SplitSettings)
    max_set_aside: float = Field(
        0.1, ge=0, le=1, description="Share of unusable rows in a file above which the run stops."
    )
    test_seal: str | None = Field(
        None, description="The seal of an earlier run's test set: any other test set stops the run."
    )

    @model_validator(mode="after")
    def _split_has_its_column(self) -> Self:
        if self.split.by != "stratified" and not getattr(self.columns, self.split.by):
            raise ValueError(f"a split by {self.split.by} needs real.columns.{self.split.by}")
        return self

    def without_layout(self) -> Self:
        """For a file that is not the real data: its encoding, but not its sheet and columns."""
        return self.model_copy(update={"sheet": None, "columns": RealColumns()})

    def for_corpus(self) -> Self:
        """A corpus is UTF-8, as the product writes it: another encoding would garble it."""
        return self.without_layout().model_copy(update={"encoding": "utf-8"})


class CleaningSettings(Section):
    """Rules that shape the prompts' examples and LabelGuard's sample, never a classifier's rows."""

    truncated_lengths: list[int] = Field(
        [],
        description="Drop texts of exactly these lengths: a form cut them. The audit finds them.",
    )
    digit_run: int | None = Field(
        3, ge=1, description="Drop texts with this many digits in a row, percentages aside."
    )
    drop_patterns: Patterns = Field(
        [], description="Drop texts that match one of these regular expressions, in any case."
    )
    strip_patterns: Patterns = Field(
        [], description="Remove what matches these regular expressions, in any case."
    )
