"""The `release` section of the config."""

from pydantic import Field

from code2text.settings import Section


class ReleaseSettings(Section):
    name: str = Field("Synthetic coded texts", description="The data set's name in the datasheet.")
    license: str | None = Field(None, description="The licence that you hand the corpus out under.")
    contact: str | None = Field(None, description="Who maintains the release, for the datasheet.")
    min_count: int = Field(
        5, ge=1, description="Counts of real rows under this are masked in the release."
    )
    keep_runs: int | None = Field(
        None,
        ge=1,
        exclude=True,
        description="After a release, remove the finished runs older than this many. Unset: none.",
    )
    mlflow_uri: str | None = Field(
        None, exclude=True, description="Log the run's metrics to this MLflow tracking server."
    )
    mlflow_experiment: str = Field(
        "code2text", exclude=True, description="The MLflow experiment to log to."
    )
