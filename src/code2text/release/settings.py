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
        description="Keep this many finished runs, and remove older ones. By default all are kept.",
    )
    pinned_runs: list[str] = Field([], description="Runs that `keep_runs` never removes.")
    mlflow: bool = Field(
        False, description="Log the run's metrics to the server named by MLFLOW_TRACKING_URI."
    )
    mlflow_experiment: str = Field("code2text", description="The MLflow experiment to log to.")
